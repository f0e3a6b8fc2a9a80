"""Each subtype in a sentence, for the top of the report."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from contextlib import suppress

import numpy as np
import pandas as pd
from scipy.stats.contingency import expected_freq

from omicsub.datasets.hallmark import pathway_label
from omicsub.evidence.adjustment import significant
from omicsub.evidence.features.copy_number import commoner_events
from omicsub.record.methods_text import in_words
from omicsub.report.context import ReportContext
from omicsub.report.skipping import SectionSkipped

PATHWAYS_NAMED = 2
GENES_NAMED = 2
FEATURES_NAMED = 3
VARIABLES_NAMED = 3
CLEAR = 2.5  # standard errors
Phrases = dict[Hashable, str]


def _pathways(context: ReportContext) -> Phrases:
    phrases = {}
    for subtype, own in context.biology.confirmed_pathways.groupby("subtype", observed=True):
        ends = {"raised": own[own["nes"] > 0], "lowered": own[own["nes"] < 0]}
        names = {word: list(map(pathway_label, end["pathway"][:PATHWAYS_NAMED])) for word, end in ends.items()}
        phrases[subtype] = ", ".join(f"{word} {in_words(named)}" for word, named in names.items() if named)
    return phrases


def _drivers(context: ReportContext) -> Phrases:
    found: list[tuple[Hashable, str]] = []
    with suppress(SectionSkipped):
        genes = significant(context.markers[context.markers["omic"] == context.biology.mutations.name])
        for gene in genes[genes["effect_size"] > 0].groupby("subtype", observed=True).head(GENES_NAMED).itertuples():
            found.append((gene.subtype, f"{gene.feature} altered in {gene.mean:.0%} (others {gene.mean_rest:.0%})"))
    with suppress(SectionSkipped):
        for event in commoner_events(context.biology.copy_number).drop_duplicates("subtype").itertuples():
            shares = f"{event.frequency:.0%} (others {event.frequency_rest:.0%})"
            found.append((event.subtype, f"{event.direction} of {event.region} in {shares}"))
    return {subtype: in_words([words for own, words in found if own == subtype]) for subtype, _ in found}


def _markers(context: ReportContext) -> Phrases:
    graded = significant(context.markers[context.markers["test"] != "Fisher"])
    phrases = {}
    for subtype, own in graded.groupby("subtype", observed=True):
        named = own.groupby("omic").head(2).head(FEATURES_NAMED).to_dict("records")
        phrases[subtype] = in_words(
            [f"{'high' if m['auc'] > 0.5 else 'low'} {m['feature']} ({m['omic']})" for m in named]
        )
    return phrases


def _shifts(name: str, values: pd.Series, labels: pd.Series) -> Phrases:
    """The subtypes whose ranks are clearly higher or lower than the others'."""
    ranks = values.rank()
    by_subtype, medians = ranks.groupby(labels, observed=True), values.groupby(labels, observed=True).median()
    sizes = by_subtype.size()
    scores = (by_subtype.mean() - ranks.mean()) / ranks.std() * np.sqrt(sizes / (1 - sizes / len(values)))
    return {
        subtype: f"{'higher' if z > 0 else 'lower'} {name} (median {medians[subtype]:.3g})"
        for subtype, z in scores[scores.abs() > CLEAR].items()
    }


def _excesses(name: str, values: pd.Series, labels: pd.Series) -> Phrases:
    """The level that each subtype most clearly has more often, by the adjusted residuals."""
    counts = pd.crosstab(values, labels)
    expected, sizes = expected_freq(counts), counts.sum()
    variances = expected * np.outer(1 - counts.sum(axis=1) / len(values), 1 - sizes / len(values))
    residuals, phrases = (counts - expected) / np.sqrt(variances), {}
    for subtype, level in residuals.idxmax()[residuals.max() > CLEAR].items():
        shown = f"{level:g}" if isinstance(level, float) else level
        shown = shown if str(shown).lower().startswith(f"{name.lower()} ") else f"{name} {shown}"  # as in "stage iv"
        phrases[subtype] = f"more often {shown} ({counts[subtype][level] / sizes[subtype]:.0%})"
    return phrases


def _clinical_ties(context: ReportContext) -> Phrases:
    labels, tests = context.subjects.labels, significant(context.clinical.associations)
    found: dict[Hashable, list[str]] = {subtype: [] for subtype in context.subjects.subtypes}
    for name, test in zip(tests["variable"], tests["test"], strict=True):
        values, describe = context.clinical.variable(name).dropna(), _shifts if test == "Kruskal-Wallis" else _excesses
        for subtype, phrase in describe(name, values, labels[values.index]).items():
            found[subtype].append(phrase)
        if min(map(len, found.values())) >= VARIABLES_NAMED:
            break
    return {subtype: in_words(ties[:VARIABLES_NAMED]) for subtype, ties in found.items() if ties}


def _survival(context: ReportContext) -> Phrases:
    if context.clinical.log_rank["p_value"].item() > 0.05:
        return {}
    name, unit = context.clinical.survival.endpoint_name, " years" * context.clinical.in_years
    medians = context.clinical.summary.set_index("subtype")["median"]
    return {s: f"median {name} {'not reached' if np.isnan(m) else f'{m:.1f}{unit}'}" for s, m in medians.items()}


PARTS: list[Callable[[ReportContext], Phrases]] = [_pathways, _drivers, _markers, _clinical_ties, _survival]


def portraits(context: ReportContext) -> list[dict[str, object]]:
    parts = []
    for describe in PARTS:
        with suppress(SectionSkipped):
            parts.append(describe(context))
    sizes, nothing = context.subtypes.value_counts(), "nothing stands out" if parts else "not examined"
    return [
        {
            "subtype": subtype,
            "colour": colour,
            "size": sizes[subtype],
            "traits": "; ".join(part[subtype] for part in parts if subtype in part) or nothing,
        }
        for subtype, colour in context.colours.items()
    ]
