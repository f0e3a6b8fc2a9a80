"""A first, unweighted look at one omic: its signal, its distinct groups, and its noisy and duplicated samples."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

import numpy as np
from scipy.stats import median_abs_deviation

from omicsub.cohort.sparse import Values, sums_of_squares
from omicsub.integration.distinct_groups import DistinctGroups, distinct_groups
from omicsub.integration.graph import nearest
from omicsub.integration.pca import marchenko_pastur, pca, unit_rows
from omicsub.integration.projection import MOST_TRAINING_PATIENTS

SCREENED_AXES = 16
LEAST_SIGNAL = 0.01
FEWEST_TO_COMPARE = 40  # samples and features: fewer leave too little beyond the axes to call it noise
UNEVEN_RESIDUALS = 0.75  # the MAD of their logs: about 0.35 in expression, and often above 1 in copy number
NOISY_RATIO = 2.5
NOISY_MADS = 4
DUPLICATE_RATIO = 0.25  # unrelated samples differ by at least their two residuals, a ratio of 1
MOST_COPIES = 4  # more alike than that are tumours without events, such as flat copy-number profiles
LEAST_NOISE = 0.1  # of the median: samples that are flat or mostly missing have nothing to compare
COMPARED_FEATURES = 1000


@dataclass(frozen=True)
class Screen:
    left: np.ndarray  # the leading principal axes, on which noisy samples are 0
    eigenvalues: np.ndarray
    feature_ss: np.ndarray
    signal: float  # how far the strongest axis rises above noise, from 0 to 1
    signal_share: float  # of the variance
    signal_axes: int
    of_events: bool  # mutations or copy changes, of which one tumour has none and the next has many
    groups: DistinctGroups | None = None
    noisy: np.ndarray = field(default_factory=lambda: np.empty(0, np.intp))  # rows
    noise: np.ndarray = field(default_factory=lambda: np.empty(0))  # their residual variance over the median
    duplicates: np.ndarray = field(default_factory=lambda: np.empty((0, 2), np.intp))  # rows, the earlier first

    def points(self, power: float, rank: int) -> np.ndarray:
        return unit_rows(self.left[:, :rank] * self.eigenvalues[:rank] ** (power / 2))


def screen(values: Values, discrete: bool = False) -> Screen:
    left, eigenvalues = pca(values, SCREENED_AXES)
    sample_ss = sums_of_squares(values, 1)
    found = _unflagged(values, left, eigenvalues, sample_ss, discrete)
    if discrete or not isinstance(values, np.ndarray) or min(values.shape) < FEWEST_TO_COMPARE:
        return found
    # An axis that a sample makes by itself explains nothing of it.
    residual_ss = sample_ss - (left**2 * np.maximum(eigenvalues - sample_ss[:, None], 0)).sum(axis=1)
    noise = np.maximum(residual_ss, 1e-12) / max(np.median(residual_ss), 1e-12)
    if (spread := median_abs_deviation(np.log(noise), scale="normal")) > UNEVEN_RESIDUALS:
        return replace(found, of_events=True)
    duplicates = _duplicates(values, left * np.sqrt(eigenvalues), residual_ss)
    if len(noisy := np.flatnonzero(noise > max(NOISY_RATIO, np.exp(NOISY_MADS * spread)))):
        with rows_zeroed(values, noisy):
            if (left[noisy] ** 2).sum() > 1.5:  # they took more than one axis
                left, eigenvalues = pca(values, SCREENED_AXES)
            left[noisy] = sample_ss[noisy] = 0
            found = _unflagged(values, left, eigenvalues, sample_ss, discrete)
    groups = distinct_groups(values, left[:, : found.signal_axes], eigenvalues, found.feature_ss)
    return replace(found, groups=groups, noisy=noisy, noise=noise[noisy], duplicates=duplicates)


def _unflagged(
    values: Values, left: np.ndarray, eigenvalues: np.ndarray, sample_ss: np.ndarray, discrete: bool
) -> Screen:
    feature_ss = sums_of_squares(values, 0)
    level, edge = marchenko_pastur(feature_ss, len(values))
    # Only what samples have in common is signal: one hypermutated tumour makes a large eigenvalue by itself.
    excess = eigenvalues - sample_ss @ left**2 + level - edge
    signal = float(np.clip(2 * (excess.max() / (edge - level) - 0.1), LEAST_SIGNAL, 1))
    share = float(np.maximum(excess, 0).sum() / feature_ss.sum())
    return Screen(left, eigenvalues, feature_ss, signal, share, int((eigenvalues > edge).sum()), discrete)


def _duplicates(values: np.ndarray, scores: np.ndarray, residual_ss: np.ndarray) -> np.ndarray:
    """Nearest neighbours that share even their residuals, which patients of one subtype don't."""
    rows = np.arange(min(len(values), MOST_TRAINING_PATIENTS))
    neighbours = nearest(scores[rows], scores[rows], MOST_COPIES, skip_self=True)[0]
    compared = values[: len(rows), :: -(-values.shape[1] // COMPARED_FEATURES)]

    def same(others: np.ndarray) -> np.ndarray:
        distances = sums_of_squares(compared - compared[others], 1) * values.shape[1] / compared.shape[1]
        return np.asarray(distances < DUPLICATE_RATIO * (residual_ss[rows] + residual_ss[others]))

    telling = residual_ss[rows] > LEAST_NOISE * np.median(residual_ss)
    pairs = np.c_[rows, neighbours[:, 0]][telling & same(neighbours[:, 0]) & ~same(neighbours[:, -1])]
    return np.unique(np.sort(pairs, axis=1), axis=0)


@contextmanager
def rows_zeroed(values: Values, rows: np.ndarray) -> Iterator[None]:
    """Hide a few samples from a fit, without a copy of the omic."""
    if not isinstance(values, np.ndarray):  # mutation calls, of which no sample is called noisy
        yield
        return
    hidden, values[rows] = values[rows], 0
    try:
        yield
    finally:
        values[rows] = hidden
