"""The row space of an omic: with far more features than patients, the same geometry in few coordinates."""

from __future__ import annotations

import numpy as np
from scipy import linalg

from omicsub.cohort.sparse import Values
from omicsub.parallel import blocks

LARGEST_EXACT = 1500
OVERSAMPLING = 8
KRYLOV_STEPS = 5
GRAM_CELLS = 2**23
NEGLIGIBLE = 1e-6  # of the largest eigenvalue: the rounding error of float32


def pca(values: Values, rank: int) -> tuple[np.ndarray, np.ndarray]:
    """The leading left singular vectors and squared singular values, without the negligible ones."""
    side = min(values.shape)
    rank, wide = min(rank, side), len(values) == side
    exact = side <= LARGEST_EXACT or rank == side
    frame = None if exact else _dominant_range(values, min(rank + OVERSAMPLING, side))
    gram = _gram(values, wide) if frame is None else _gram(frame.T @ values, wide=True)
    eigenvalues, vectors = linalg.eigh(gram, subset_by_index=(len(gram) - rank, len(gram) - 1))
    real = eigenvalues[::-1] > NEGLIGIBLE * eigenvalues[-1]
    eigenvalues, vectors = eigenvalues[::-1][real].astype(np.float32), vectors[:, ::-1][:, real].astype(np.float32)
    left = frame @ vectors if frame is not None else vectors if wide else values @ vectors / np.sqrt(eigenvalues)
    return left * np.sign(left[np.abs(left).argmax(axis=0), np.arange(len(eigenvalues))]), eigenvalues


def _gram(values: Values, wide: bool) -> np.ndarray:
    """Summed in double precision over pieces, which is also what lets a sparse omic stay so."""
    if wide:
        parts = blocks(values.shape[1], len(values), GRAM_CELLS)
        pieces = (values[:, c] if isinstance(values, np.ndarray) else values.columns(c)[:] for c in parts)
    else:
        pieces = (values[rows].T for rows in blocks(len(values), values.shape[1], GRAM_CELLS))
    return np.asarray(sum((piece @ piece.T).astype(np.float64) for piece in pieces))


def _dominant_range(values: Values, width: int) -> np.ndarray:
    """A block Krylov space. Keeping every iterate finds axes barely above the noise, which power iteration misses.

    As accurate, scikit-learn's `randomized_svd` takes about 1.7 times as long, and ARPACK 1.6 to 2.2 times. This is
    half of a FusedGraph fit of 5,000 patients by 20,000 features, so it saves about a quarter of that fit.
    """
    frames = [np.random.default_rng(0).standard_normal((len(values), width), np.float32)]
    for _ in range(KRYLOV_STEPS):
        block = values @ (frames[-1].T @ values).T
        for earlier in frames[1:]:
            block -= earlier @ (earlier.T @ block)
        frames.append(np.linalg.qr(block)[0])
    return np.linalg.qr(np.hstack(frames[1:]))[0]


def marchenko_pastur(feature_ss: np.ndarray, patients: int) -> tuple[float, float]:
    """The mean eigenvalue, and the largest that independent features would give: the Marchenko-Pastur edge."""
    total = float(feature_ss.sum(dtype=np.float64))
    effective_features = 1 / np.sum((feature_ss / total) ** 2)
    level = total / (patients - 1)
    return level, float(level * (1 + np.sqrt((patients - 1) / effective_features)) ** 2)


def basis(values: Values, left: np.ndarray, eigenvalues: np.ndarray) -> np.ndarray:
    """The orthonormal V, features by components, for which values = T V' with T = values @ V."""
    return np.asarray((left.T @ values).T / np.sqrt(eigenvalues))


def unit_rows(points: np.ndarray) -> np.ndarray:
    return np.asarray(points / np.maximum(np.linalg.norm(points, axis=-1, keepdims=True), 1e-12))


def pad_rows(points: np.ndarray, present: np.ndarray) -> np.ndarray:
    """Give every patient a row, of zeros where they lack the omic."""
    if present.all():
        return points
    full = np.zeros((len(present), points.shape[1]), points.dtype)
    full[present] = points
    return full
