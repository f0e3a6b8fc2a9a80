"""The report's opening answer and its closing methods, in words."""

from __future__ import annotations

import platform
from contextlib import suppress
from importlib.metadata import version

from omicsub import __version__
from omicsub.errors import InputError
from omicsub.evidence.adjustment import significant
from omicsub.report.context import ReportContext

NAMES = {"smmsn": "SMMSN", "wgme": "Subtype-WGME", "snf": "SNF", "nemo": "NEMO"}
CITATIONS = {
    "SMMSN": "SMMSN: Frontiers in Genetics (2024), doi:10.3389/fgene.2024.1466825.",
    "Subtype-WGME": "Subtype-WGME: Cell Reports Methods (2024).",
    "SNF": "SNF: Wang et al., Nature Methods 11:333-337 (2014).",
    "NEMO": "NEMO: Rappoport and Shamir, Bioinformatics 35:3348-3356 (2019).",
    "Heinze": "The permutation test: Heinze, Gnant and Schemper, Biometrics 59:1151-1157 (2003).",
    "Benjamini": "False discovery rates: Benjamini and Hochberg, J. R. Stat. Soc. B 57:289-300 (1995).",
}
SURE = 0.7
FEATURES_NAMED = 4


def _and(words: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def answer(context: ReportContext) -> list[str]:
    fit, sizes = context.record.overview().iloc[0], context.record.sizes()
    counts = _and([f"{n:,}" for n in sizes["n"]])
    lines = [f"The {len(context.subtypes):,} patients are divided into {len(sizes)} subtypes, of {counts} patients."]
    if not fit.get("has_structure", True):
        lines.insert(
            0, "No structure was found: the patients look like one population, so these subtypes are arbitrary cuts."
        )
    if "stability" in fit:
        grade = "stable" if fit["stability"] >= 0.8 else "moderately stable" if fit["stability"] >= 0.6 else "unstable"
        sure = (context.record.assignments["confidence"] >= SURE).mean()
        lines.append(
            f"The grouping is {grade}: it agrees at {fit['stability']:.2f} (1 is perfect) with groupings of resampled "
            f"patients, and {sure:.0%} of the patients are placed with a confidence of at least {SURE}."
        )
    else:
        lines.append("The stability of these labels was not measured.")
    lines.append(context.clinical.survival_sentence())
    if associated := context.clinical.associated():
        lines.append(f"The subtypes also differ in {_and(associated)}.")
    return lines


def portraits(context: ReportContext) -> list[dict[str, object]]:
    """Each subtype's colour, size and defining features."""
    rows = []
    for subtype, size in context.subtypes.value_counts(sort=False).reindex(list(context.colours)).items():
        words = "not examined"
        with suppress(InputError):
            own = significant(context.markers[context.markers["subtype"] == subtype])
            named = own.groupby("omic").head(2).head(FEATURES_NAMED).to_dict("records")
            words = "; ".join(_trait(marker) for marker in named) or "no feature stands out"
        rows.append({"subtype": subtype, "colour": context.colours[subtype], "size": size, "traits": words})
    return rows


def _trait(marker: dict[str, object]) -> str:
    raised = marker["auc"] > 0.5  # type: ignore[operator]
    if marker["test"] == "Fisher":
        return f"{marker['feature']} {'more' if raised else 'less'} often altered ({marker['omic']})"
    return f"{'high' if raised else 'low'} {marker['feature']} ({marker['omic']})"


def methods(context: ReportContext) -> str:
    record = context.record
    if record.method is None:
        return " ".join([f"The given subtypes were examined with omicsub {__version__}.", *context.methods])
    steps = [
        f"{row['omic']} ({row['features_used']:,} features in {row['patients']:,} patients; {row['steps']})"
        for row in record.tables["preprocessing"].to_dict("records")
    ]
    settings = (
        f" ({record.params['preset']} preset, seed {record.params['random_state']})"
        if "preset" in record.params
        else ""
    )
    number = "chosen from the omics" if record.params["n_clusters"] is None else "set beforehand"
    opening = (
        f"{len(context.subtypes):,} patients were clustered with {NAMES[record.method]}{settings} in omicsub "
        f"{__version__}, from {_and(steps)}. The number of subtypes, {len(context.colours)}, was {number}. No clinical "
        "outcome or label was used in clustering."
    )
    return " ".join([opening, *context.methods])


def citations(methods_text: str) -> list[str]:
    return [citation for word, citation in CITATIONS.items() if word in methods_text]


def versions() -> str:
    packages = [f"{name} {version(name)}" for name in ("torch", "scikit-learn", "numpy", "scipy", "pandas")]
    return ", ".join([f"omicsub {__version__}", f"Python {platform.python_version()}", *packages])
