"""The row space of an omic: with far more features than patients, the same geometry in few coordinates."""

from __future__ import annotations

import numpy as np
from scipy import linalg
from sklearn.utils.extmath import randomized_svd

LARGEST_EXACT = 1500
NEGLIGIBLE = 1e-6  # of the largest eigenvalue: the rounding error of float32


def principal_axes(values: np.ndarray, rank: int) -> tuple[np.ndarray, np.ndarray]:
    """The leading left singular vectors and squared singular values, without the negligible ones."""
    side = min(values.shape)
    rank = min(rank, side)
    if side > LARGEST_EXACT:
        left, singular, _ = randomized_svd(values, rank, n_iter=3, random_state=0)
        energy = singular**2
    else:
        wide = len(values) == side
        gram = values @ values.T if wide else values.T @ values
        energy, vectors = linalg.eigh(gram.astype(np.float64), subset_by_index=(side - rank, side - 1))
        energy, vectors = energy[::-1], vectors[:, ::-1].astype(np.float32)
        left = vectors if wide else values @ vectors / np.sqrt(np.maximum(energy, 1e-30))
    real = energy > NEGLIGIBLE * energy[0]
    left = left[:, real] * np.sign(left[np.abs(left).argmax(axis=0), np.arange(rank)])[real]
    return left.astype(np.float32), energy[real].astype(np.float32)


def noise_bulk(column_energy: np.ndarray, patients: int) -> tuple[float, float]:
    """The mean eigenvalue, and the largest that independent features would give: the Marchenko-Pastur edge."""
    total = float(column_energy.sum(dtype=np.float64))
    effective_features = 1 / np.sum((column_energy / total) ** 2)
    level = total / (patients - 1)
    return level, float(level * (1 + np.sqrt((patients - 1) / effective_features)) ** 2)


def basis(values: np.ndarray, left: np.ndarray, energy: np.ndarray) -> np.ndarray:
    """The orthonormal V, features by components, for which values = T V' with T = values @ V."""
    return np.asarray((left.T @ values).T / np.sqrt(energy))


def unit_rows(points: np.ndarray) -> np.ndarray:
    return np.asarray(points / np.maximum(np.linalg.norm(points, axis=-1, keepdims=True), 1e-12))


def spread_rows(points: np.ndarray, present: np.ndarray) -> np.ndarray:
    """Give every patient a row, of zeros where they lack the omic."""
    if present.all():
        return points
    full = np.zeros((len(present), points.shape[1]), points.dtype)
    full[present] = points
    return full
