"""The row space of an omic: with far more features than patients, the same geometry in few coordinates."""

from __future__ import annotations

import numpy as np
from scipy import linalg

from omicsub.cohort.sparse import Values
from omicsub.parallel import blocks, in_parallel

LARGEST_EXACT = 600  # patients or features, whichever are fewer
LARGEST_EXACT_NARROW = (1500, 2000)  # the same, and the features: with so few, the Gram matrix is cheap for longer
OVERSAMPLING = 8
KRYLOV_STEPS = 5
STEPS_FROM_A_GUESS = 3
GRAM_CELLS = 2**23
NEGLIGIBLE = 1e-6  # of the largest eigenvalue: the rounding error of float32


def pca(values: Values, rank: int, guess: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
    """The leading left singular vectors and squared singular values, without the negligible ones.

    A `guess` at some of those vectors saves passes over a large matrix.
    """
    side = min(values.shape)
    rank, wide, frame = min(rank, side), len(values) == side, None
    if side <= LARGEST_EXACT or rank == side or np.less_equal((side, values.shape[1]), LARGEST_EXACT_NARROW).all():
        gram = _gram(values, wide)
    else:
        frame, reduced = _dominant_range(values, min(rank + OVERSAMPLING, side), guess)
        gram = _gram(reduced, wide=True)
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


def _dominant_range(values: Values, width: int, guess: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
    """A block Krylov space, and the values within it.

    Keeping every iterate finds axes barely above the noise, which power iteration misses. As accurate, scikit-learn's
    `randomized_svd` and ARPACK take about twice as long.
    """
    start = np.random.default_rng(0).standard_normal((len(values), width), np.float32)
    if guess is not None:
        start[:, : guess.shape[1]] = guess
    steps = min(KRYLOV_STEPS if guess is None else STEPS_FROM_A_GUESS, len(values) // width)
    frame = np.empty((len(values), steps * width), np.float32, order="F")
    reduced, last = np.empty((steps * width, values.shape[1]), np.float32), _left_product(start, values)
    for done in range(0, steps * width, width):
        frame[:, done : done + width] = values @ last.T
        # Factored with the earlier blocks, it is orthogonal to them even where the omic has no more dimensions.
        frame[:, done : done + width] = block = linalg.qr(frame[:, : done + width], mode="economic")[0][:, done:]
        reduced[done : done + width] = last = _left_product(block, values)
    return frame, reduced


def _left_product(left: np.ndarray, values: Values) -> np.ndarray:
    """left' values. BLAS shares so flat a product badly among its threads."""
    if not isinstance(values, np.ndarray):
        return left.T @ values
    return np.hstack(in_parallel(lambda c: left.T @ values[:, c], blocks(values.shape[1], len(values), GRAM_CELLS)))


def marchenko_pastur(feature_ss: np.ndarray, patients: int) -> tuple[float, float]:
    """The mean eigenvalue, and the largest that independent features would give: the Marchenko-Pastur edge."""
    total = float(feature_ss.sum(dtype=np.float64))
    effective_features = 1 / np.sum((feature_ss / total) ** 2)
    level = total / (patients - 1)
    return level, float(level * (1 + np.sqrt((patients - 1) / effective_features)) ** 2)


def basis(values: Values, left: np.ndarray, eigenvalues: np.ndarray) -> np.ndarray:
    """The orthonormal V, features by components, for which values = T V' with T = values @ V."""
    return np.asarray(_left_product(left, values).T / np.sqrt(eigenvalues))


def unit_rows(points: np.ndarray) -> np.ndarray:
    return np.asarray(points / np.maximum(np.linalg.norm(points, axis=-1, keepdims=True), 1e-12))


def pad_rows(points: np.ndarray, present: np.ndarray) -> np.ndarray:
    """Give every patient a row, of zeros where they lack the omic."""
    if present.all():
        return points
    full = np.zeros((len(present), points.shape[1]), points.dtype)
    full[present] = points
    return full
