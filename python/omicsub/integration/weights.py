"""How much each feature and each omic counts.

Subtypes show in several omics at once, while noise and technical effects mostly stay within one.
So weight goes to what the other omics can predict.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from omicsub.cohort.sparse import Values, sums_of_squares
from omicsub.integration.pca import marchenko_pastur, pad_rows, pca, unit_rows
from omicsub.record.fields import Step

CANDIDATE_AXES = 10
SHARED_AXES = 4
OWN_SHARE = 0.02  # keeps a signal that only one omic carries
LEAST_SIGNAL = 0.01


def weighting_steps(shares: dict[str, float]) -> list[Step]:
    if len(shares) == 1:
        own = "Features were weighted by the root of their R-squared on the omic's {axes} leading principal axes."
        return [Step.of("feature_weights", own, axes=SHARED_AXES)]
    return [
        Step.of(
            "feature_weights",
            "Features were given cross-omic weights: the root of their R-squared, beyond chance, on the {axes} axes of "
            "their omic that the other omics predict best.",
            axes=SHARED_AXES,
        ),
        Step.of(
            "omic_weights",
            "Omics were weighted by their signal above the Marchenko-Pastur edge and, from three omics up, by their "
            "agreement with the others ({weights}).",
            weights=", ".join(f"{name} {share:.2f}" for name, share in shares.items()),
        ),
    ]


@dataclass
class _Summary:
    left: np.ndarray
    eigenvalues: np.ndarray
    feature_ss: np.ndarray
    signal: float

    def points(self, power: float, rank: int = CANDIDATE_AXES) -> np.ndarray:
        return unit_rows(self.left[:, :rank] * self.eigenvalues[:rank] ** (power / 2))


def _summarise(values: Values) -> _Summary:
    left, eigenvalues = pca(values, CANDIDATE_AXES)
    feature_ss = sums_of_squares(values, 0)
    level, edge = marchenko_pastur(feature_ss, len(values))
    excess = (eigenvalues[0] - edge) / (edge - level)
    return _Summary(left, eigenvalues, feature_ss, float(np.clip(2 * (excess - 0.1), LEAST_SIGNAL, 1)))


def _predictability(values: Values, feature_ss: np.ndarray, predictors: np.ndarray) -> np.ndarray:
    """Each feature's R-squared on the predictors' leading axes, less the part that chance gives."""
    centred = predictors - predictors.mean(axis=0)
    axes = np.linalg.svd(centred, full_matrices=False)[0][:, :SHARED_AXES]
    chance = min(axes.shape[1] / (len(values) - 1), 1)
    explained = ((axes.T @ values) ** 2).sum(axis=0) / np.maximum(feature_ss, 1e-30)
    return np.asarray(np.maximum(explained - chance, 0) + chance / 2)


def feature_weights(omics: list[Values], present: np.ndarray) -> tuple[list[np.ndarray], np.ndarray]:
    """A multiplier for each feature, and how far each omic rises above noise, from 0 to 1."""
    summaries = [_summarise(values) for values in omics]
    signal = np.array([summary.signal for summary in summaries], np.float32)
    # Flattening the spectrum lets a weak shared axis win over a strong private one.
    points = [pad_rows(summary.points(0.5), rows) for summary, rows in zip(summaries, present.T, strict=True)]
    weights = []
    for position, (values, summary, rows) in enumerate(zip(omics, summaries, present.T, strict=True)):
        others = [other for other in range(len(omics)) if other != position]
        # How far the other omics can be leant on: they must hold a signal, and cover these patients.
        trust = max((float(signal[other] * present[rows, other].mean()) for other in others), default=0.0)
        own = _predictability(values, summary.feature_ss, summary.points(1, SHARED_AXES))
        share = (1 - min(2 * trust, 1) + OWN_SHARE) * own
        if others:
            rest = np.hstack([points[other][rows] * signal[other] for other in others])
            rest -= rest.mean(axis=0)
            predicted = rest @ (rest.T @ points[position][rows])
            share += min(2 * trust, 1) * _predictability(values, summary.feature_ss, predicted)
        weights.append(np.sqrt(share / share.max()).astype(np.float32))
    return weights, signal


def omic_weights(points: np.ndarray, present: np.ndarray, signal: np.ndarray) -> np.ndarray:
    """Weigh each omic by its signal and by the root of its agreement with the others. The weights sum to 1."""
    count = len(points)
    agreement = np.ones((count, count))
    for first, second in zip(*np.triu_indices(count, 1), strict=True):
        both = present[:, first] & present[:, second]
        agreement[first, second] = agreement[second, first] = _alignment(points[first, both], points[second, both])
    peers = signal * (1 - np.eye(count))
    weights = signal * np.sqrt((agreement * peers).sum(axis=1) / peers.sum(axis=1)) if count > 2 else signal
    return np.asarray(weights / weights.sum(), np.float32)


def _alignment(first: np.ndarray, second: np.ndarray) -> float:
    """The cosine between two omics' patient similarities, leaving out each patient's similarity to itself."""
    floor = 1e-3
    if len(first) < 3:
        return floor
    first, second = (points - points.mean(axis=0, dtype=np.float64) for points in (first, second))

    def product(a: np.ndarray, b: np.ndarray) -> float:
        return float(((a.T @ b) ** 2).sum() - (a**2).sum(axis=1) @ (b**2).sum(axis=1))

    scale = np.sqrt(max(product(first, first) * product(second, second), 1e-30))
    return max(float(product(first, second) / scale), floor)
