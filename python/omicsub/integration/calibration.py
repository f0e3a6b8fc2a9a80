"""Lowering confidence where information is absent: in omics that a patient lacks, and in profiles that are noise."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax

from omicsub.cohort.sparse import sums_of_squares
from omicsub.integration.partitions import one_hot
from omicsub.integration.projection import Projection, Views
from omicsub.record.fields import Step

RIDGE = 0.5  # of a component's mean square
COVERAGE_POWER = 3  # a subtype that rests on few omics says little about what those omics can predict
COVARIANCE_SHRINKAGE = 0.1
FEWEST_FOR_OFFSETS = 10  # patients who lack the same omics
COUNT_SHARPNESS = 10  # makes a softmax count patients as the argmax does
OFFSET_PENALTY = 1.0  # patients per unit of log-odds
FULL_INFORMATION = 0.7  # of the way from chance to the usual capture, on the log scale
LEAST_CONTRAST = 0.02  # keeps full confidence where the components hold every profile, real or not
EXCESS_POWER = 3  # twice the largest usual sum of squares leaves an eighth of the information
LEAST_INFORMATION = 0.01  # keeps the subtypes' order
MISSING_OMICS = Step.of(
    "missing_omics",
    "For a patient who lacked omics, that share of the omic weight went to a linear discriminant analysis of "
    "leave-one-out ridge predictions (penalty {ridge}) from the other omics, and the log-odds of at least {patients} "
    "patients who lacked the same omics were shifted towards the subtype sizes which it expected.",
    ridge=RIDGE,
    patients=FEWEST_FOR_OFFSETS,
)
FLATTENING = Step.of(
    "calibration",
    "Probabilities were flattened where the principal components explained a profile little better than chance, or "
    "where it lay further from the mean than 99% of the training profiles.",
)


def calibration_steps(views: Views) -> list[Step]:
    return [FLATTENING] if views.present.all() else [MISSING_OMICS, FLATTENING]


@dataclass(frozen=True)
class Calibration:
    """Stored in model files."""

    coefficients: np.ndarray  # omics by components and intercept by subtypes
    means: np.ndarray  # of each subtype's predictions, with the omics side by side
    covariance: np.ndarray
    prior: np.ndarray
    patterns: np.ndarray  # the sets of omics that have offsets
    offsets: np.ndarray
    chance_capture: np.ndarray
    largest_ss: np.ndarray  # for each omic, the sum of squares that few training profiles exceed
    influence: float = 1.0  # under 1 where the discriminant analysis would otherwise empty a subtype

    def __call__(self, probabilities: np.ndarray, views: Views, projection: Projection) -> np.ndarray:
        mixed = self.mix(probabilities, views)
        for pattern, offsets in zip(self.patterns, self.offsets, strict=True):
            rows = (views.present == pattern).all(axis=1)
            mixed[rows] = softmax(_log(mixed[rows]) + self.influence * offsets, axis=1)
        # A lack of omics can change the subtype, but never raises the confidence.
        uniform = 1 / mixed.shape[1]
        ceiling = (probabilities.max(axis=1) - uniform) / np.maximum(mixed.max(axis=1) - uniform, 1e-9)
        kept = np.clip(np.minimum(ceiling, 1) * self._information(views, projection), LEAST_INFORMATION, 1)[:, None]
        return np.asarray(kept * mixed + (1 - kept) * uniform)

    def mix(self, probabilities: np.ndarray, views: Views) -> np.ndarray:
        absent = self.influence * (~views.present @ views.weights)[:, None]
        return np.asarray((1 - absent) * probabilities + absent * self.posterior(views))

    def posterior(self, views: Views) -> np.ndarray:
        """Linear discriminant analysis. Leaving out an omic's rows and columns marginalises over it exactly."""
        predictions = np.hstack(list(_with_intercept(views) @ self.coefficients))
        logits = np.tile(_log(self.prior), (len(predictions), 1))
        for pattern, rows in _incomplete(views.present):
            seen = np.repeat(pattern, len(self.prior))
            means = self.means[:, seen]
            axes = np.linalg.solve(self.covariance[np.ix_(seen, seen)], means.T)
            logits[rows] += predictions[np.ix_(rows, seen)] @ axes - np.diag(means @ axes) / 2
        return np.asarray(softmax(logits, axis=1))

    def _information(self, views: Views, projection: Projection) -> np.ndarray:
        """From 0 where the components capture a profile as they would shuffled features, to 1.

        Values under the wrong features' names can follow the components, but lie far from the features' means.
        """
        contrast = np.maximum(np.log(projection.usual_capture / self.chance_capture), 0)
        found = np.minimum(_log(projection.captures(views) / self.chance_capture), contrast) * (contrast > 0)
        shares = views.present * views.weights / (views.present @ views.weights)[:, None]
        usual = shares @ contrast
        ratio = ((shares * found).sum(axis=1) + LEAST_CONTRAST) / (FULL_INFORMATION * usual + LEAST_CONTRAST)
        excess = np.zeros(shares.shape)
        for position, (values, largest) in enumerate(zip(views.features, self.largest_ss, strict=True)):
            excess[views.present[:, position], position] = np.maximum(_log(sums_of_squares(values, 1) / largest), 0)
        return np.asarray(np.minimum(ratio, 1) * np.exp(-EXCESS_POWER * (shares * excess).sum(axis=1)))


def calibrate(probabilities: np.ndarray, views: Views, projection: Projection) -> Calibration:
    """Learn from a model's probabilities for its training patients."""
    k = probabilities.shape[1]
    members = one_hot(probabilities.argmax(axis=1), k)
    weights = (views.present @ views.weights).astype(np.float64) ** COVERAGE_POWER
    measured = views.present.T * weights
    fits = [_ridge(points, own, members) for points, own in zip(_with_intercept(views), measured, strict=True)]
    coefficients, held_out = map(np.stack, zip(*fits, strict=True))
    calibration = Calibration(
        coefficients,
        *_moments(held_out, measured, members),
        prior=weights @ members / weights.sum(),
        patterns=views.present[:0],
        offsets=np.empty((0, k)),
        chance_capture=_chance_capture(views, projection),
        largest_ss=np.array([np.quantile(sums_of_squares(x, 1), 0.99, method="higher") for x in views.features]),
    )
    # From weak evidence the likeliest subtype wins too often, which would tie the subtypes to what was measured.
    mixed, posterior = calibration.mix(probabilities, views), calibration.posterior(views)
    if groups := [(pattern, rows) for pattern, rows in _incomplete(views.present) if rows.sum() >= FEWEST_FOR_OFFSETS]:
        offsets = [_offsets(_log(mixed[rows]), posterior[rows].sum(axis=0)) for _, rows in groups]
        calibration = replace(calibration, patterns=np.stack([p for p, _ in groups]), offsets=np.stack(offsets))
    for influence in (1.0, 0.5, 0.25, 0.0):
        calibration = replace(calibration, influence=influence)
        if len(set(calibration(probabilities, views, projection).argmax(axis=1))) == k:
            break
    return calibration


def _log(values: np.ndarray) -> np.ndarray:
    return np.asarray(np.log(np.maximum(values, 1e-9)))


def _with_intercept(views: Views) -> np.ndarray:
    return np.pad(views.points.astype(np.float64), ((0, 0), (0, 0), (0, 1)), constant_values=1)


def _incomplete(present: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Each incomplete set of omics, and who has it."""
    for pattern in np.unique(present[~present.all(axis=1)], axis=0):
        yield pattern, (present == pattern).all(axis=1)


def _ridge(points: np.ndarray, weights: np.ndarray, members: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The coefficients, and each patient's prediction had it been left out."""
    penalty = np.diag([*[RIDGE * weights.sum()] * (points.shape[1] - 1), 1e-6 * weights.sum()])
    solved = np.linalg.solve((points.T * weights) @ points + penalty, points.T * weights)
    coefficients, leverage = solved @ members, (points * solved.T).sum(axis=1, keepdims=True)
    return coefficients, (points @ coefficients - leverage * members) / (1 - leverage)


def _moments(predictions: np.ndarray, weights: np.ndarray, members: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each subtype's mean and their shared covariance. A subtype that never has an omic takes the cohort's mean."""
    means, residuals = [], []
    for values, own in zip(predictions, weights / weights.sum(axis=1, keepdims=True), strict=True):
        shares = (members.T + 1e-9) * own
        means.append(shares @ values / shares.sum(axis=1, keepdims=True))
        residuals.append((values - members @ means[-1]) * np.sqrt(own)[:, None])
    covariance = np.hstack(residuals).T @ np.hstack(residuals)
    return np.hstack(means), covariance + np.diag(COVARIANCE_SHRINKAGE * np.diag(covariance) + 1e-4)


def _offsets(logits: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """What to add to the logits so that each subtype wins about as often as expected."""

    def cost(offsets: np.ndarray) -> tuple[float, np.ndarray]:
        sharp = COUNT_SHARPNESS * (logits + offsets)
        value = logsumexp(sharp, axis=1).sum() / COUNT_SHARPNESS + (OFFSET_PENALTY * offsets / 2 - expected) @ offsets
        return value, softmax(sharp, axis=1).sum(axis=0) - expected + OFFSET_PENALTY * offsets

    return np.asarray(minimize(cost, np.zeros(len(expected)), jac=True, method="L-BFGS-B").x)


def _chance_capture(views: Views, projection: Projection) -> np.ndarray:
    """The capture of a profile whose features are independent."""
    variances = (sums_of_squares(values, 0) for values in views.features)
    pairs = zip(variances, projection.bases, strict=True)
    return np.sqrt([variance @ sums_of_squares(axes, 1) / variance.sum() for variance, axes in pairs])
