"""An omic's fitted preprocessing, frozen so that new patients get exactly the same."""

from __future__ import annotations

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from omicsub.cohort.sparse import CentredSparse, Values
from omicsub.parallel import blocks, in_parallel
from omicsub.preprocessing.transforms import column_moments, depth_reference, transform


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

    def places(self, features: pd.Index) -> np.ndarray:
        """Where the features are among the model's, or -1. The next patient mostly has the same, so this is kept."""
        names, (recent, places) = features.tolist(), self._recent_match
        if names != recent:
            self._recent_match = names, (places := self.index.get_indexer(features))
        return places

    @cached_property
    def _recent_match(self) -> tuple[list[str], np.ndarray]:
        return [], np.empty(0, np.intp)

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

    def apply_sparse(
        self, calls: sparse.csr_array, found: np.ndarray, rescale: bool
    ) -> tuple[CentredSparse, np.ndarray]:
        """Either of the above for 0/1 calls, which stay sparse. Features that were not `found` count as average."""
        if rescale:
            centred = CentredSparse.centred(calls, np.zeros(calls.shape[0]))
        else:
            pull = self.centres * found / self.spread**2
            nearest = np.argmin((self.centres * pull).sum(axis=1) - 2 * calls @ pull.T, axis=1)
            centred = CentredSparse(
                calls, np.eye(len(pull), dtype=np.float32)[nearest], self.centres, np.ones_like(self.gain)
            )
        centred *= found
        return centred, self.standardise(centred, self.spread)

    def standardise(self, centred: Values, spread: np.ndarray) -> np.ndarray:
        """In place. Return how far each patient lies from the centre: the mean absolute z-score."""
        if isinstance(centred, CentredSparse):
            centred *= 1 / spread
            deviation = centred.mean_absolute()
            centred *= self.gain
            return deviation
        deviation = np.empty(len(centred))

        def standardise_rows(rows: slice) -> None:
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

        in_parallel(standardise_rows, blocks(*centred.shape))
        return deviation

    def _nearest_batch(self, values: np.ndarray) -> np.ndarray:
        """A shift that is large enough to matter is also large enough to recognise."""
        distances = [np.nansum(((values - centre) / self.spread) ** 2, axis=1) for centre in self.centres]
        return np.asarray(np.argmin(distances, axis=0))
