"""Nearest-neighbour graphs of patients."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from omicsub.data.blocks import blocks
from omicsub.models.rowspace import unit_rows

NEIGHBOURS = 40
SHARPNESS = 1.5
MIX = 0.3


def nearest(
    queries: np.ndarray, points: np.ndarray, count: int, skip_self: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    """The `count` nearest `points` to each query, nearest first, and their squared distances."""
    count = min(count, len(points) - skip_self)
    neighbours, distances = np.empty((len(queries), count), np.intp), np.empty((len(queries), count), np.float32)
    half_norms = np.einsum("ij,ij->i", points, points) / 2
    for rows in blocks(len(queries), len(points)):
        remoteness = half_norms - queries[rows] @ points.T
        if skip_self:
            np.fill_diagonal(remoteness[:, rows], np.inf)
        chosen = np.argpartition(remoteness, count - 1, axis=1)[:, :count]
        values = np.take_along_axis(remoteness, chosen, axis=1)
        order = np.argsort(values, axis=1, kind="stable")
        neighbours[rows] = np.take_along_axis(chosen, order, axis=1)
        distances[rows] = 2 * np.take_along_axis(values, order, axis=1)
    return neighbours, np.maximum(distances + np.einsum("ij,ij->i", queries, queries)[:, None], 0)


@dataclass
class FusedGraph:
    """The omics' neighbour graphs, added up by weight."""

    edges: sparse.csr_array
    # Patients by omics: the part of each degree that each omic gave. It tells who was measured, not who is alike.
    degrees: np.ndarray


def _neighbour_graph(points: np.ndarray, rows: np.ndarray, size: int) -> sparse.csr_array:
    """Each patient shares a weight of 1 among its neighbours, by how much nearer they are than the next one."""
    neighbours, distances = nearest(points, points, min(NEIGHBOURS, max(2, len(points) // 3)) + 1, skip_self=True)
    closeness = (distances[:, -1:] - distances + 1e-6) ** LOC
    closeness /= closeness.sum(axis=1, keepdims=True)
    sources = np.repeat(rows, neighbours.shape[1])
    return sparse.csr_array((closeness.ravel(), (sources, rows[neighbours].ravel())), shape=(size, size))

LOC=2
def fuse(scores: np.ndarray, present: np.ndarray, weights: np.ndarray) -> FusedGraph:
    size = len(present)
    points = unit_rows(scores)
    layers = []
    for omic, measured, weight in zip(points, present.T, weights, strict=True):
        rows = np.flatnonzero(measured)
        if len(rows) > 1:
            directed = _neighbour_graph(omic[rows], rows, size)
            layers.append((directed + directed.T) * (weight / 2))
    rows=np.flatnonzero(present.all(axis=1))
    if MIX and len(points)>1 and len(rows)>10:
        joint = unit_rows(np.hstack(list(points * np.sqrt(weights)[:, None, None])))
        directed = _neighbour_graph(joint[rows], rows, size)
        layers.append((directed + directed.T) * (MIX / (1-MIX) / 2))
    edges = sum(layers[1:], layers[0]).astype(np.float64) ** SHARPNESS
    degrees = np.stack([layer.sum(axis=1) for layer in layers], axis=1) + 1e-12
    degrees *= (edges.sum(axis=1) / degrees.sum(axis=1))[:, None]
    return FusedGraph(edges, degrees)
