"""The projection of the paper presets: no weights."""

from __future__ import annotations

import numpy as np

from omicsub.cohort.sparse import Values
from omicsub.integration.pca import pca
from omicsub.integration.projection import Projection, Views
from omicsub.integration.projection_fitting import Components, usual_fit
from omicsub.progress import track
from omicsub.record.fields import Step

PAPER_PROJECTION = Step.of(
    "pca", "Each omic was rotated onto all of its principal components, unweighted, which keeps every distance."
)


def plain_projection(omics: list[Values], present: np.ndarray) -> tuple[Projection, Views]:
    """For the paper presets: the whole row space, in which the papers' losses keep their values."""
    spaces = [Components.of(values, *pca(values, min(values.shape))) for values in track(omics, "Rotating omics")]
    bases = [space.axes for space in spaces]
    # A mean square per component then equals one per feature.
    rank = max(axes.shape[1] for axes in bases)
    scales = [np.full(axes.shape[1], np.sqrt(rank / len(axes)), np.float32) for axes in bases]
    weights = [np.ones(len(axes), np.float32) for axes in bases]
    shares = np.full(len(omics), 1 / len(omics), np.float32)
    projection = Projection(weights, bases, scales, shares, False, *usual_fit(spaces, present, shares))
    return projection, projection.views(omics, present)
