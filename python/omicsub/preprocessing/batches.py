"""Each batch's centre. A small batch's mean is partly its patients' biology, so it is shrunk."""

from __future__ import annotations

import numpy as np
from scipy.sparse.linalg import svds

from omicsub.preprocessing.moments import column_moments

LARGE_BATCH = 10
PROTECTED_COMPONENTS = 10


def batch_centres(values: np.ndarray, codes: np.ndarray, overall: np.ndarray) -> np.ndarray:
    """Batches by features. `codes` number the batches from 0; `overall` stands in where one has next to no values."""
    sizes = np.bincount(codes)
    if len(sizes) == 1:
        return overall[None]
    moments = (column_moments(values[codes == code]) for code in range(len(sizes)))
    centres = np.stack(
        [np.where(count >= min(size, 2), mean, overall) for size, (mean, _, count) in zip(sizes, moments, strict=True)]
    )
    return _shrunk(values, codes, centres) if sizes.min() < LARGE_BATCH else centres


def _shrunk(values: np.ndarray, codes: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """The best linear prediction of a random batch effect, which spares the leading PCs of variation within batches."""
    sizes, (mean, sd, _) = np.bincount(codes), column_moments(values)
    small, degrees_of_freedom = sizes < LARGE_BATCH, len(codes) - len(sizes)
    rank = min(PROTECTED_COMPONENTS, degrees_of_freedom // 3, len(sd) // 3)
    sd = np.where(sd > 0, sd, 1)
    residuals, shifts = np.nan_to_num((values - centres[codes]) / sd, copy=False), (centres - mean) / sd
    if rank < 1 or not residuals.any():
        return np.where(small[:, None], mean, centres)
    _, singular, axes = svds(residuals, rank, v0=np.ones(min(residuals.shape)), tol=1e-3)
    leading = singular**2 / degrees_of_freedom
    rest = max(np.vdot(residuals, residuals) / degrees_of_freedom - leading.sum(), 1e-6) / (len(sd) - rank)
    along = shifts @ axes.T
    across = shifts - along @ axes
    between = max(float(np.average((across**2).mean(axis=1) - rest / sizes, weights=sizes)), 0)
    weights = between / (between + np.append(leading, rest) / sizes[:, None])
    predicted = along * weights[:, :-1] @ axes + across * weights[:, -1:]
    return np.where(small[:, None], mean + predicted * sd, centres).astype(np.float32)
