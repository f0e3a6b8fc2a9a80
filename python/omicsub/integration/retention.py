"""How well the training patients would keep their subtypes with fewer features, from the subtypes' moments alone."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import block_diag

from omicsub.integration.partitions import one_hot
from omicsub.integration.pca import pad_rows

DRAWS = 2000
LEAST_INFORMATION = 0.01  # keeps the subtypes' order
SHRINKAGE = 0.5  # of the covariance towards its diagonal

Recoveries = Mapping[int, tuple[np.ndarray, np.ndarray]]  # `FactorModel.recovery`, by the position of the omic


@dataclass(frozen=True)
class Retention:
    share: float  # who keep their subtype
    kappa: float  # Cohen's: 0 by chance
    kappa_if_complete: float  # had these omics all of their features
    information: float  # `share`, from 0 at chance to 1 at what the complete omics would give


@dataclass(frozen=True)
class SubtypeMoments:
    """Of the omics' scores side by side. Stored in model files."""

    shares: np.ndarray
    means: np.ndarray
    covariance: np.ndarray  # within subtypes
    omics: np.ndarray  # the position of each column's omic

    @classmethod
    def of(cls, scores: list[np.ndarray], present: np.ndarray, labels: np.ndarray, k: int) -> SubtypeMoments:
        members, means, residuals = one_hot(labels, k), [], []
        for own, rows in zip(scores, present.T, strict=True):
            means.append(members[rows].T @ own / np.maximum(members[rows].sum(axis=0), 1)[:, None])
            residuals.append(pad_rows(own - means[-1][labels[rows]], rows) / np.sqrt(len(own), dtype=np.float32))
        omics = np.repeat(np.arange(len(scores)), [own.shape[1] for own in scores])
        return cls(members.mean(axis=0), np.hstack(means), np.hstack(residuals).T @ np.hstack(residuals), omics)

    @cached_property
    def _shrunk(self) -> np.ndarray:
        variances = np.diag(self.covariance).astype(np.float64)
        floor = 1e-3 * (variances + self.shares @ self.means**2) + 1e-12
        return np.asarray((1 - SHRINKAGE) * self.covariance + np.diag(SHRINKAGE * variances + floor))

    def _classify(self, scores: np.ndarray, means: np.ndarray, covariance: np.ndarray) -> np.ndarray:
        """Linear discriminant analysis."""
        axes = np.linalg.solve(covariance + 1e-9 * np.trace(covariance) * np.eye(len(covariance)), means.T)
        return np.asarray(np.argmax(scores @ axes - np.diag(means @ axes) / 2 + np.log(self.shares + 1e-9), axis=1))

    @cached_property
    def _draws(self) -> tuple[np.ndarray, np.ndarray]:
        """Made-up training patients' scores, and their subtypes with every feature."""
        rng = np.random.default_rng(0)
        centres = self.means[np.searchsorted(np.cumsum(self.shares)[:-1], (np.arange(DRAWS) + 0.5) / DRAWS)]
        scores = centres + rng.standard_normal(centres.shape) @ np.linalg.cholesky(self._shrunk).T
        return scores, self._classify(scores, self.means, self._shrunk)

    def _agreement(self, given: np.ndarray, signal: np.ndarray, noise: np.ndarray) -> tuple[float, float]:
        """The share of the made-up patients who keep their subtype, and Cohen's kappa."""
        (scores, before), k = self._draws, len(self.shares)
        rng = np.random.default_rng(1)
        errors = rng.multivariate_normal(np.zeros(len(noise)), noise, DRAWS, check_valid="ignore", method="eigh")
        covariance = signal.T @ self._shrunk[np.ix_(given, given)] @ signal + noise + 1e-12 * np.eye(len(noise))
        after = self._classify(scores[:, given] @ signal + errors, self.means[:, given] @ signal, covariance)
        share, chance = np.mean(after == before), one_hot(after, k).mean(axis=0) @ one_hot(before, k).mean(axis=0)
        return float(share), float((share - chance) / max(1 - chance, 1e-9))

    def retention(self, recoveries: Recoveries) -> Retention:
        """With only these omics, and only their found features."""
        given = np.isin(self.omics, list(recoveries))
        signal, noise = (block_diag(*(recoveries[omic][part] for omic in sorted(recoveries))) for part in (0, 1))
        share, kappa = self._agreement(given, signal, noise)
        best_share, best_kappa = self._agreement(given, np.eye(len(signal)), 0 * noise)
        lost = (best_share - share) / max(best_share - 1 / len(self.shares), 1e-9)
        return Retention(share, kappa, best_kappa, float(np.clip(1 - lost, LEAST_INFORMATION, 1)))
