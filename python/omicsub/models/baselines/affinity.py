"""The kernel and the spectral clustering that SNF and NEMO share."""

from __future__ import annotations

import math

import numpy as np
from scipy import linalg
from scipy.sparse.linalg import eigsh

from omicsub.integration.partitions import one_hot
from omicsub.integration.pca import unit_rows
from omicsub.integration.spectral import LARGEST_DENSE

KERNEL_WIDTH = 0.5
EPSILON = float(np.finfo(np.float64).eps)
ROTATIONS = 20


def affinity(values: np.ndarray, neighbours: int) -> np.ndarray:
    """The normal density of the squared distance, with a width that follows both patients' neighbourhoods."""
    values = values - values.mean(axis=0)  # far from the origin, single precision would lose the distances
    distances = values @ values.T
    lengths = np.diag(distances).copy()
    distances *= -2
    distances += lengths
    distances += lengths[:, None]
    distances[distances < 1e-6 * lengths.mean()] = 0  # so that identical patients tie
    local = np.partition(distances, neighbours, axis=1)[:, : neighbours + 1].sum(axis=1) / neighbours + EPSILON
    width = distances + local
    width += local[:, None]
    width *= KERNEL_WIDTH / 3
    np.maximum(width, EPSILON, out=width)
    distances /= width
    np.square(distances, out=distances)
    distances *= -0.5
    np.exp(distances, out=distances)
    width *= math.sqrt(2 * math.pi)
    distances /= width
    return np.asarray(distances)


def strongest(graph: np.ndarray, count: int) -> np.ndarray:
    """Each row's `count` largest entries, scaled to sum to 1."""
    kept = graph * (graph >= np.partition(graph, -count, axis=1)[:, [-count]])
    kept /= kept.sum(axis=1, keepdims=True)
    return np.asarray(kept)


def eigenpairs(graph: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The largest eigenvalues of the symmetrically normalised graph, descending, and their vectors."""
    size = len(graph)
    scale = 1 / np.sqrt(np.maximum(graph.sum(axis=1), EPSILON))
    normalised = graph * scale * scale[:, None]
    if size < LARGEST_DENSE or count > size // 4:
        values, vectors = linalg.eigh(normalised, subset_by_index=(size - min(count, size), size - 1))
    else:
        start = np.random.default_rng(0).standard_normal(size)
        values, vectors = eigsh(normalised, count, which="LA", v0=start, ncv=3 * count + 20, tol=1e-10)
    return values[::-1], vectors[:, ::-1]


def eigengaps(graph: np.ndarray, ks: list[int]) -> np.ndarray:
    """The gap after each k-th eigenvalue. Both originals choose k on the graph without its diagonal."""
    hollow = graph.copy()
    np.fill_diagonal(hollow, 0)
    return np.asarray(-np.diff(eigenpairs(hollow, max(ks) + 1)[0])[np.array(ks) - 1])


def discretise(vectors: np.ndarray) -> np.ndarray:
    """Yu and Shi's rotation of the eigenvectors towards indicators, started as SNFtool starts it.

    The squares of a rotated row serve as its probabilities: the largest is the subtype that SNFtool gives.
    """
    points, k = unit_rows(vectors), vectors.shape[1]
    axes, overlap = [points[round(len(points) / 2) - 1]], np.zeros(len(points))
    while len(axes) < k:
        overlap += np.abs(points @ axes[-1])
        axes.append(points[overlap.argmin()])
    rotation, fit = np.transpose(axes), 0.0
    for _ in range(ROTATIONS):
        rotated = points @ rotation
        left, singular, right = np.linalg.svd(one_hot(rotated.argmax(axis=1), k).T @ points)
        if abs(singular.sum() - fit) < EPSILON:
            break
        rotation, fit = right.T @ left.T, singular.sum()
    shares = np.maximum(rotated, 0) ** 2 + 1e-12 * one_hot(rotated.argmax(axis=1), k)
    return np.asarray(shares / shares.sum(axis=1, keepdims=True))
