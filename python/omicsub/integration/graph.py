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


def nearest(
    queries: np.ndarray, points: np.ndarray, count: int, skip_self: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    """The `count` nearest `points` to each query, nearest first, and their squared distances."""
    count = min(count, len(points) - skip_self)
    neighbours, distances = np.empty((len(queries), count), np.intp), np.empty((len(queries), count), np.float32)
    half_norms = sums_of_squares(points, 1) / 2

    def search(rows: slice) -> None:
        remoteness = half_norms - queries[rows] @ points.T
        if skip_self:
            np.fill_diagonal(remoteness[:, rows], np.inf)
        chosen = np.argpartition(remoteness, count - 1, axis=1)[:, :count]
        values = np.take_along_axis(remoteness, chosen, axis=1)
        order = np.argsort(values, axis=1, kind="stable")
        neighbours[rows] = np.take_along_axis(chosen, order, axis=1)
        distances[rows] = 2 * np.take_along_axis(values, order, axis=1)

    in_parallel(search, blocks(len(queries), len(points)))
    return neighbours, np.maximum(distances + sums_of_squares(queries, 1)[:, None], 0)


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
    neighbours, distances = nearest(queries, points, min(NEIGHBOURS, max(2, len(points) // 3)) + 1, skip_self)
    closeness = (distances[:, -1:] - distances + 1e-6) ** 2
    return neighbours, closeness / closeness.sum(axis=1, keepdims=True)


def _neighbour_graph(points: np.ndarray, rows: np.ndarray, size: int) -> sparse.csr_array:
    neighbours, closeness = weighted_neighbours(points, points, skip_self=True)
    sources = np.repeat(rows, neighbours.shape[1])
    targets, closeness = rows[neighbours].ravel(), closeness.ravel()
    # Dividing by the degrees keeps hubs, the most typical patients, from tying the subtypes together.
    degrees = 1 + np.bincount(targets, closeness, size)
    scaled = closeness / np.sqrt(degrees[sources] * degrees[targets])
    directed = sparse.csr_array((scaled, (sources, targets)), shape=(size, size))
    return directed + directed.T


def joint_points(scores: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """All omics side by side, each by its weight, at unit length."""
    return unit_rows(np.hstack(list(unit_rows(scores) * np.sqrt(weights)[:, None, None])))


def fuse(scores: np.ndarray, present: np.ndarray, weights: np.ndarray) -> PatientGraph:
    spaces = list(zip(unit_rows(scores), present.T, weights, strict=True))
    # Subtypes that no single omic separates show side by side. Patients who lack an omic would group by the lack.
    complete = present[:, weights > NEGLIGIBLE_WEIGHT].all(axis=1)
    if (weights > NEGLIGIBLE_WEIGHT).sum() > 1 and complete.sum() > FEWEST_JOINT_PATIENTS:
        spaces.append((joint_points(scores, weights), complete, JOINT_WEIGHT))
    layers = [sparse.csr_array((len(present), len(present)))]
    for points, measured, weight in spaces:
        if len(rows := np.flatnonzero(measured)) > 1:
            layers.append(_neighbour_graph(points[rows], rows, len(present)) * weight)
    edges = sum(layers[1:], layers[0]).astype(np.float64) ** SHARPNESS
    degrees = np.stack([layer.sum(axis=1) for layer in layers], axis=1) + 1e-12
    degrees *= (edges.sum(axis=1) / degrees.sum(axis=1))[:, None]
    return PatientGraph(edges, degrees)
