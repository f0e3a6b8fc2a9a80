"""Values that measure what the training data did, but are written another way, and so can be converted exactly."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit, ndtr

from omicsub.preprocessing.kinds import LARGEST_LOG, STRAY_SHARE
from omicsub.preprocessing.scaler import Scaler
from omicsub.preprocessing.transforms import Transform

FEWEST_CELLS = 20  # among fewer, a range says nothing
LN2 = np.float32(np.log(2))
SMALLEST_BETA = 1e-6


@dataclass(frozen=True)
class Recoding:
    given_as: str
    convert: Callable[[np.ndarray], np.ndarray]


def _logit(betas: np.ndarray) -> np.ndarray:
    return np.asarray(logit(np.clip(betas, SMALLEST_BETA, 1 - SMALLEST_BETA)))


AS_GIVEN = Recoding("", lambda x: x)
UNLOGGED = [
    Recoding("log2(x + 1) of the training data's counts", lambda x: np.expm1(x * LN2)),
    Recoding("ln(x + 1) of the training data's counts", np.expm1),
    Recoding("log10(x + 1) of the training data's counts", lambda x: 10 ** np.minimum(x, 20) - 1),
]
EXPONENTIATED = [Recoding("log2 of the training data's counts", np.exp2)]
LOGGED = [
    Recoding("counts, where the training data were log2(x + 1)", lambda x: np.log1p(np.maximum(x, 0)) / LN2),
    Recoding("counts, where the training data were ln(x + 1)", lambda x: np.log1p(np.maximum(x, 0))),
]
M_VALUES = [
    Recoding("betas, where the training data were M-values", lambda x: _logit(x) / LN2),
    Recoding("betas, where the training data were their logits", _logit),
]
BETAS = [Recoding("M-values, where the training data were betas", lambda x: expit(x * LN2))]
BETAS += [Recoding("logits, where the training data were betas", expit)]
FRACTIONS = [Recoding("percentages, where the training data were fractions", lambda x: x / 100)]
PERCENTAGES = [Recoding("fractions, where the training data were percentages", lambda x: x * 100)]
CALLS = [Recoding("absolute copy numbers, where the training data were calls", lambda x: x - 2)]
COPIES = [Recoding("calls, where the training data were absolute copy numbers", lambda x: x + 2)]


def _logged_like(training: Transform) -> Recoding:
    base = np.float32(training.log_base)
    return Recoding(
        "counts, where the training data were their logarithms",
        lambda x: np.log(np.maximum(x, 0) + base**training.floor) / np.log(base),
    )


def possible_recodings(values: np.ndarray, scaler: Scaler) -> list[Recoding]:
    """The readings that the values' range allows, the likeliest first. It may allow none."""
    cells = values[:, :: 1 + values.size // 2**17] if len(values) > 1 else values
    cells = cells[~np.isnan(cells)]
    if len(cells) < FEWEST_CELLS or scaler.kind in ("mutation", "as_is"):
        return [AS_GIVEN]
    if scaler.kind == "gistic":
        if scaler.transform.diploid:
            return COPIES if cells.min() < 0 or np.median(cells) == 0 else [AS_GIVEN]
        return CALLS if cells.min() >= 0 and cells.max() > 2 and np.median(cells) >= 2 else [AS_GIVEN]
    non_negative, high, centres = np.mean(cells < 0) <= STRAY_SHARE, cells.max(), scaler.centring.centres[0]
    if scaler.kind == "counts" and not scaler.transform.logged:
        if high > LARGEST_LOG or np.all(cells % 1 == 0):
            return [AS_GIVEN]
        if not non_negative:
            return EXPONENTIATED if np.mean(cells < 0) > 0.2 else [AS_GIVEN, *EXPONENTIATED]
        return [*UNLOGGED, AS_GIVEN] if high > 1 and centres.max() > np.log2(LARGEST_LOG) else [AS_GIVEN, *UNLOGGED]
    if scaler.kind == "beta":
        if centres.max() > 1:
            return PERCENTAGES if non_negative and high <= 1 else [AS_GIVEN]
        if non_negative:
            return FRACTIONS if np.mean(cells > 1.1) > 0.1 else [AS_GIVEN]
        return BETAS if np.mean(cells < -0.1) > 0.05 else [AS_GIVEN]
    if non_negative and high > 2 * LARGEST_LOG and (scaler.kind == "counts" or centres.max() < LARGEST_LOG):
        logged = [_logged_like(scaler.transform), *LOGGED] if scaler.kind == "counts" else LOGGED
        return logged if np.mean(cells > LARGEST_LOG) > 0.02 else [AS_GIVEN, *logged]
    if scaler.kind == "continuous" and non_negative and high <= 1:
        # The log ratios of a genome without losses lie between 0 and 1 too.
        return [*M_VALUES, AS_GIVEN] if ndtr(-centres / scaler.sd).mean() > 0.25 else [AS_GIVEN, *M_VALUES]
    return [AS_GIVEN]
