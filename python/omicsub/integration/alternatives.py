"""Further partitions of a cohort, each found after the earlier ones are projected out (Cui, Fern and Dy 2007)."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import orth

from omicsub.integration.extension import GraphExtension
from omicsub.integration.partitions import by_size, one_hot
from omicsub.integration.pca import unit_rows
from omicsub.integration.projection import Views, training_views
from omicsub.integration.spectral import graph_steps, spectrum_of
from omicsub.integration.stability import resample, spectral_init

MINOR_DIRECTION = 0.35  # of the centroids' widest spread: such a direction stays, as it may be the next partition's
NOTHING_LEFT = 1e-6  # of an omic's variance


@dataclass(frozen=True)
class Partition:
    labels: np.ndarray  # from 0, largest first
    stability: float
    explained: np.ndarray  # the share of each omic's components that lies between the groups


def _centroids(points: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """About the mean, each times the root of its size: their sum of squares is that between the groups."""
    members = labels[:, None] == np.unique(labels)
    return np.asarray((members / np.sqrt(members.sum(axis=0))).T @ (points - points.mean(axis=0, dtype=np.float64)))


def _explained(views: Views, labels: np.ndarray) -> np.ndarray:
    omics = ((points[has], labels[has]) for points, has in zip(unit_rows(views.scores), views.present.T, strict=True))
    return np.array([(_centroids(x, own) ** 2).sum() / max(x.var(axis=0).sum() * len(x), 1e-30) for x, own in omics])


def _without(views: Views, labels: np.ndarray) -> Views:
    """Each omic less the main directions between the groups' centroids. One that has no others loses its weight."""
    scores = views.scores.copy()
    for points, has in zip(scores, views.present.T, strict=True):
        axes = orth(_centroids(points[has], labels[has]).T, rcond=MINOR_DIRECTION)
        points -= points @ axes @ axes.T
    remains = scores.var(axis=1).sum(axis=1) > NOTHING_LEFT * views.scores.var(axis=1).sum(axis=1)
    return replace(views, scores=scores * remains[:, None, None], weights=views.weights * remains)


def further_partitions(views: Views, labels: np.ndarray, k: int) -> Iterator[Partition]:
    """Partitions into k groups, for as long as anything is left."""
    rest = views
    while (rest := _without(rest, labels)).weights.any():
        # A trace of weight keeps the patients who have only a spent omic in the graph.
        weighted = replace(rest, weights=(rest.weights / rest.weights.sum() + 1e-4).astype(np.float32))
        training = training_views(weighted)
        with graph_steps(len(training.present)):
            found = spectral_init(spectrum_of(training, k), resample(training, k), k)
        labels = found.labels
        if training is not weighted:
            labels = GraphExtension(training.scores, training.present, found.memberships)(weighted).argmax(axis=1)
        labels = one_hot(labels, k)[:, by_size(labels, k)].argmax(axis=1)
        yield Partition(labels, found.stability, _explained(views, labels))
