"""The report's opening answer and its closing methods, in words."""

from __future__ import annotations

import platform
from importlib.metadata import version

from omicsub import __version__
from omicsub.record.methods_text import in_words, methods_text
from omicsub.report.context import ReportContext
from omicsub.report.skipping import SectionSkipped

CITATIONS = {
    "SMMSN": "SMMSN: Frontiers in Genetics (2024), doi:10.3389/fgene.2024.1466825.",
    "Subtype-WGME": "Subtype-WGME: Cell Reports Methods (2024).",
    "SNF": "SNF: Wang et al., Nature Methods 11:333-337 (2014).",
    "NEMO": "NEMO: Rappoport and Shamir, Bioinformatics 35:3348-3356 (2019).",
    "Heinze": "The permutation test: Heinze, Gnant and Schemper, Biometrics 59:1151-1157 (2003).",
    "Benjamini": "False discovery rates: Benjamini and Hochberg, J. R. Stat. Soc. B 57:289-300 (1995).",
}
SURE = 0.7


def _alarms(context: ReportContext) -> list[str]:
    try:
        alarms = context.audit[context.audit["alarm"]].drop_duplicates("check").to_dict("records")
    except SectionSkipped:
        return []
    return [
        f"Warning: the subtypes largely coincide with {alarm['check']} ({alarm['variable']}; effect "
        f"{alarm['effect']:.2f} of 1), and may not be the tumours' own. {alarm['advice'].replace('`', '')}"
        for alarm in alarms
    ]


def answer(context: ReportContext) -> list[str]:
    fit, sizes = context.fit.overview().iloc[0], context.fit.sizes()
    counts = in_words([f"{n:,}" for n in sizes["n"]])
    lines = [f"The {len(context.subtypes):,} patients are divided into {len(sizes)} subtypes, of {counts} patients."]
    if not fit.get("has_structure", True):
        lines.insert(
            0, "No structure was found: the patients look like one population, so these subtypes are arbitrary cuts."
        )
    lines[:0] = _alarms(context)
    if "stability" in fit:
        grade = "stable" if fit["stability"] >= 0.8 else "moderately stable" if fit["stability"] >= 0.6 else "unstable"
        sure = (context.fit.assignments_["confidence"] >= SURE).mean()
        lines.append(
            f"The grouping is {grade}: it agrees at {fit['stability']:.2f} (1 is perfect) with groupings of resampled "
            f"patients, and {sure:.0%} of the patients are placed with a confidence of at least {SURE}."
        )
    elif context.fit.record is None:
        lines.append("The stability of these labels was not measured.")
    lines.append(context.clinical.survival_sentence())
    if associated := context.clinical.associated():
        lines.append(f"The subtypes also differ in {in_words(associated)}.")
    return lines


def methods(context: ReportContext) -> str:
    given = f"The given subtypes were examined with omicsub {__version__}."
    return " ".join([methods_text(context.fit) if context.fit.record else given, *context.methods])


def citations(text: str) -> list[str]:
    return [citation for word, citation in CITATIONS.items() if word in text]


def versions() -> str:
    packages = [f"{name} {version(name)}" for name in ("torch", "scikit-learn", "numpy", "scipy", "pandas")]
    return ", ".join([f"omicsub {__version__}", f"Python {platform.python_version()}", *packages])
