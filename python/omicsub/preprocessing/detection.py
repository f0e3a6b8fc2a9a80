"""What is left of sequencing depth in log counts: shallow samples have more zeros, which no size factor undoes."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from omicsub.parallel import blocks
from omicsub.preprocessing.covariates import fit_slopes, subtract_effects
from omicsub.preprocessing.transforms import Transform

FEWEST_FEATURES = 50  # with zeros; among fewer, the detection rate would be those features' own biology


@dataclass(frozen=True)
class DetectionEffect:
    """A regression of the features that have zeros on each sample's detection rate. Stored in model files."""

    rates: np.ndarray  # the share of the training samples in which each feature was above 0
    knots: np.ndarray  # of the piecewise linear fit, which is flat beyond them
    slopes: np.ndarray

    def of_features(self, keep: np.ndarray) -> DetectionEffect:
        return DetectionEffect(self.rates[keep], self.knots, self.slopes[:, keep])

    def remove(self, log_counts: np.ndarray, transform: Transform) -> None:
        """In place."""
        subtract_effects(log_counts, _basis(_excess(log_counts, transform, self.rates), self.knots), self.slopes)


def _excess(log_counts: np.ndarray, transform: Transform, rates: np.ndarray) -> np.ndarray:
    """Each sample's detection rate less the usual one, over those of the features with zeros that it has."""

    def of_rows(block: np.ndarray) -> np.ndarray:
        counted = ~np.isnan(block) & (rates > 0) & (rates < 1)
        return np.asarray(
            ((transform.detected(block) - rates) * counted).sum(axis=1) / np.maximum(counted.sum(axis=1), 1)
        )

    return np.concatenate([of_rows(log_counts[rows]) for rows in blocks(*log_counts.shape)])


def _basis(excess: np.ndarray, knots: np.ndarray) -> np.ndarray:
    return np.clip((excess[:, None] - knots[:-1]) / np.maximum(np.diff(knots), 1e-6), 0, 1).astype(np.float32)


def fit_detection(log_counts: np.ndarray, transform: Transform, batches: np.ndarray) -> DetectionEffect | None:
    parts = [log_counts[rows] for rows in blocks(*log_counts.shape)]
    detected = sum(transform.detected(part).sum(axis=0) for part in parts)
    rates = np.asarray(detected / np.maximum(sum((~np.isnan(part)).sum(axis=0) for part in parts), 1), np.float32)
    if np.count_nonzero((rates > 0) & (rates < 1)) < FEWEST_FEATURES:
        return None
    excess = _excess(log_counts, transform, rates)
    knots = np.quantile(excess, [0, 0.5, 1])
    return DetectionEffect(rates, knots, fit_slopes(log_counts, _basis(excess, knots), batches) * (rates < 1))
