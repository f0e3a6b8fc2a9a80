"""Extending the spectral clustering to new patients, through their neighbours in the fused graph."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from omicsub.integration.graph import JOINT_WEIGHT, SAME_PATIENT, joint_points, nearest, weighted_neighbours
from omicsub.integration.pca import unit_rows
from omicsub.integration.projection import Views


@dataclass(frozen=True)
class GraphExtension:
    """The training patients. Stored in model files."""

    scores: np.ndarray  # omics by patients by components
    present: np.ndarray
    values: np.ndarray  # patients by whatever is to be extended

    def __call__(self, views: Views) -> np.ndarray:
        """The weighted mean of the neighbours' values. A training patient keeps its own."""
        joint, own_joint = joint_points(views.scores, views.weights), joint_points(self.scores, views.weights)
        spaces = [
            *zip(
                unit_rows(views.scores),
                views.present.T,
                unit_rows(self.scores),
                self.present.T,
                views.weights,
                strict=True,
            ),
            (joint, views.present.all(axis=1), own_joint, self.present.all(axis=1), JOINT_WEIGHT),
        ]
        total, weights = np.zeros((len(joint), self.values.shape[1])), np.zeros((len(joint), 1))
        for queries, rows, points, measured, weight in spaces:
            if rows.any() and measured.sum() > 1:
                neighbours, closeness = weighted_neighbours(queries[rows], points[measured])
                total[rows] += weight * np.einsum("pn,pnv->pv", closeness, self.values[measured][neighbours])
                weights[rows] += weight
        twin, distance = nearest(joint, own_joint, 1)
        return np.where(distance < SAME_PATIENT / 10, self.values[twin[:, 0]], total / weights)
