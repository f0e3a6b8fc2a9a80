"""Finding the projection from an omic's features to its few coordinates."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from omicsub.cohort.sparse import Values, sums_of_squares
from omicsub.integration.pca import basis, pca
from omicsub.integration.projection import Projection, Views, capture, directions, familiarity, project
from omicsub.integration.screening import Screen, rows_zeroed, screen
from omicsub.integration.weights import feature_weights, omic_weights
from omicsub.progress import track
from omicsub.record.fields import Step

DEFAULT_RANK = 32
FLATTENING = 0.75  # the power of the eigenvalues: under 1, so that no single axis, such as purity, rules
UNFAMILIAR_MARGIN = 0.9
FEWEST_FEATURES_FOR_NOISE = 30  # among fewer, subtypes can sit so that the features are uncorrelated
PCA = Step.of(
    "pca",
    "Each weighted omic was reduced to at most {rank} principal components, with the eigenvalues raised to the power "
    "{power}, and each patient was scaled to unit length.",
    rank=DEFAULT_RANK,
    power=FLATTENING,
)


@dataclass
class Components:
    axes: np.ndarray
    eigenvalues: np.ndarray
    captures: np.ndarray  # each patient's, had it been new

    @classmethod
    def of(cls, values: Values, left: np.ndarray, eigenvalues: np.ndarray) -> Components:
        sample_ss = sums_of_squares(values, 1)
        # A training patient pulls the axes towards itself; a new one can't. Take that pull out before comparing.
        held_out = left * np.sqrt(eigenvalues) * np.maximum(1 - sample_ss[:, None] / eigenvalues, 0)
        return cls(
            basis(values, left, eigenvalues),
            eigenvalues,
            capture(held_out, sample_ss),
        )


def weighted_projection(
    omics: list[Values], present: np.ndarray, screens: list[Screen] | None = None
) -> tuple[Projection, Views]:
    """The default: weighted features and omics, and a flattened spectrum. The features are weighed in place.

    Noisy samples shape neither weights nor axes, and are projected as new patients are.
    """
    screens = screens or [screen(values) for values in omics]
    weights, spaces = [], []
    for position, values in enumerate(track(omics, "Reducing omics")):
        noisy = screens[position].noisy
        with rows_zeroed(values, noisy):
            weights.append(feature_weights(values, position, screens, present))
        values *= weights[-1]
        with rows_zeroed(values, noisy):
            spaces.append(Components.of(values, *pca(values, DEFAULT_RANK, screens[position].left)))
        spaces[-1].captures[noisy] = np.median(spaces[-1].captures)
    bases = [space.axes for space in spaces]
    scales = [(space.eigenvalues / space.eigenvalues[0]) ** ((FLATTENING - 1) / 2) for space in spaces]
    scores = project(omics, present, bases, scales)
    shares = omic_weights(directions(scores), present, screens)
    projection = Projection(weights, bases, scales, shares, True, *usual_fit(spaces, present, shares))
    return projection, projection.views_of_scores(scores, omics, present)


def usual_fit(spaces: list[Components], present: np.ndarray, shares: np.ndarray) -> tuple[np.ndarray, float]:
    """Each omic's usual capture, and the familiarity below which a new patient is an outlier."""
    captures = np.zeros(present.shape)
    for position, space in enumerate(spaces):
        captures[present[:, position], position] = space.captures
    usual = np.maximum(captures.sum(axis=0) / present.sum(axis=0), 1e-3)
    return usual, UNFAMILIAR_MARGIN * float(np.quantile(familiarity(captures / usual, present, shares), 0.01))
