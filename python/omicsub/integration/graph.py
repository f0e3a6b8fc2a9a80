"""Nearest-neighbour graphs of patients."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from omicsub.cohort.sparse import sums_of_squares
from omicsub.integration.pca import unit_rows
from omicsub.parallel import blocks, in_parallel
from omicsub.record.fields import Step

SAME_PATIENT = 1e-4  # of the mean squared length: what rounding leaves of a distance of 0
NEIGHBOURS = 40
SHARPNESS = 1.5  # the power of the summed edges: above 1, it favours those that several omics agree on
JOINT_WEIGHT = 3 / 7  # of the graph of all omics side by side, where the omics' own graphs weigh 1 together
FEWEST_JOINT_PATIENTS = 10
NEGLIGIBLE_WEIGHT = 0.02
FUSION = Step.of(
    "fused_graph",
    "A graph of up to {neighbours} nearest neighbours was built for each omic, and one (weight {joint_weight:.2f}) for "
    "all omics side by side. Each was normalised by its degrees; their weighted sum, with edges raised to the power "
    "{power}, is the fused graph.",
    neighbours=NEIGHBOURS,
    joint_weight=JOINT_WEIGHT,
    power=SHARPNESS,
)


def _smallest(values: np.ndarray, count: int) -> np.ndarray:
    """The columns of each row's `count` smallest values. A threshold finds them in half of argpartition's time."""
    within = np.flatnonzero(values <= np.partition(values, count - 1, axis=1)[:, count - 1 : count])
    if len(within) == count * len(values):
        return within.reshape(-1, count) - np.arange(0, values.size, values.shape[1])[:, None]
    return np.argpartition(values, count - 1, axis=1)[:, :count]  # some tie at the threshold


def _neighbourhoods(
    queries: np.ndarray, points: np.ndarray, count: int, skip_self: bool
) -> tuple[np.ndarray, np.ndarray]:
    """As `nearest`, in no order."""
    count = min(count, len(points) - skip_self)
    neighbours, distances = np.empty((len(queries), count), np.intp), np.empty((len(queries), count), np.float32)
    half_norms = sums_of_squares(points, 1) / 2

    def search(rows: slice) -> None:
        remoteness = half_norms - queries[rows] @ points.T
        if skip_self:
            np.fill_diagonal(remoteness[:, rows], np.inf)
        neighbours[rows] = _smallest(remoteness, count)
        distances[rows] = 2 * np.take_along_axis(remoteness, neighbours[rows], axis=1)

    in_parallel(search, blocks(len(queries), len(points)))
    return neighbours, np.maximum(distances + sums_of_squares(queries, 1)[:, None], 0)


def nearest(
    queries: np.ndarray, points: np.ndarray, count: int, skip_self: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    """The `count` nearest `points` to each query, nearest first, and their squared distances."""
    neighbours, distances = _neighbourhoods(queries, points, count, skip_self)
    order = np.argsort(distances, axis=1, kind="stable")
    return np.take_along_axis(neighbours, order, axis=1), np.take_along_axis(distances, order, axis=1)


@dataclass
class PatientGraph:
    """The omics' neighbour graphs, added up by weight."""

    edges: sparse.csr_array
    # Patients by omics: the part of each degree that each omic gave. It tells who was measured, not who is alike.
    degrees: np.ndarray


def weighted_neighbours(
    queries: np.ndarray, points: np.ndarray, skip_self: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    """Each query shares a weight of 1 among its neighbours, by how much nearer they are than the next one."""
    neighbours, distances = _neighbourhoods(queries, points, min(NEIGHBOURS, max(2, len(points) // 3)) + 1, skip_self)
    closeness = (distances.max(axis=1, keepdims=True) - distances + 1e-6) ** 2
    return neighbours, closeness / closeness.sum(axis=1, keepdims=True)


def _directed_graph(points: np.ndarray, measured: np.ndarray, weight: float) -> sparse.csr_array:
    rows, size = np.flatnonzero(measured), len(measured)
    neighbours, closeness = weighted_neighbours(own := points[rows], own, skip_self=True)
    targets = rows[neighbours]
    # Dividing by the degrees keeps hubs, the most typical patients, from tying the subtypes together.
    scale = 1 / np.sqrt(1 + np.bincount(targets.ravel(), closeness.ravel(), size))
    edges = closeness * scale[targets] * (weight * scale[rows, None])
    starts = np.r_[0, measured.cumsum() * targets.shape[1]]
    return sparse.csr_array((edges.ravel(), targets.ravel(), starts), shape=(size, size))


def joint_points(scores: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """All omics side by side, each by its weight, at unit length."""
    return unit_rows(np.hstack(list(unit_rows(scores) * np.sqrt(weights)[:, None, None])))


def fuse(scores: np.ndarray, present: np.ndarray, weights: np.ndarray) -> PatientGraph:
    spaces = list(zip(unit_rows(scores), present.T, weights, strict=True))
    # Subtypes that no single omic separates show side by side. Patients who lack an omic would group by the lack.
    complete = present[:, weights > NEGLIGIBLE_WEIGHT].all(axis=1)
    if (weights > NEGLIGIBLE_WEIGHT).sum() > 1 and complete.sum() > FEWEST_JOINT_PATIENTS:
        spaces.append((joint_points(scores, weights), complete, JOINT_WEIGHT))
    layers = [_directed_graph(points, measured, weight) for points, measured, weight in spaces if measured.sum() > 1]
    layers = layers or [sparse.csr_array((len(present), len(present)))]
    directed, ones = sum(layers[1:], layers[0]), np.ones(len(present))
    edges = (directed + directed.T) ** SHARPNESS
    degrees = np.stack([layer @ ones + ones @ layer for layer in layers], axis=1) + 1e-12
    degrees *= (edges.sum(axis=1) / degrees.sum(axis=1))[:, None]
    return PatientGraph(edges, degrees)
