"""How much each feature and each omic counts.

Subtypes show in several omics at once, while noise and technical effects mostly stay within one.
So weight goes to what the other omics can predict, and to groups that one omic separates beyond doubt.
"""

from __future__ import annotations

from itertools import permutations

import numpy as np

from omicsub.cohort.sparse import Values
from omicsub.integration.graph import nearest
from omicsub.integration.pca import pad_rows, unit_rows
from omicsub.integration.screening import Screen
from omicsub.record.fields import Step

CANDIDATE_AXES = 10
SHARED_AXES = 4
OWN_SHARE = 0.02  # so that no feature is lost to the others' blindness
SEEN_ELSEWHERE = 0.2  # the R-squared of a split on another omic's axes, beyond chance
SOLE_CARRIER_GAIN = 4
# What an omic of expression has at the least, and one of events needs for its full weight.
USUAL_SIGNAL_SHARE = 0.1
USUAL_NEIGHBOUR_DISTANCE = 0.33  # 1 - cosine
COMPARED_PATIENTS = 500


def weighting_steps(names: list[str], shares: np.ndarray, screens: list[Screen], present: np.ndarray) -> list[Step]:
    own = "Features were weighted by the root of their R-squared on the omic's {axes} leading principal axes."
    shared = (
        "Features were given cross-omic weights: the root of their R-squared, beyond chance, on the {axes} axes of "
        "their omic that the other omics predict best."
    )
    steps = [Step.of("feature_weights", shared if len(names) > 1 else own, axes=SHARED_AXES)]
    if with_groups := [name for name, screen in zip(names, screens, strict=True) if screen.groups]:
        added = "In {omics}, where principal axes split the patients clearly, the R-squared on those groups was added."
        steps.append(Step.of("distinct_groups", added, omics=" and ".join(with_groups)))
    if len(names) > 1:
        rule = (
            "Omics were weighted by their signal above the Marchenko-Pastur edge and, from three omics up, by their "
            "agreement with the others; mutations and copy number counted less where few events made up the profiles"
        )
        if sole_carriers(screens, present).any():
            rule += ", and an omic whose clear groups no other omic showed counted {gain} times"
        weights = ", ".join(f"{name} {share:.2f}" for name, share in zip(names, shares, strict=True))
        steps.append(Step.of("omic_weights", rule + " ({weights}).", weights=weights, gain=SOLE_CARRIER_GAIN))
    return steps


def _predictability(values: Values, feature_ss: np.ndarray, predictors: np.ndarray) -> np.ndarray:
    """Each feature's R-squared on the predictors' leading axes, less the part that chance gives."""
    centred = predictors - predictors.mean(axis=0)
    axes = np.linalg.svd(centred, full_matrices=False)[0][:, :SHARED_AXES]
    chance = min(axes.shape[1] / (len(values) - 1), 1)
    explained = ((axes.T @ values) ** 2).sum(axis=0) / np.maximum(feature_ss, 1e-30)
    return np.asarray(np.maximum(explained - chance, 0) + chance / 2)


def feature_weights(values: Values, position: int, screens: list[Screen], present: np.ndarray) -> np.ndarray:
    """A multiplier for each feature of the omic at `position`; 0 only for those that were set aside."""
    screen, rows = screens[position], present[:, position]
    others = [other for other in range(len(screens)) if other != position]
    # How far the other omics can be leant on: they must hold a signal, and cover these patients.
    trust = min(2 * max((screens[other].signal * present[rows, other].mean() for other in others), default=0), 1)
    own = _predictability(values, screen.feature_ss, screen.points(1, SHARED_AXES))
    share = (1 - trust + OWN_SHARE) * own + (screen.groups.markers if screen.groups else 0)
    if others:
        # Flattening the spectrum lets a weak shared axis win over a strong private one.
        points = [pad_rows(s.points(0.5, CANDIDATE_AXES), has)[rows] for s, has in zip(screens, present.T, strict=True)]
        rest = np.hstack([points[other] * screens[other].signal for other in others])
        rest -= rest.mean(axis=0)
        share += trust * _predictability(values, screen.feature_ss, rest @ (rest.T @ points[position]))
    share[screen.feature_ss == 0] = 0
    return np.asarray(np.sqrt(share / share.max()), np.float32)


def omic_weights(points: np.ndarray, present: np.ndarray, screens: list[Screen]) -> np.ndarray:
    """Weigh each omic by what it can support, and by the root of its agreement with the others. They sum to 1."""
    signal = np.array([screen.signal for screen in screens])
    agreement = _agreement(points, present, signal) if len(points) > 2 else np.ones(len(points))
    weights = signal * np.sqrt(agreement)
    weights[sole_carriers(screens, present)] = SOLE_CARRIER_GAIN * np.sqrt(agreement.max())
    for position, screen in enumerate(screens):
        if screen.of_events:
            weights[position] *= _support(points[position, present[:, position]], screen)
    return np.asarray(weights / weights.sum(), np.float32)


def sole_carriers(screens: list[Screen], present: np.ndarray) -> np.ndarray:
    """The omics that have distinct groups, unless some such groups show in a second omic: those come first."""
    for first, second in permutations(range(len(screens)), 2):
        both, axes = present[:, first] & present[:, second], screens[second].left
        if (groups := screens[first].groups) and both.sum() > 2 * axes.shape[1]:
            splits, axes = groups.contrasts.T[both[present[:, first]]], axes[both[present[:, second]]]
            frame = np.linalg.qr(axes - axes.mean(axis=0))[0]
            explained = ((unit_rows((splits - splits.mean(axis=0)).T) @ frame) ** 2).sum(axis=1)
            if explained.max() - axes.shape[1] / both.sum() > SEEN_ELSEWHERE:
                return np.zeros(len(screens), bool)
    return np.array([screen.groups is not None and len(screens) > 1 for screen in screens])


def _support(points: np.ndarray, screen: Screen) -> float:
    """Patients who share one event, or have none, look identical. Such cliques would outweigh any real subtype."""
    sample = unit_rows(points[np.random.default_rng(0).permutation(len(points))[:COMPARED_PATIENTS]])
    distance = nearest(sample, sample, 1, skip_self=True)[1].mean() / 2
    share = np.clip(screen.signal_share / USUAL_SIGNAL_SHARE, 0.01, 1)
    return float(np.clip(distance / USUAL_NEIGHBOUR_DISTANCE, 0.1, 1) * np.sqrt(share))


def _agreement(points: np.ndarray, present: np.ndarray, signal: np.ndarray) -> np.ndarray:
    """Each omic's mean alignment with the others that hold a signal."""
    count = len(points)
    alignment = np.ones((count, count))
    for first, second in zip(*np.triu_indices(count, 1), strict=True):
        both = present[:, first] & present[:, second]
        alignment[first, second] = alignment[second, first] = _alignment(points[first, both], points[second, both])
    peers = signal * (1 - np.eye(count))
    return np.asarray((alignment * peers).sum(axis=1) / peers.sum(axis=1))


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
