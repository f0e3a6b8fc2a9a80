"""Tables with several columns for each sample, such as `P1 Intensity` beside `P1 Spectral Count`."""

from __future__ import annotations

import re
from collections import defaultdict
from itertools import combinations

import numpy as np

from omicsub.cohort.vocabulary import MEASURE_QUALIFIER, MEASURES, OTHER_MEASURE, called, spelt_freely
from omicsub.errors import InputError, listing

# Measures that instruments always write into a sample's name.
NAMED_MEASURES = "avg_beta|avg_signal|(max)?_lfq_intensity|reporter_intensity_corrected|intensity"
_NOUN, _MARK = "|".join([*MEASURES, OTHER_MEASURE]), "[^a-z0-9]"
_MEASURE = rf"(({MEASURE_QUALIFIER})_)*({_NOUN})({_MARK}+({MEASURE_QUALIFIER}|{_NOUN}))*\)?"
_PREFIXED = re.compile(spelt_freely(rf"(?P<measure>{_MEASURE}){_MARK}+(?P<sample>.+)"), re.IGNORECASE)
_SUFFIXED = re.compile(spelt_freely(rf"(?P<sample>.+?){_MARK}+(?P<measure>{_MEASURE})"), re.IGNORECASE)


def best_measure(names: list[str]) -> tuple[str, dict[int, str]] | None:
    """Where names join a sample and a measure: the measure to read, and its samples by position."""
    found: dict[str, dict[int, str]] = defaultdict(dict)
    for position in np.flatnonzero(called(names, f"{_MEASURE}{_MARK}.+|.+{_MARK}{_MEASURE}")).tolist():
        if parts := _PREFIXED.fullmatch(names[position]) or _SUFFIXED.fullmatch(names[position]):
            found[parts["measure"].lower()][position] = parts["sample"]
    # One column, such as Protein Length, is no measure of the samples.
    most = max(map(len, found.values()), default=0)
    offered = {measure: set(samples.values()) for measure, samples in found.items() if len(samples) > most / 2}
    if any(samples <= set(names) for samples in offered.values()):
        measured = {position for measure in offered for position in found[measure]}
        return "plain", {position: name for position, name in enumerate(names) if position not in measured}
    shared = {measure for a, b in combinations(offered, 2) if offered[a] & offered[b] for measure in (a, b)}
    for measure in (name for known in MEASURES for name in offered if called([name], known)[0]):
        others = [name for position, name in enumerate(names) if position not in found[measure]]
        # A bare number may recur in the names of different patients.
        stems = {sample for sample in offered[measure] if not sample.isdecimal()}
        recurs = sum(of_samples(others, stems)) >= len(offered[measure]) > 1
        if measure in shared or recurs or called([measure], NAMED_MEASURES)[0]:
            return measure, found[measure]
    if shared and most > 1:
        is_signals = any("methylated" in measure for measure in shared)
        raise InputError(
            f"it has several measures for each sample ({listing(sorted(shared))}): "
            + ("give the beta values, M / (M + U + 100)." if is_signals else "keep only the one to analyse.")
        )
    return None


def of_samples(names: list[str], samples: set[str]) -> list[bool]:
    """Which names are one of the samples', with a prefix or a suffix."""
    return [
        any(name[: mark.start()] in samples or name[mark.end() :] in samples for mark in re.finditer(r"[\W_]", name))
        for name in names
    ]
