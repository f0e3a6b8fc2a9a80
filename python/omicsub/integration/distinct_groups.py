"""Groups that one omic separates beyond doubt, which count whether or not the other omics share them."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.special import betainc

from omicsub.cohort.sparse import Values
from omicsub.integration.pca import unit_rows

STARTS = 32
ROUNDS = 12
CLEAR = 0.9  # the R-squared of a split on the axes; halving a Gaussian gives 0.64
PROMINENT = 0.5  # of the first eigenvalue: clear splits on minor axes are mostly plates or platforms
SMALLEST_GROUP = 0.05
MARKER_CHI_SQUARED = 11  # p = 0.001
MOST_MARKERS = 0.2  # of the features
DIFFUSE = 0.35  # the median R-squared over the mean: 0.45 where every feature is shifted
ALL_OR_NOTHING = 0.6  # the markers' typical R-squared: 0.7 to 0.9 for sex in methylation and expression


@dataclass(frozen=True)
class DistinctGroups:
    contrasts: np.ndarray  # two-way splits by patients, centred and of unit length
    markers: np.ndarray  # each feature's largest R-squared on them


def best_splits(axes: np.ndarray, starts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The two-way splits that centred, orthonormal axes predict best, one from each start, and their R-squared."""
    fitted = axes @ starts
    for _ in range(ROUNDS):
        splits = fitted > 0
        share, loadings = np.clip(splits.mean(axis=0), 1e-9, 1 - 1e-9), axes.T @ splits
        explained = (loadings**2).sum(axis=0) / (len(axes) * share * (1 - share))
        fitted = axes @ loadings - explained * (0.5 - share)  # 0 midway between the two groups
    return splits, explained


def _least_gaussian(axes: np.ndarray) -> np.ndarray:
    """Directions of low kurtosis, as between equal groups, and of high skewness, as between unequal ones."""
    white = axes * np.sqrt(len(axes))
    flat, skewed = unit_rows(np.random.default_rng(0).standard_normal((2, STARTS, axes.shape[1])))
    for _ in range(2 * ROUNDS):
        along = flat @ white.T
        flat = unit_rows(5 * flat - (along * along * along) @ white / len(axes))
        skewed = unit_rows(skewed / 2 + (skewed @ white.T) ** 2 @ white / len(axes))
    return np.vstack([flat, skewed]).T


def distinct_groups(
    values: Values, left: np.ndarray, eigenvalues: np.ndarray, feature_ss: np.ndarray
) -> DistinctGroups | None:
    """The clear splits along the axes `left` that look like subtypes. Patients who are 0 on every axis are ignored."""
    clean = left.any(axis=1)
    patients, rank = int(clean.sum()), left.shape[1]
    if not 0 < rank < patients / 2:
        return None
    axes = np.linalg.qr(left[clean] - left[clean].mean(axis=0, dtype=np.float64))[0]
    splits, explained = best_splits(axes, _least_gaussian(axes))
    # The chance of so good a fit in one Gaussian, for each of the 2^patients possible splits.
    chance = betainc((patients - 1 - rank) / 2, rank / 2, np.clip(1 - explained, 0, 1))
    large = np.abs(splits.mean(axis=0) - 0.5) <= 0.5 - SMALLEST_GROUP
    splits = np.unique((splits ^ splits[0])[:, large & (explained > CLEAR) & (chance <= 0.01 * 0.5**patients)], axis=1)
    contrasts = np.zeros((splits.shape[1], len(values)), np.float32)
    contrasts[:, clean] = unit_rows((splits - splits.mean(axis=0)).T)
    contrasts = contrasts[(contrasts @ left) ** 2 @ eigenvalues[:rank] > PROMINENT * eigenvalues[0]]
    strengths = (contrasts @ values) ** 2 / np.maximum(feature_ss, 1e-30)
    kept = [_like_a_subtype(strength[feature_ss > 0], patients) for strength in strengths]
    return DistinctGroups(contrasts[kept], strengths[kept].max(axis=0)) if any(kept) else None


def _like_a_subtype(strength: np.ndarray, patients: int) -> bool:
    """A batch shifts most features. Sex, or one deletion, is repeated by a block of features and touches no others."""
    markers = strength[strength * patients > MARKER_CHI_SQUARED]
    like_a_batch = len(markers) > MOST_MARKERS * len(strength) or np.median(strength) > DIFFUSE * strength.mean()
    return bool(not like_a_batch and markers @ markers < ALL_OR_NOTHING * markers.sum())
