"""What the estimators that start from the weighted omics share: the projection, and the evidence for k."""

from __future__ import annotations

from abc import abstractmethod
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from omicsub.cohort.dropped import DropLog
from omicsub.integration.calibration import Calibration, calibrate
from omicsub.integration.factor_model import RANK
from omicsub.integration.flags import warn_of
from omicsub.integration.prepare import PreparedCohort
from omicsub.integration.projection import Projection, Views
from omicsub.models.base import Placement, SubtypeEstimator
from omicsub.models.transfer import Axes
from omicsub.preprocessing.pipeline import Standardised
from omicsub.record.fields import Step

INTEGRATION = """
    Each omic is preprocessed by its kind. Features get cross-omic weights, by how well the other omics predict them,
    and omics are weighted by their signal and agreement. Nearest-neighbour graphs of their principal components are
    fused into one, which is partitioned by spectral clustering."""
N_CLUSTERS = """
    n_clusters : int, optional
        The number of subtypes. Left out, it is chosen from 2 to 8 as by `select_k`."""
ATTRIBUTES = """
    assignments_ : DataFrame
        By sample: `subtype` (1 to k, largest first), `confidence`, and `prob_1` to `prob_k`.
    labels_ : ndarray
        The `subtype` column.
    embedding_ : ndarray
        Each patient's latent coordinates.
    n_clusters_ : int
        The number of subtypes.
    has_structure_ : bool
        False where the patients look like one population.
    stability_ : float
        Agreement (ARI) of the spectral clustering under resampling; NaN under the paper presets, which don't use it.
    omic_weights_ : Series
        They sum to 1.
    k_evidence_ : DataFrame
        The table of `select_k`, for the numbers that were considered.
    preprocessing_ : DataFrame
        What was done to each omic.
    dropped_ : DataFrame
        Every sample and feature that was left out or given no weight, and why.
    flagged_ : DataFrame
        Noisy and duplicated samples: `sample`, `reason` and `detail`. They keep their subtypes.
    record_ : FitRecord
        Every setting and step as fields, which `methods_text` puts into words."""


class IntegratedEstimator(SubtypeEstimator):
    """The base of `SMMSN`, `SubtypeWGME` and `FusedGraph`."""

    _projection: Projection
    _calibration: Calibration | None = None  # the paper presets have none

    @abstractmethod
    def _place_views(self, views: Views) -> Placement: ...

    @property
    def stability_(self) -> float:
        """The mean adjusted Rand index of the spectral clustering under resampling of the patients."""
        return float(self.k_evidence_.set_index("k").loc[self.n_clusters_].get("stability", np.nan))

    @property
    def omic_weights_(self) -> pd.Series:
        """Each omic's weight."""
        names = pd.Index([scaler.omic for scaler in self._scalers], name="omic")
        return pd.Series(self._projection.omic_weights, names, np.float64, "weight")

    def _calibrate(self, placed: Placement, views: Views) -> Placement:
        self._calibration = calibrate(placed.probabilities, views, self._projection)
        return replace(placed, probabilities=self._calibration(placed.probabilities, views, self._projection))

    def _axes(self) -> Axes:
        projection = self._projection
        return [(own, axes[:, :RANK]) for own, axes in zip(projection.feature_weights, projection.bases, strict=True)]

    def _keep(self, prepared: PreparedCohort, standardised: Standardised, placed: Placement, steps: list[Step]) -> None:
        super()._keep(prepared, standardised, placed, steps)
        integrated = prepared.integrated
        if self._projection is integrated.projection:  # the paper presets use every feature
            self.dropped_ = DropLog(standardised.cohort.dropped.entries + integrated.set_aside.entries).table()
        self.flagged_ = integrated.flagged
        warn_of(self.flagged_)

    def _place(self, values: list[Any], present: np.ndarray) -> Placement:
        views = self._projection.views(values, present)
        placed = self._place_views(views)
        if self._calibration:
            placed.probabilities = self._calibration(placed.probabilities, views, self._projection)
        placed.outlier = self._projection.unfamiliar(views)
        return placed

    def _state(self) -> dict[str, Any]:
        return {"projection": vars(self._projection), "calibration": self._calibration and vars(self._calibration)}

    def _restore(self, state: dict[str, Any]) -> None:
        self._projection = Projection(**state["projection"])
        self._calibration = state["calibration"] and Calibration(**state["calibration"])
