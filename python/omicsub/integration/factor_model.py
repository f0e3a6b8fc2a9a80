"""An omic's training patients as their principal components plus independent noise (probabilistic PCA).

It holds nothing per patient. It tells whether new patients are on the training scale, and imputes features they lack.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from omicsub.cohort.sparse import Values, sums_of_squares
from omicsub.parallel import blocks

RANK = 32
SAMPLED_PATIENTS = 150  # enough to tell a scale
LARGEST_Z = 4
LEAST_NOISE = 0.3  # of a feature's variance: the components fit their own patients better than they will new ones
FEATURES_PER_AXIS = 4
FEWEST_AXES = 6  # fewer may not span the subtypes


def sample_rows(patients: int) -> slice:
    return slice(None, None, -(-patients // SAMPLED_PATIENTS))


def _inverse(values: np.ndarray) -> np.ndarray:
    return np.divide(1, values, out=np.zeros_like(values), where=values > 0)


def _absolute_z(values: np.ndarray, units: np.ndarray) -> np.ndarray:
    z = np.abs(values * units)
    return np.asarray(np.minimum(z, LARGEST_Z, out=z))


def _log_deviations(absolute_z: np.ndarray, usual: np.ndarray) -> np.ndarray:
    """Missing cells are exactly 0, and don't count."""
    expected = (absolute_z > 0).astype(np.float32) @ usual
    return np.asarray(np.log((absolute_z.sum(axis=1) + 1e-6) / (expected + 1e-6)))


@dataclass(frozen=True)
class OmicSummary:
    """Of the weighted features. Stored in model files."""

    patients: int
    variances: np.ndarray  # of the features
    usual_z: np.ndarray  # each feature's mean absolute z-score
    deviation_sd: float  # of the patients' `log_deviations`
    eigenvalues: np.ndarray  # the variances of the scores

    @classmethod
    def of(cls, weighted: Values, scores: np.ndarray) -> OmicSummary:
        variances = sums_of_squares(weighted, 0) / len(weighted)
        usual, deviation_sd = np.ones_like(variances), 0.0
        if isinstance(weighted, np.ndarray):  # sparse calls have no scale to tell
            z = _absolute_z(weighted[sample_rows(len(weighted))], _inverse(np.sqrt(variances)))
            usual = z.sum(axis=0) / np.maximum(np.count_nonzero(z, axis=0), 1).astype(np.float32)
            deviation_sd = float(_log_deviations(z, usual).std())
        return cls(len(weighted), variances, usual, deviation_sd, sums_of_squares(scores, 0) / len(scores))

    @classmethod
    def assumed(cls, sd: np.ndarray, usual_z: float, rank: int) -> OmicSummary:
        """For a model file of format 1: typical of real omics, with wide margins."""
        decay = 1 / np.arange(1, rank + 1, dtype=np.float32)
        return cls(30, sd**2, np.full_like(sd, usual_z), 0.3, decay / decay.sum() * np.sum(sd**2) / 2)


@dataclass(frozen=True)
class FactorModel:
    summary: OmicSummary
    weights: np.ndarray  # from standardised features to weighted ones
    axes: np.ndarray  # orthonormal, features by components

    @cached_property
    def _units(self) -> np.ndarray:
        """From standardised features to z-scores; 0 for those that the model ignores."""
        return np.asarray(self.weights * _inverse(np.sqrt(self.summary.variances)))

    @cached_property
    def noise(self) -> np.ndarray:
        """Each weighted feature's variance outside the components."""
        explained = np.einsum("fc,fc,c->f", self.axes, self.axes, self.summary.eigenvalues)
        return np.asarray(np.maximum(self.summary.variances - explained, 0))

    def log_deviations(self, standardised: np.ndarray) -> np.ndarray:
        """How far out each patient lies on the features that it has: 0 is usual, and log(2) twice as far."""
        parts = (_absolute_z(standardised[rows], self._units) for rows in blocks(*standardised.shape))
        return np.concatenate([_log_deviations(z, self.summary.usual_z) for z in parts])

    def shifts(self, standardised: np.ndarray) -> tuple[float, float]:
        """How far a cohort's means lie from the training means, in SDs: along the components, and across them.

        Another mix of subtypes moves the means along the components. Another platform moves each feature its own way.
        """
        z = np.clip(standardised * self._units, -LARGEST_Z, LARGEST_Z)
        z = z[:, used := z.any(axis=0)]

        def beyond_chance(part: np.ndarray, features: int) -> float:
            chance = part.var(axis=0, ddof=1).sum() * (1 / len(z) + 1 / self.summary.patients)
            return float(np.sqrt(max(np.sum(part.mean(axis=0) ** 2) - chance, 0) / max(features, 1)))

        if (rank := z.shape[1] // FEATURES_PER_AXIS) < FEWEST_AXES:
            return beyond_chance(z, z.shape[1]), 0.0
        frame = np.linalg.qr(self.axes[used, :rank] / np.sqrt(self.summary.variances[used, None]))[0]
        along = z @ frame
        return beyond_chance(along, len(frame)), beyond_chance(z - along @ frame.T, len(frame) - frame.shape[1])

    def gain(self, found: np.ndarray) -> np.ndarray:
        """Found features by components: takes their weighted values to the expected scores."""
        precisions = _inverse(np.maximum(self.noise, LEAST_NOISE * self.summary.variances))[found, None]
        loadings = self.axes[found] * (roots := np.sqrt(self.summary.eigenvalues, dtype=np.float64))
        information = loadings.T @ (loadings * precisions) + np.eye(len(roots))
        return np.asarray((loadings * precisions) @ np.linalg.inv(information) * roots, np.float32)

    def impute(self, standardised: np.ndarray, found: np.ndarray, gain: np.ndarray) -> None:
        """In place: the features that were not found take their expected values, given the others."""
        back = (self.axes[~found] * _inverse(self.weights[~found])[:, None]).T
        for rows in blocks(*standardised.shape):
            standardised[rows, ~found] = (standardised[rows, found] * self.weights[found]) @ gain @ back

    def explained(self, standardised: np.ndarray, found: np.ndarray) -> np.ndarray:
        """The share of each patient's found features that the components explain."""
        frame = np.linalg.qr(self.axes[found, : max(1, found.sum() // FEATURES_PER_AXIS)])[0]
        parts = (standardised[rows, found] * self.weights[found] for rows in blocks(*standardised.shape))
        return np.concatenate([sums_of_squares(x @ frame, 1) / (sums_of_squares(x, 1) + 1e-12) for x in parts])

    def recovery(self, found: np.ndarray, gain: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
        """With only the found features, scores t become t @ A plus noise. Return A, and the noise's covariance."""
        reading = self.axes * found[:, None]
        if gain is not None:
            reading[found] += gain @ (self.axes[~found].T @ self.axes[~found])
        signal = self.axes.T @ reading
        leak = reading - self.axes @ signal
        return signal, leak.T @ (leak * self.noise[:, None])

    def draw(self, patients: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """Made-up patients' standardised features, and their scores."""
        scores = rng.standard_normal((patients, self.axes.shape[1]), np.float32) * np.sqrt(self.summary.eigenvalues)
        weighted = scores @ self.axes.T + rng.standard_normal((patients, len(self.axes)), np.float32) * self.noise**0.5
        return weighted * _inverse(self.weights), weighted @ self.axes
