"""How a second cohort lies along each subtype's axis: what a correlation with its centroid can't tell.

Any cohort with the first one's co-expression has groups that correlate with its centroids. One that has the subtypes
also spreads as far along their axes, and not as one Gaussian does.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd

from omicsub.integration.graph import nearest
from omicsub.integration.partitions import one_hot
from omicsub.integration.pca import basis, pca, unit_rows
from omicsub.parallel import blocks
from omicsub.validation.reproducibility import NULL_QUANTILE, unit_deviations

FOLDS = 5
RANK = 20  # of the covariance within subtypes
RIDGE = 10  # components with less variance than this many features hardly turn a discriminant
REFERENCE_COMPONENTS = 5
SUBTYPES_IN_REFERENCE = 0.1  # so that there is one where only the subtypes make features covary
TINY = 1e-6


@dataclass(frozen=True)
class SubtypeAxes:
    discriminants: np.ndarray  # subtypes by features: regularised Fisher's, of unit length
    frame: np.ndarray  # orthonormal columns: one per centroid, then the leading components within subtypes

    @classmethod
    def of(cls, profiles: np.ndarray, members: np.ndarray) -> SubtypeAxes:
        centroids = members.T @ profiles / np.maximum(members.sum(axis=0), 1)[:, None]
        left, eigenvalues = pca(within := profiles - members @ centroids, RANK)
        components, variances = basis(within, left, eigenvalues), eigenvalues / len(within)
        discriminants = centroids - (centroids @ components * (variances / (variances + RIDGE))) @ components.T
        spanned = np.hstack([centroids.T, components[:, :REFERENCE_COMPONENTS]])
        return cls(unit_rows(discriminants), np.linalg.qr(spanned[:, : len(spanned) // 2])[0])

    def variances(self, profiles: np.ndarray) -> np.ndarray:
        """Along each discriminant, and last along the components, less the noise that lies in every direction."""
        framed = np.square(profiles @ self.frame).mean(axis=0)
        noise = (np.square(profiles).sum(axis=1).mean() - framed.sum()) / (len(self.frame) - len(framed))
        within = framed[len(self.discriminants) :]
        along = np.square(profiles @ self.discriminants.T).mean(axis=0)
        return np.append(along - noise, (within - noise).sum() / max(len(within), 1))


def _relative_sds(axes: list[SubtypeAxes], profiles: np.ndarray, folds: np.ndarray) -> np.ndarray:
    """A noisier platform weakens all co-expression alike, so it leaves these as they are."""
    used, sizes = np.unique(folds, return_counts=True)
    mean = np.maximum(np.average([axes[fold].variances(profiles[folds == fold]) for fold in used], 0, sizes), 0)
    return np.asarray(np.sqrt(mean[:-1] / (mean[-1] + SUBTYPES_IN_REFERENCE * mean[:-1].mean() + TINY)))


def _separations(scores: np.ndarray) -> np.ndarray:
    """From draws by patients by centred scores, on the k centroids and then the k discriminants, to draws by k."""
    closeness, along = np.split(scores, 2, axis=2)
    members = one_hot(closeness.argmax(axis=2), along.shape[2])
    members = members - members.mean(axis=1, keepdims=True)
    return np.asarray((unit_rows(members.swapaxes(1, 2)) * unit_rows(along.swapaxes(1, 2))).sum(axis=2))


def _against_one_gaussian(scores: np.ndarray, draws: int, seed: int) -> dict[str, np.ndarray | float]:
    """A rotation test: a Gaussian's draws are as likely after any rotation that keeps their mean and covariance."""
    rng, scores = np.random.default_rng(seed), scores - scores.mean(axis=0)
    _, lengths, directions = np.linalg.svd(scores, full_matrices=False)
    root = (lengths[:, None] * directions)[: len(scores) - 1]
    parts = [_separations(scores[None])]
    for part in blocks(draws, scores.size):
        gaussian = rng.standard_normal((part.stop - part.start, len(scores), len(root)), np.float32)
        frames, triangles = np.linalg.qr(gaussian - gaussian.mean(axis=1, keepdims=True))
        signs = np.sign(np.diagonal(triangles, axis1=1, axis2=2))  # without which the rotations are not uniform
        parts.append(_separations(frames * signs[:, None] @ root))
    separations = np.concatenate(parts).astype(float)
    overall = ((separations - separations.mean(axis=0)) / (separations.std(axis=0) + TINY)).sum(axis=1)
    return {
        "separation": separations[0],
        "null_separation": np.quantile(separations[1:], NULL_QUANTILE, axis=0),
        "p_separation": (separations >= separations[0] - TINY).mean(axis=0),
        "p_one_gaussian": float((overall >= overall[0] - TINY).mean()),
    }


def spread_and_separation(
    first: np.ndarray, members: np.ndarray, centroids: np.ndarray, new: np.ndarray, draws: int, seed: int
) -> pd.DataFrame:
    """One row per subtype. Both cohorts have the same z-scored features; `members` is the first one's, one-hot."""
    folds = np.argsort(np.argsort(members.argmax(axis=1), kind="stable")) % FOLDS
    axes = [SubtypeAxes.of(first[folds != fold], members[folds != fold]) for fold in np.unique(folds)]
    # Axes fit their own patients too well, so each is measured on those of the other folds. A new patient takes the
    # fold of the most similar one, who may be the same person on another platform.
    new_folds = folds[nearest(unit_rows(new), unit_rows(first), 1)[0][:, 0]]
    expected, found = _relative_sds(axes, first, folds), _relative_sds(axes, new, new_folds)
    discriminants = np.mean([own.discriminants for own in axes], axis=0)
    scores = new @ np.vstack([unit_deviations(centroids), discriminants]).T
    spread = found.astype(float) / np.where(expected > 0, expected, np.nan)
    return pd.DataFrame({"relative_spread": spread, **_against_one_gaussian(scores, draws, seed)})
