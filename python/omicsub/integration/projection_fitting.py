"""Finding the projection from an omic's features to its few coordinates, under either preset."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from omicsub.cohort.sparse import Values, sums_of_squares
from omicsub.integration.pca import basis, marchenko_pastur, pca
from omicsub.integration.projection import Projection, Views, capture, directions, familiarity, project
from omicsub.integration.weights import feature_weights, omic_weights
from omicsub.progress import track

DEFAULT_RANK = 32
LARGEST_PAPER_RANK = 500
FLATTENING = 0.75  # the power of the eigenvalues: under 1, so that no single axis, such as purity, rules
UNFAMILIAR_MARGIN = 0.9
FAINT_SIGNAL = 0.2
FEWEST_FEATURES_FOR_NOISE = 30  # among fewer, subtypes can sit so that the features are uncorrelated


@dataclass
class _RowSpace:
    axes: np.ndarray
    eigenvalues: np.ndarray
    kept_share: float  # of the omic's variance
    captures: np.ndarray  # each patient's, had it been new

    @classmethod
    def of(cls, values: Values, left: np.ndarray, eigenvalues: np.ndarray) -> _RowSpace:
        sample_ss = sums_of_squares(values, 1)
        # A training patient pulls the axes towards itself; a new one can't. Take that pull out before comparing.
        held_out = left * np.sqrt(eigenvalues) * np.maximum(1 - sample_ss[:, None] / eigenvalues, 0)
        return cls(
            basis(values, left, eigenvalues),
            eigenvalues,
            eigenvalues.sum() / sample_ss.sum(),
            capture(held_out, sample_ss),
        )


def weighted_projection(omics: list[Values], present: np.ndarray) -> tuple[Projection, Views]:
    """The default: weighted features and omics, and a flattened spectrum. The features are weighed in place."""
    weights, signal = feature_weights(omics, present)
    spaces = []
    for values, own in zip(track(omics, "Reducing omics"), weights, strict=True):
        values *= own
        spaces.append(_RowSpace.of(values, *pca(values, DEFAULT_RANK)))
    bases = [space.axes for space in spaces]
    scales = [(space.eigenvalues / space.eigenvalues[0]) ** ((FLATTENING - 1) / 2) for space in spaces]
    scores = project(omics, present, bases, scales)
    shares = omic_weights(directions(scores), present, signal)
    projection = Projection(weights, bases, scales, shares, True, *_usual(spaces, present, shares))
    only_noise = float(signal.max()) < FAINT_SIGNAL and sum(map(len, weights)) >= FEWEST_FEATURES_FOR_NOISE
    return projection, replace(projection.views_of_scores(scores, omics, present), only_noise=only_noise)


def plain_projection(omics: list[Values], present: np.ndarray) -> tuple[Projection, Views]:
    """For the paper presets: the row space above the noise, in which the papers' losses keep their values."""
    spaces = [_RowSpace.of(values, *_axes_above_noise(values)) for values in track(omics, "Reducing omics")]
    bases = [space.axes for space in spaces]
    # A mean square per component then equals one per feature, with the part that is kept at unit variance again.
    kept, rank = np.mean([space.kept_share for space in spaces]), max(axes.shape[1] for axes in bases)
    scales = [np.full(axes.shape[1], np.sqrt(rank / len(axes) / kept), np.float32) for axes in bases]
    weights, shares = (
        [np.ones(len(axes), np.float32) for axes in bases],
        np.full(len(omics), 1 / len(omics), np.float32),
    )
    projection = Projection(weights, bases, scales, shares, False, *_usual(spaces, present, shares))
    return projection, projection.views(omics, present)


def _axes_above_noise(values: Values) -> tuple[np.ndarray, np.ndarray]:
    """The papers' networks are large enough to learn each patient's noise by heart, and then lose the subtypes."""
    left, eigenvalues = pca(values, LARGEST_PAPER_RANK)
    if values.shape[1] < FEWEST_FEATURES_FOR_NOISE:
        return left, eigenvalues
    rank = max(2, int((eigenvalues > marchenko_pastur(sums_of_squares(values, 0), len(values))[1]).sum()))
    return left[:, :rank], eigenvalues[:rank]


def _usual(spaces: list[_RowSpace], present: np.ndarray, shares: np.ndarray) -> tuple[np.ndarray, float]:
    """Each omic's usual capture, and the familiarity below which a new patient is an outlier."""
    captures = np.zeros(present.shape)
    for position, space in enumerate(spaces):
        captures[present[:, position], position] = space.captures
    usual = np.maximum(captures.sum(axis=0) / present.sum(axis=0), 1e-3)
    return usual, UNFAMILIAR_MARGIN * float(np.quantile(familiarity(captures / usual, present, shares), 0.01))
