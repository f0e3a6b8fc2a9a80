"""Telling whether new patients were measured on the training scale."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from omicsub.integration.factor_model import FactorModel, sample_rows
from omicsub.preprocessing.kinds import GISTIC_CALLS
from omicsub.preprocessing.recoding import Recoding, possible_recodings
from omicsub.preprocessing.scaler import Scaler

MARGIN = 0.25  # of the log deviation, whatever the cohort
STANDARD_ERRORS = 3.5
LARGEST_SHIFT = 0.35  # in SDs, across the components
FEWEST_FOR_SHIFT = 3
STANDARD_ERRORS_IF_EXTREME = 2
EXTREME_DEVIATION = 1.5  # times the deviation that 99% of the training patients stay under
PREFERENCE = 0.4  # how much better a less likely reading must fit


@dataclass(frozen=True)
class Reading:
    """A sample of the new patients, converted and then preprocessed as in training."""

    recoding: Recoding
    standardised: np.ndarray
    deviation: np.ndarray  # as `Scaler.apply` returns it
    log_ratio: float  # of the typical patient's deviation to the training patients'
    difference: str  # from the training scale, in words; "" for none


def _middle(values: np.ndarray) -> float:
    """Of two middle values the one nearer 0, so that it takes a majority to condemn a cohort."""
    ordered = np.sort(values)
    return float(min(ordered[(len(values) - 1) // 2], ordered[len(values) // 2], key=abs))


def _read(values: np.ndarray, design: np.ndarray, recoding: Recoding, scaler: Scaler, model: FactorModel) -> Reading:
    deviation = scaler.apply(standardised := recoding.convert(values).astype(np.float32), design)
    if scaler.kind == "mutation" or (scaler.kind == "gistic" and _are_calls(values)):
        return Reading(recoding, standardised, deviation, 0.0, "")
    ratio = _middle(ratios := model.log_deviations(standardised))
    along = across = 0.0
    if len(ordinary := standardised[np.abs(ratios - ratio) < np.log(2)]) >= FEWEST_FOR_SHIFT:
        along, across = model.shifts(ordinary)
    # Patients of one subtype, which `along` shows, can all lie as far out or as far in as one patient can.
    independence = min(1, 1 / np.sqrt(len(values)) + 2 * along) if len(values) >= FEWEST_FOR_SHIFT else 1
    chance = np.hypot(model.summary.deviation_sd * independence, 0.75 / np.sqrt(np.count_nonzero(standardised) + 1))
    # The ratio rests on clipped values, so it understates a large change; the deviation does not.
    # Where patients differ much in it, as flat and aneuploid genomes do, chance alone goes further than that.
    extreme = _middle(deviation) > max(EXTREME_DEVIATION, np.exp(chance)) * scaler.usual_deviation
    difference = ""
    if across > LARGEST_SHIFT + 1 / len(values):
        difference = f"its features' means are off by {across:.1f} standard deviations"
    elif abs(ratio) > MARGIN + (STANDARD_ERRORS_IF_EXTREME if extreme else STANDARD_ERRORS) * chance:
        difference = f"its values spread much {'wider' if ratio > 0 else 'less'}"
    return Reading(recoding, standardised, deviation, ratio, difference)


def _are_calls(values: np.ndarray) -> bool:
    return bool(np.mean((values % 1 > 0) & ~np.isin(values, GISTIC_CALLS)) < 0.05)


def best_reading(values: np.ndarray, design: np.ndarray, scaler: Scaler, model: FactorModel) -> Reading:
    """`values` have the model's features, and are left as they are."""
    rows = sample_rows(len(values))
    readings = [
        _read(values[rows], design[rows], own, scaler, model) for own in possible_recodings(values[rows], scaler)
    ]

    def misfit(rank: int) -> tuple[bool, float]:
        reading = readings[rank]
        return bool(reading.difference), abs(reading.log_ratio) + PREFERENCE * (rank > 0)

    return readings[min(range(len(readings)), key=misfit)]
