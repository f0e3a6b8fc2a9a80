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


def _tie(name: str, values: pd.Series, members: pd.Series, ranked: bool) -> str | None:
    values, members = values.dropna(), members[values.notna()]
    if members.all() or not members.any():
        return None
    if ranked:
        ranks = values.rank()
        z = (ranks[members].mean() - ranks.mean()) / ranks.std() * np.sqrt(members.sum() / (1 - members.mean()))
        return (
            f"{'higher' if z > 0 else 'lower'} {name} (median {values[members].median():.3g})"
            if abs(z) > CLEAR
            else None
        )
    counts = pd.crosstab(values, members)
    expected = expected_freq(counts)[:, 1]
    residuals = (counts[True] - expected) / np.sqrt(
        expected * (1 - counts.sum(axis=1) / len(values)) * (1 - members.mean())
    )
    level = residuals.idxmax()
    shown = f"{level:g}" if isinstance(level, float) else level
    shown = shown if str(shown).lower().startswith(f"{name.lower()} ") else f"{name} {shown}"  # as in "stage iv"
    return f"more often {shown} ({counts[True][level] / members.sum():.0%})" if residuals[level] > CLEAR else None


def _clinical_ties(context: ReportContext) -> Phrases:
    labels, tests = context.subjects.labels, significant(context.clinical.associations)
    variables = [
        (name, context.clinical.variable(name), test == "Kruskal-Wallis")
        for name, test in zip(tests["variable"], tests["test"], strict=True)
    ]
    phrases = {}
    for subtype in context.subjects.subtypes:
        ties = (_tie(name, values, labels == subtype, ranked) for name, values, ranked in variables)
        if found := list(filter(None, ties))[:VARIABLES_NAMED]:
            phrases[subtype] = in_words(found)
    return phrases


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
