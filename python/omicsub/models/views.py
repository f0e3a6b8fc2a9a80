"""Each omic as the networks see it: a few coordinates per patient."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from omicsub.data.sparse import Values, sums_of_squares
from omicsub.models.rowspace import basis, noise_bulk, principal_axes, unit_rows
from omicsub.models.weighting import feature_weights, omic_weights
from omicsub.progress import track

DEFAULT_RANK = 32
LARGEST_PAPER_RANK = 500
FLATTENING = 0.75  # the power of the eigenvalues: under 1, so that no single axis, such as purity, rules
UNFAMILIAR_MARGIN = 0.9
FAINT_SIGNAL = 0.2
FEWEST_FEATURES_FOR_NOISE = 30  # among fewer, subtypes can sit so that the features are uncorrelated


@dataclass
class Views:
    """What the networks train on and assign from."""

    scores: np.ndarray  # omics by patients by components, zero where an omic is absent
    present: np.ndarray  # patients by omics
    weights: np.ndarray  # of the omics
    directional: bool  # whether only the direction of a patient's scores counts
    features: list[Values]  # each omic's weighted features, for those who have it
    feature_rows: np.ndarray  # patients by omics: each patient's row in `features`
    only_noise: bool = False  # no omic's features are more correlated than independent ones would be

    def subset(self, rows: np.ndarray | slice) -> Views:
        return replace(
            self, scores=self.scores[:, rows], present=self.present[rows], feature_rows=self.feature_rows[rows]
        )

    @property
    def points(self) -> np.ndarray:
        """The scores with a mean square of about 1."""
        return unit_rows(self.scores) * np.float32(np.sqrt(self.scores.shape[2])) if self.directional else self.scores


@dataclass
class Projection:
    """The frozen map from standardised features to views."""

    feature_weights: list[np.ndarray]
    bases: list[np.ndarray]
    component_scales: list[np.ndarray]
    omic_weights: np.ndarray
    directional: bool
    usual_capture: np.ndarray  # for each omic, how much of a typical patient's profile lies in the row space
    least_familiarity: float

    def views(self, omics: list[Values], present: np.ndarray) -> Views:
        """Weigh the features in place, and project them."""
        for values, weights in zip(omics, self.feature_weights, strict=True):
            values *= weights
        return self._project(omics, present)

    def _project(self, weighted: list[Values], present: np.ndarray) -> Views:
        scores = np.zeros((len(weighted), len(present), max(axes.shape[1] for axes in self.bases)), np.float32)
        for position, (values, axes, scale) in enumerate(zip(weighted, self.bases, self.component_scales, strict=True)):
            scores[position, present[:, position], : len(scale)] = values @ axes * scale
        return Views(scores, present, self.omic_weights, self.directional, weighted, present.cumsum(axis=0) - 1)

    def unfamiliar(self, views: Views) -> np.ndarray:
        """Who varies along directions in which the training patients did not."""
        captures = np.zeros(views.present.shape)
        for position, (values, scale) in enumerate(zip(views.features, self.component_scales, strict=True)):
            rows = views.present[:, position]
            captures[rows, position] = _capture(
                views.scores[position, rows, : len(scale)] / scale, sums_of_squares(values, 1)
            )
        return self._familiarity(captures, views.present) < self.least_familiarity

    def _familiarity(self, captures: np.ndarray, present: np.ndarray) -> np.ndarray:
        return np.asarray(captures / self.usual_capture @ self.omic_weights / (present @ self.omic_weights))


def _capture(scores: np.ndarray, row_energy: np.ndarray) -> np.ndarray:
    return np.asarray(np.sqrt(sums_of_squares(scores, 1) / np.maximum(row_energy, 1e-30)))


def _axes(values: Values, weighted: bool) -> tuple[np.ndarray, np.ndarray]:
    left, energy = principal_axes(values, DEFAULT_RANK if weighted else LARGEST_PAPER_RANK)
    if weighted or values.shape[1] < FEWEST_FEATURES_FOR_NOISE:
        return left, energy
    # The papers' networks are large enough to learn each patient's noise by heart, and then lose the subtypes.
    rank = max(2, int((energy > noise_bulk(sums_of_squares(values, 0), len(values))[1]).sum()))
    return left[:, :rank], energy[:rank]


def fit_projection(omics: list[Values], present: np.ndarray, weighted: bool = True) -> tuple[Projection, Views]:
    """Without `weighted`, the plain row space above the noise, in which the papers' losses keep their values."""
    weights, signal = [np.ones(values.shape[1], np.float32) for values in omics], np.ones(len(omics), np.float32)
    if weighted:
        weights, signal = feature_weights(omics, present)
    bases, energies, kept_shares, captures = [], [], [], np.zeros(present.shape)
    for position, values in enumerate(track(omics, "Reducing omics")):
        values *= weights[position]  # type: ignore[operator]
        left, energy = _axes(values, weighted)
        bases.append(basis(values, left, energy))
        energies.append(energy)
        row_energy = sums_of_squares(values, 1)
        kept_shares.append(energy.sum() / row_energy.sum())
        # A training patient pulls the axes towards itself; a new one can't. Take that pull out before comparing.
        held_out = left * np.sqrt(energy) * np.maximum(1 - row_energy[:, None] / energy, 0)
        captures[present[:, position], position] = _capture(held_out, row_energy)
    scales = [(energy / energy[0]) ** ((FLATTENING - 1) / 2) for energy in energies]
    if not weighted:
        # A mean square per component then equals one per feature, with the part that is kept at unit variance again.
        kept = np.mean(kept_shares)
        rank = max(map(len, energies))
        scales = [np.full(axes.shape[1], np.sqrt(rank / len(axes) / kept), np.float32) for axes in bases]
    usual_capture = np.maximum(captures.sum(axis=0) / present.sum(axis=0), 1e-3)
    projection = Projection(weights, bases, scales, signal / signal.sum(), weighted, usual_capture, 0.0)
    views = projection._project(omics, present)
    if weighted:
        views.weights = projection.omic_weights = omic_weights(views.points, present, signal)
    projection.least_familiarity = UNFAMILIAR_MARGIN * float(
        np.quantile(projection._familiarity(captures, present), 0.01)
    )
    views.only_noise = float(signal.max()) < FAINT_SIGNAL and sum(map(len, weights)) >= FEWEST_FEATURES_FOR_NOISE
    return projection, views
