"""Spectral clustering of the fused graph: its spectrum, its diffusion map, and k-means."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import linalg
from scipy.sparse.linalg import LinearOperator, eigsh
from sklearn.cluster import KMeans

from omicsub.integration.graph import PatientGraph
from omicsub.record.fields import Step

LARGEST_DENSE = 1000
DIFFUSION_STEPS = 4
PULL = 0.25  # 0 leaves patients where they are; 1 puts all on a sphere
RESTARTS = 20
SPECTRAL_CLUSTERING = Step.of(
    "spectral_clustering",
    "The fused graph was partitioned by spectral clustering: k-means ({restarts} starts) on its diffusion map "
    "({steps} steps, k - 1 axes, each patient divided by its length to the power {pull}).",
    restarts=RESTARTS,
    steps=DIFFUSION_STEPS,
    pull=PULL,
)


@dataclass
class Spectrum:
    values: np.ndarray  # descending, without the trivial eigenvalue of 1
    vectors: np.ndarray

    def diffusion_map(self, k: int) -> np.ndarray:
        """Coordinates for k subtypes: weak axes are damped, and patients far out are pulled part of the way in."""
        strength = np.maximum(self.values[: k - 1], 1e-3)
        points = self.vectors[:, : k - 1] * (strength / strength[0]) ** DIFFUSION_STEPS
        points = points / np.maximum(np.linalg.norm(points, axis=1, keepdims=True), 1e-12) ** PULL
        return np.asarray(points / np.sqrt((points**2).sum(axis=1).mean()))


def spectrum(graph: PatientGraph, count: int) -> Spectrum:
    """The leading eigenvectors of the random walk, less what each omic's degrees alone would give.

    Taking that out omic by omic keeps the pattern of missing assays from becoming an axis.
    """
    size = len(graph.degrees)
    count = min(count, size - 1)
    scale = 1 / np.sqrt(graph.degrees.sum(axis=1, keepdims=True) + 1e-12)
    walk = graph.edges.multiply(scale).multiply(scale.T).tocsr()
    expected = scale * graph.degrees / np.sqrt(graph.degrees.sum(axis=0))
    if size <= LARGEST_DENSE:
        values, vectors = linalg.eigh(walk.toarray() - expected @ expected.T, subset_by_index=(size - count, size - 1))
    else:
        operator = LinearOperator(walk.shape, lambda x: walk @ x - expected @ (expected.T @ x), dtype=np.float64)
        start = np.random.default_rng(0).standard_normal(size)
        values, vectors = eigsh(operator, count, which="LA", v0=start, ncv=min(size, 3 * count + 30))
    return Spectrum(values[::-1], vectors[:, ::-1] * scale)


def kmeans_labels(points: np.ndarray, k: int, tries: int = RESTARTS) -> np.ndarray:
    """The best of several k-means runs. The draws are fixed, so the partition depends on the data alone."""
    return np.asarray(KMeans(k, n_init=tries, random_state=0).fit_predict(points))
