"""Each omic as the networks see it: a few coordinates per patient."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from omicsub.cohort.sparse import Values, sums_of_squares
from omicsub.integration.pca import unit_rows

MOST_TRAINING_PATIENTS = 10_000
FEWEST_PER_OMIC = 200


@dataclass
class Views:
    """What the networks train on and assign from."""

    scores: np.ndarray  # omics by patients by components, zero where an omic is absent
    present: np.ndarray  # patients by omics
    weights: np.ndarray  # of the omics
    directional: bool  # whether only the direction of a patient's scores counts
    features: list[Values]  # each omic's weighted features, for those who have it
    feature_rows: np.ndarray  # patients by omics: each patient's row in `features`

    def subset(self, rows: np.ndarray | slice) -> Views:
        return replace(
            self, scores=self.scores[:, rows], present=self.present[rows], feature_rows=self.feature_rows[rows]
        )

    @property
    def points(self) -> np.ndarray:
        """The scores with a mean square of about 1."""
        return directions(self.scores) if self.directional else self.scores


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
        return self.views_of_scores(project(omics, present, self.bases, self.component_scales), omics, present)

    def views_of_scores(self, scores: np.ndarray, weighted: list[Values], present: np.ndarray) -> Views:
        return Views(scores, present, self.omic_weights, self.directional, weighted, present.cumsum(axis=0) - 1)

    def captures(self, views: Views) -> np.ndarray:
        """Patients by omics: how much of each profile lies in the row space."""
        captures = np.zeros(views.present.shape)
        for position, (values, scale) in enumerate(zip(views.features, self.component_scales, strict=True)):
            rows = views.present[:, position]
            captures[rows, position] = capture(
                views.scores[position, rows, : len(scale)] / scale, sums_of_squares(values, 1)
            )
        return captures

    def unfamiliar(self, views: Views) -> np.ndarray:
        """Flag samples that the training PCs explain poorly."""
        relative = self.captures(views) / self.usual_capture
        return familiarity(relative, views.present, self.omic_weights) < self.least_familiarity


def project(omics: list[Values], present: np.ndarray, bases: list[np.ndarray], scales: list[np.ndarray]) -> np.ndarray:
    scores = np.zeros((len(omics), len(present), max(map(len, scales))), np.float32)
    for position, (values, axes, scale) in enumerate(zip(omics, bases, scales, strict=True)):
        scores[position, present[:, position], : len(scale)] = values @ axes * scale
    return scores


def directions(scores: np.ndarray) -> np.ndarray:
    return np.asarray(unit_rows(scores) * np.float32(np.sqrt(scores.shape[2])))


def familiarity(relative_captures: np.ndarray, present: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The weighted mean over each patient's own omics."""
    return np.asarray(relative_captures @ weights / (present @ weights))


def capture(scores: np.ndarray, sample_ss: np.ndarray) -> np.ndarray:
    """How much of each patient's length lies in the row space."""
    return np.asarray(np.sqrt(sums_of_squares(scores, 1) / np.maximum(sample_ss, 1e-30)))


def training_views(views: Views) -> Views:
    """Exact neighbours cost the square of the patients. Past a limit, a sample is trained on and the rest assigned."""
    if len(views.present) <= MOST_TRAINING_PATIENTS:
        return views
    order = np.random.default_rng(0).permutation(len(views.present))
    # An omic that few patients have keeps enough of them to be learnt.
    scarce = [order[views.present[order, omic]][:FEWEST_PER_OMIC] for omic in range(views.present.shape[1])]
    return views.subset(np.unique(np.concatenate([order[:MOST_TRAINING_PATIENTS], *scarce])))
