"""An omic's fitted preprocessing, frozen so that new patients get exactly the same."""

from __future__ import annotations

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from omicsub.data.blocks import blocks
from omicsub.data.sparse import sums_of_squares


@dataclass
class Scaler:
    """z = (clip((transform(x) - centre) / spread) - shift) * gain, with missing cells at 0."""

    omic: str
    kind: str
    features: list[str]
    transform: str  # "none", "log" or "any" (more than one mutation counts as one)
    zero_fill: bool  # missing cells count as measured zeros
    depth_reference: np.ndarray  # typical log count of the features that gauge depth, NaN for the rest; or empty
    centres: np.ndarray  # batches by features
    spread: np.ndarray
    clip: float  # 0 for none
    shift: np.ndarray
    gain: np.ndarray
    usual_deviation: float  # hardly any training patient lies further from the centre

    @cached_property
    def index(self) -> pd.Index:
        return pd.Index(self.features, dtype=object)

    def state(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def apply(self, values: np.ndarray) -> np.ndarray:
        """Standardise new patients in place, and return how far each lies from the centre."""
        transform(values, self.transform, self.depth_reference, self.zero_fill)
        values -= self.centres[self._nearest_batch(values)] if len(self.centres) > 1 else self.centres
        return self.standardise(values, self.spread)

    def apply_rescaled(self, values: np.ndarray, raw_counts: bool) -> np.ndarray:
        """As `apply`, but by the new cohort's own depths, means and spreads."""
        step = "log" if raw_counts else "none" if self.transform == "log" else self.transform
        transform(values, step, depth_reference(values) if raw_counts else np.empty(0), zero_fill=False)
        centre, spread, _ = column_moments(values)
        values -= centre
        return self.standardise(values, self.spread if self.kind == "mutation" else np.where(spread > 0, spread, 1))

    def standardise(self, centred: np.ndarray, spread: np.ndarray) -> np.ndarray:
        deviation = np.empty(len(centred))
        for rows in blocks(*centred.shape):
            block = centred[rows]
            block /= spread
            missing = np.isnan(block)
            block[missing] = 0
            measured = np.maximum(block.shape[1] - missing.sum(axis=1), 1)
            deviation[rows] = np.abs(block).sum(axis=1) / measured
            if self.clip:
                np.clip(block, -self.clip, self.clip, out=block)
            block -= self.shift
            block *= self.gain
            block[missing] = 0
        return deviation

    def _nearest_batch(self, values: np.ndarray) -> np.ndarray:
        """A shift that is large enough to matter is also large enough to recognise."""
        distances = [np.nansum(((values - centre) / self.spread) ** 2, axis=1) for centre in self.centres]
        return np.asarray(np.argmin(distances, axis=0))


def depth_reference(counts: np.ndarray) -> np.ndarray:
    """Depth is gauged by the more abundant half of the features, as the rest are often 0."""
    typical = np.concatenate([column_moments(np.log1p(counts[:, part]))[0] for part in blocks(*counts.shape[::-1])])
    return np.where((typical > 0) & (typical >= np.median(typical)), typical, np.float32("nan"))


def transform(values: np.ndarray, name: str, reference: np.ndarray, zero_fill: bool) -> None:
    """Put the values on the scale on which they are averaged, in place."""
    gauges = np.flatnonzero(~np.isnan(reference))
    for rows in blocks(*values.shape):
        block = values[rows]
        if zero_fill:
            block[np.isnan(block)] = 0
        if len(gauges):
            excess = np.log1p(block[:, gauges]) - reference[gauges]
            excess[np.isnan(excess).all(axis=1)] = 0
            block /= np.exp(np.nanmedian(excess, axis=1, keepdims=True))
        if name == "log":
            np.log1p(block, out=block)
            block /= np.float32(np.log(2))
        elif name == "any":
            np.minimum(block, 1, out=block)


def column_moments(values: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each column's mean, standard deviation and number of values, ignoring missing cells."""
    mean, spread, count = np.zeros((3, values.shape[1]), np.float32)
    for columns in blocks(values.shape[1], len(values)):
        block = values[:, columns].astype(np.float64)
        missing = np.isnan(block)
        block[missing] = 0
        count[columns] = len(block) - missing.sum(axis=0)
        divisor = np.maximum(count[columns], 1)
        mean[columns] = centre = block.sum(axis=0) / divisor
        block -= centre
        block[missing] = 0
        spread[columns] = np.sqrt(sums_of_squares(block, 0) / divisor)
    return mean, spread, count
