"""Linear discriminant analysis of the ranks of a few features within one sample."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import log_softmax, ndtr
from scipy.stats import rankdata

LEAST_ODDS = 1.5  # of the likeliest subtype against the runner-up, for a call


def ranks_within(values: np.ndarray) -> np.ndarray:
    """Each row's ranks, from 1; ties share their mean rank, and missing cells stay missing."""
    return np.asarray(rankdata(values, axis=1, nan_policy="omit"), np.float64)


def stretched(ranks: np.ndarray) -> np.ndarray:
    """Ranks among a sample's measured features, spread over the range that all features would span."""
    return np.asarray(ranks * (ranks.shape[1] + 1) / (np.isfinite(ranks).sum(axis=1, keepdims=True) + 1))


class Comparison(NamedTuple):
    """Of samples with the subtypes' centroids."""

    distances: np.ndarray  # samples by subtypes: squared Mahalanobis distances
    remoteness: np.ndarray  # the smallest of them, per measured feature
    correlation: np.ndarray  # the highest with any centroid


@dataclass(frozen=True)
class RankDiscriminant:
    """Stored in model files."""

    centroids: np.ndarray  # subtypes by features: the mean ranks
    covariance: np.ndarray  # within subtypes, shrunk
    prior: np.ndarray
    # These three come from cross-validation.
    sharpness: float = 1.0  # multiplies the log-likelihoods
    usual_remoteness: float = 1.0
    least_correlation: float = 0.0

    @property
    def mean(self) -> np.ndarray:
        return np.asarray(self.prior @ self.centroids)

    @property
    def sd(self) -> np.ndarray:
        return np.asarray(np.sqrt(np.diag(self.covariance) + self.prior @ (self.centroids - self.mean) ** 2))

    def completed(self, ranks: np.ndarray) -> np.ndarray:
        """Raise each rank by the number of unmeasured features that would be expected below it."""
        ranks, spread, mean, sd = ranks.copy(), stretched(ranks), self.mean, self.sd
        for row in np.flatnonzero(np.isnan(ranks).any(axis=1)):
            lacking = np.isnan(ranks[row])
            ranks[row] += ndtr((spread[row, :, None] - mean[lacking]) / sd[lacking]).sum(axis=1)
        return ranks

    def compare(self, ranks: np.ndarray) -> Comparison:
        """For `completed` ranks. Leaving a missing feature out of the covariance marginalises over it."""
        distances, correlations = np.empty((2, len(ranks), len(self.prior)))
        patterns, which = np.unique(np.isfinite(ranks), axis=0, return_inverse=True)
        for position, measured in enumerate(patterns):
            own, centroids = ranks[rows := which.ravel() == position][:, measured], self.centroids[:, measured]
            precision = np.linalg.inv(self.covariance[np.ix_(measured, measured)])
            distances[rows] = cdist(own, centroids, "mahalanobis", VI=precision) ** 2
            correlations[rows] = 1 - cdist(own, centroids, "correlation")
        remoteness = distances.min(axis=1) / np.isfinite(ranks).sum(axis=1)
        return Comparison(distances, remoteness, np.nan_to_num(correlations).max(axis=1))

    def log_probabilities(self, found: Comparison) -> np.ndarray:
        """The ranks count for less in a sample that is further from every centroid than is usual."""
        weight = self.sharpness / np.maximum(found.remoteness / self.usual_remoteness, 1)
        return np.asarray(log_softmax(np.log(self.prior) - weight[:, None] * found.distances / 2, axis=1))


def is_unsure(probabilities: np.ndarray, nearest: np.ndarray) -> np.ndarray:
    own = nearest[:, None] == np.arange(probabilities.shape[1])
    return np.asarray(probabilities[own] < LEAST_ODDS * np.where(own, 0, probabilities).max(axis=1))
