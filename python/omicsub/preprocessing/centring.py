"""Taking each feature's mean, batch effects and covariates out of a transformed omic."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from omicsub.cohort.sparse import CentredSparse
from omicsub.parallel import blocks, in_parallel
from omicsub.preprocessing.batches import LARGE_BATCH, batch_centres, shrunk_centres
from omicsub.preprocessing.covariates import fit_slopes, subtract_effects, subtract_estimated_effects
from omicsub.preprocessing.moments import column_moments


@dataclass(frozen=True)
class Centring:
    """Stored in model files."""

    centres: np.ndarray  # batches by features
    slopes: np.ndarray  # the covariates' terms by features

    def of_features(self, keep: np.ndarray) -> Centring:
        return Centring(self.centres[:, keep], self.slopes[:, keep])

    def apply(self, values: np.ndarray, design: np.ndarray, sd: np.ndarray) -> None:
        """In place. A batch effect that is large enough to matter is large enough to recognise: take the nearest."""
        if len(self.slopes):
            subtract_effects(values, design, self.slopes)
        if len(self.centres) > 1:
            distances = [np.nansum(((values - centre) / sd) ** 2, axis=1) for centre in self.centres]
            values -= self.centres[np.argmin(distances, axis=0)]
        else:
            values -= self.centres
        subtract_estimated_effects(values, design, self.slopes, sd)


def centre(values: np.ndarray, batches: np.ndarray, design: np.ndarray) -> Centring:
    """In place."""
    codes, slopes = np.unique(batches, return_inverse=True)[1], np.empty((0, values.shape[1]), np.float32)
    if design.shape[1]:
        subtract_effects(values, design, slopes := fit_slopes(values, design, codes))
    mean, sd, _ = column_moments(values)
    centres = batch_centres(values, codes, mean)

    def subtract(rows: slice) -> None:
        values[rows] -= centres[codes[rows]] if len(centres) > 1 else centres

    in_parallel(subtract, blocks(*values.shape))
    subtract_estimated_effects(values, design, slopes, sd)
    return Centring(centres, slopes)


def centre_calls(calls: sparse.csr_array, batches: np.ndarray, design: np.ndarray) -> CentredSparse:
    """The same for 0/1 calls, which stay sparse."""
    codes = np.unique(batches, return_inverse=True)[1]
    slopes = fit_slopes(calls, design, codes) if design.shape[1] else np.empty((0, calls.shape[1]), np.float32)
    centred, overall = (CentredSparse.centred(calls, own, design, slopes) for own in (codes, 0 * codes))
    sd = overall.sd()
    if codes.any() and np.bincount(codes).min() < LARGE_BATCH:
        centred.centres = shrunk_centres(replace(centred), codes, centred.centres, overall.centres[0], sd)
    subtract_estimated_effects(centred, design, slopes, sd)
    return centred
