"""An omic's fitted preprocessing, frozen so that new patients get exactly the same."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, fields, is_dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from omicsub.cohort.sparse import CentredSparse, Values
from omicsub.datasets.matching import match_features
from omicsub.parallel import blocks, in_parallel
from omicsub.preprocessing.centring import Centring
from omicsub.preprocessing.covariates import subtract_effects, subtract_estimated_effects
from omicsub.preprocessing.detection import DetectionEffect
from omicsub.preprocessing.moments import column_moments
from omicsub.preprocessing.transforms import Transform


@dataclass
class Scaler:
    """z = (clip(centred(transform(x)) / sd) - clipped_mean) * scale, with missing cells at 0."""

    omic: str
    kind: str
    features: list[str]
    named_features: bool  # if not, `features` are positions
    transform: Transform
    detection: DetectionEffect | None
    centring: Centring
    sd: np.ndarray
    clip: float  # 0 for none
    clipped_mean: np.ndarray
    scale: np.ndarray
    usual_deviation: float  # the 99th percentile of the training patients' mean absolute z-score

    @cached_property
    def index(self) -> pd.Index:
        return pd.Index(self.features, dtype=object)

    def positions(self, features: pd.Index, feature_map: Mapping[str, str]) -> np.ndarray:
        """Where the features are among the model's, or -1. The next patient mostly has the same, so this is kept."""
        given, (recent, positions) = (features.tolist(), feature_map), self._recent_match
        if given != recent:
            positions = self.index.get_indexer(features)
            if feature_map or not np.bincount(positions + 1, minlength=len(self.features) + 1)[1:].all():
                positions = match_features(features, self.features, feature_map) if self.named_features else positions
            self._recent_match = given, positions
        return positions

    @cached_property
    def _recent_match(self) -> tuple[tuple[list[str], Mapping[str, str]], np.ndarray]:
        return ([], {}), np.empty(0, np.intp)

    def state(self) -> dict[str, Any]:
        own = {field.name: getattr(self, field.name) for field in fields(self)}
        return {name: vars(value) if is_dataclass(value) else value for name, value in own.items()}

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Scaler:
        parts = {"transform": Transform, "detection": DetectionEffect, "centring": Centring}
        return cls(**state | {name: part(**state[name]) for name, part in parts.items() if state[name]})

    def apply(self, values: np.ndarray, design: np.ndarray) -> np.ndarray:
        """Standardise new patients in place, and return each one's mean absolute z-score."""
        self.transform.apply(values)
        if self.detection:
            self.detection.remove(values, self.transform)
        self.centring.apply(values, design, self.sd)
        return self.standardise(values, self.sd)

    def apply_rescaled(self, values: np.ndarray, design: np.ndarray, transform: Transform) -> np.ndarray:
        """As `apply`, but with the new cohort's own transform, means and standard deviations."""
        transform.apply(values)
        subtract_effects(values, design, self.centring.slopes)
        mean, sd, _ = column_moments(values)
        values -= mean
        subtract_estimated_effects(values, design, self.centring.slopes, sd)
        sd = column_moments(values)[1] if design.shape[1] else sd
        sd = self.sd if self.kind == "mutation" else np.where(sd > 0, sd, 1)
        return replace(self, clipped_mean=clipped_means(values, sd, self.clip)).standardise(values, sd)

    def apply_sparse(
        self, calls: sparse.csr_array, design: np.ndarray, found: np.ndarray, rescale: bool
    ) -> tuple[CentredSparse, np.ndarray]:
        """Either of the above for 0/1 calls, which stay sparse. Features that were not `found` count as average."""
        centres, slopes = self.centring.centres, self.centring.slopes
        centred = CentredSparse.centred(calls, np.zeros(calls.shape[0]), design, slopes)
        if not rescale:
            weighted = centres * found / self.sd**2
            products = calls @ weighted.T - centred.design @ (slopes @ weighted.T)
            nearest = np.argmin((centres * weighted).sum(axis=1) - 2 * products, axis=1)
            centred = replace(centred, batches=np.eye(len(centres), dtype=np.float32)[nearest], centres=centres)
        subtract_estimated_effects(centred, design, slopes, (centred.sd() if rescale else self.sd) * found)
        centred *= found
        return centred, self.standardise(centred, self.sd)

    def standardise(self, centred: Values, sd: np.ndarray) -> np.ndarray:
        """In place. Return each patient's mean absolute z-score."""
        if isinstance(centred, CentredSparse):
            centred *= 1 / sd
            deviation = centred.mean_absolute()
            centred *= self.scale
            return deviation
        deviation = np.empty(len(centred))

        def standardise_rows(rows: slice) -> None:
            block = centred[rows]
            block /= sd
            missing = np.isnan(block)
            block[missing] = 0
            measured = np.maximum(block.shape[1] - missing.sum(axis=1), 1)
            deviation[rows] = np.abs(block).sum(axis=1) / measured
            if self.clip:
                np.clip(block, -self.clip, self.clip, out=block)
            block -= self.clipped_mean
            block *= self.scale
            block[missing] = 0

        in_parallel(standardise_rows, blocks(*centred.shape))
        return deviation


def clipped_means(centred: np.ndarray, sd: np.ndarray, clip: float) -> np.ndarray:
    """What clipping the z-scores does to their means."""
    return column_moments(centred, clip * sd)[0] / sd if clip else np.zeros_like(sd)
