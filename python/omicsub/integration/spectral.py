"""Spectral clustering of the fused graph: its spectrum, its diffusion map, and their partition."""

from __future__ import annotations

from contextlib import AbstractContextManager
from dataclasses import dataclass

import numpy as np
from scipy import linalg
from scipy.sparse.linalg import LinearOperator, eigsh
from scipy.spatial.distance import cdist
from scipy.special import softmax
from sklearn.cluster import KMeans

from omicsub.integration.graph import PatientGraph, fuse
from omicsub.integration.partitions import one_hot
from omicsub.integration.projection import Views
from omicsub.parallel import small_steps
from omicsub.record.fields import Step

LARGEST_DENSE = 1000
FEWEST_FOR_THREADS = 300
DIFFUSION_STEPS = 8
LEAST_DAMPING = 0.2  # so that a faint subtype's axis survives beside a strong one
MIXTURE_STEPS = 2  # more would go on to empty a subtype that lies between two others
PULL = 0.25  # 0 leaves patients where they are; 1 puts all on a sphere
RESTARTS = 20
LEAST_DEGREE = 0.1  # of the mean
SPECTRAL_CLUSTERING = Step.of(
    "spectral_clustering",
    "The fused graph was partitioned by spectral clustering: k-means ({restarts} starts) on its diffusion map "
    "({steps} steps, k - 1 axes, none damped below {least} of the first, each patient divided by its length to the "
    "power {pull}), refined by {mixture_steps} EM steps of a spherical Gaussian mixture.",
    least=LEAST_DAMPING,
    mixture_steps=MIXTURE_STEPS,
    restarts=RESTARTS,
    steps=DIFFUSION_STEPS,
    pull=PULL,
)


@dataclass
class Spectrum:
    values: np.ndarray  # descending, without the trivial eigenvalue of 1
    vectors: np.ndarray
    weights: np.ndarray  # of the patients: 1, but less for those who have only an omic of little weight

    def diffusion_map(self, k: int) -> np.ndarray:
        """Coordinates for k subtypes: weak axes are damped, and patients far out are pulled part of the way in."""
        strength = np.maximum(self.values[: k - 1], 1e-3)
        points = self.vectors[:, : k - 1] * np.maximum((strength / strength[0]) ** DIFFUSION_STEPS, LEAST_DAMPING)
        points = points / np.maximum(np.linalg.norm(points, axis=1, keepdims=True), 1e-12) ** PULL
        return np.asarray(points / np.sqrt((points**2).sum(axis=1).mean()))

    def partition(self, k: int, tries: int = RESTARTS) -> np.ndarray:
        points = self.diffusion_map(k)
        labels = kmeans_labels(points, k, tries, self.weights)
        refined = _mixture_labels(points, one_hot(labels, k), self.weights)
        return refined if len(np.unique(refined)) == k else labels


def _mixture_labels(points: np.ndarray, members: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """EM for Gaussians of one spherical variance. Unlike k-means, it does not pull the groups to equal sizes."""
    variances = np.cov(points.T, aweights=weights).reshape(points.shape[1], -1).diagonal()
    dimensions = variances.sum() ** 2 / (variances @ variances)  # damped axes count in part
    for _ in range(MIXTURE_STEPS):
        weighted = members * weights[:, None]
        sizes = weighted.sum(axis=0) + 1e-9
        distances = cdist(points, weighted.T @ points / sizes[:, None], "sqeuclidean")
        variance = (weighted * distances).sum() / sizes.sum() / dimensions + 1e-4
        members = softmax(np.log(sizes) - distances / (2 * variance), axis=1)
    return np.asarray(members.argmax(axis=1))


def graph_steps(patients: int) -> AbstractContextManager[None]:
    """For many small graphs. With few patients, threads would only wait for Python."""
    return small_steps(spread=patients > FEWEST_FOR_THREADS)


def spectrum_of(views: Views, largest_k: int) -> Spectrum:
    """Of the fused graph, with the axes and the eigengap of any number of subtypes up to `largest_k`."""
    return spectrum(fuse(views.scores, views.present, views.weights), largest_k)


def spectrum(graph: PatientGraph, count: int) -> Spectrum:
    """The leading eigenvectors of the random walk, less what each omic's degrees alone would give.

    Taking that out omic by omic keeps the pattern of missing assays from becoming an axis.
    """
    size = len(graph.degrees)
    count = min(count, size - 1)
    degrees = graph.degrees.sum(axis=1, keepdims=True) + 1e-12
    # Patients who have only an omic of little weight follow their neighbours, and can't make an axis of their own.
    scale = 1 / np.sqrt(np.maximum(degrees, LEAST_DEGREE * degrees.mean()))
    expected = scale * graph.degrees / np.sqrt(graph.degrees.sum(axis=0))
    if size <= LARGEST_DENSE:
        walk = graph.edges.astype(np.float32).toarray()
        walk *= scale.astype(np.float32)
        walk *= scale.T.astype(np.float32)
        walk -= expected.astype(np.float32) @ expected.T.astype(np.float32)
        values, vectors = linalg.eigh(walk, subset_by_index=(size - count, size - 1), check_finite=False)
    else:
        edges = graph.edges.multiply(scale).multiply(scale.T).tocsr()
        operator = LinearOperator(edges.shape, lambda x: edges @ x - expected @ (expected.T @ x), dtype=np.float64)
        start = np.random.default_rng(0).standard_normal(size)
        values, vectors = eigsh(operator, count, which="LA", v0=start, ncv=min(size, 3 * count + 30))
    return Spectrum(values[::-1].astype(np.float64), vectors[:, ::-1] / (scale * degrees), (scale**2 * degrees).ravel())


def kmeans_labels(points: np.ndarray, k: int, tries: int = RESTARTS, weights: np.ndarray | None = None) -> np.ndarray:
    """The best of several k-means runs. The draws are fixed, so the partition depends on the data alone."""
    return np.asarray(KMeans(k, n_init=tries, random_state=0).fit_predict(points, sample_weight=weights))
