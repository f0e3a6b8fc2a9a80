"""Each batch's centre. A small batch's mean is partly its patients' biology, so it is shrunk."""

from __future__ import annotations

import numpy as np
from scipy.sparse.linalg import LinearOperator, svds

from omicsub.cohort.sparse import Values, sums_of_squares
from omicsub.preprocessing.moments import column_moments

LARGE_BATCH = 10
PROTECTED_COMPONENTS = 10
NO_VARIATION = 1e-10  # of squared z-scores: rounding error


def batch_centres(values: np.ndarray, codes: np.ndarray, overall: np.ndarray) -> np.ndarray:
    """Batches by features. `codes` number the batches from 0; `overall` stands in where one has next to no values."""
    sizes = np.bincount(codes)
    if len(sizes) == 1:
        return overall[None]
    moments = (column_moments(values[codes == code]) for code in range(len(sizes)))
    centres = np.stack(
        [np.where(count >= min(size, 2), mean, overall) for size, (mean, _, count) in zip(sizes, moments, strict=True)]
    )
    if sizes.min() >= LARGE_BATCH:
        return centres
    return shrunk_centres(values - centres[codes], codes, centres, *column_moments(values)[:2])


def shrunk_centres(
    residuals: Values, codes: np.ndarray, centres: np.ndarray, mean: np.ndarray, sd: np.ndarray
) -> np.ndarray:
    """The best linear prediction of a random batch effect, which spares the leading PCs of variation within batches.

    The `residuals` about the `centres` are overwritten.
    """
    sizes = np.bincount(codes)
    small, degrees_of_freedom = sizes < LARGE_BATCH, len(codes) - len(sizes)
    rank = min(PROTECTED_COMPONENTS, degrees_of_freedom // 3, len(sd) // 3)
    sd = np.where(sd > 0, sd, 1)
    if isinstance(residuals, np.ndarray):
        np.nan_to_num(residuals, copy=False)
    residuals *= np.reciprocal(sd)
    shifts, total = (centres - mean) / sd, sums_of_squares(residuals, 1).sum()
    if rank < 1 or total < NO_VARIATION * len(sd):
        return np.where(small[:, None], mean, centres)

    def times(right: np.ndarray) -> np.ndarray:
        return residuals @ right.reshape(len(right), -1)

    def transposed_times(left: np.ndarray) -> np.ndarray:
        return (left.reshape(len(left), -1).T @ residuals).T

    operator = LinearOperator(residuals.shape, times, transposed_times, times, np.float32, transposed_times)
    start = np.random.default_rng(0).standard_normal(min(residuals.shape))  # not ones: the residuals sum to 0
    _, singular, axes = svds(operator, rank, v0=start, tol=1e-3)
    leading = singular**2 / degrees_of_freedom
    rest = max(total / degrees_of_freedom - leading.sum(), 1e-6) / (len(sd) - rank)
    along = shifts @ axes.T
    across = shifts - along @ axes
    between = max(float(np.average((across**2).mean(axis=1) - rest / sizes, weights=sizes)), 0)
    weights = between / (between + np.append(leading, rest) / sizes[:, None])
    predicted = along * weights[:, :-1] @ axes + across * weights[:, -1:]
    return np.where(small[:, None], mean + predicted * sd, centres).astype(np.float32)
