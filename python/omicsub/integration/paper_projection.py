"""The projection of the paper presets: no weights."""

from __future__ import annotations

import numpy as np

from omicsub.cohort.sparse import Values, sums_of_squares
from omicsub.integration.pca import marchenko_pastur, pca
from omicsub.integration.projection import Projection, Views
from omicsub.integration.projection_fitting import FEWEST_FEATURES_FOR_NOISE, Components, usual_fit
from omicsub.progress import track
from omicsub.record.fields import Step

LARGEST_PAPER_RANK = 500
PAPER_PROJECTION = Step.of(
    "pca",
    "Each omic was reduced to its principal components above the Marchenko-Pastur edge (at most {rank}), unweighted.",
    rank=LARGEST_PAPER_RANK,
)


def plain_projection(omics: list[Values], present: np.ndarray) -> tuple[Projection, Views]:
    """For the paper presets: the row space above the noise, in which the papers' losses keep their values."""
    spaces = [Components.of(values, *_axes_above_noise(values)) for values in track(omics, "Reducing omics")]
    bases = [space.axes for space in spaces]
    # A mean square per component then equals one per feature, with the part that is kept at unit variance again.
    kept, rank = np.mean([space.kept_share for space in spaces]), max(axes.shape[1] for axes in bases)
    scales = [np.full(axes.shape[1], np.sqrt(rank / len(axes) / kept), np.float32) for axes in bases]
    weights, shares = (
        [np.ones(len(axes), np.float32) for axes in bases],
        np.full(len(omics), 1 / len(omics), np.float32),
    )
    projection = Projection(weights, bases, scales, shares, False, *usual_fit(spaces, present, shares))
    return projection, projection.views(omics, present)


def _axes_above_noise(values: Values) -> tuple[np.ndarray, np.ndarray]:
    """The papers' networks are large enough to learn each patient's noise by heart, and then lose the subtypes."""
    left, eigenvalues = pca(values, LARGEST_PAPER_RANK)
    if values.shape[1] < FEWEST_FEATURES_FOR_NOISE:
        return left, eigenvalues
    rank = max(2, int((eigenvalues > marchenko_pastur(sums_of_squares(values, 0), len(values))[1]).sum()))
    return left[:, :rank], eigenvalues[:rank]
