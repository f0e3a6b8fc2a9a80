"""Putting an omic's values on the scale on which they are averaged, however they were written."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import numpy as np

from omicsub.parallel import blocks, in_parallel
from omicsub.preprocessing.kinds import Encoding
from omicsub.preprocessing.moments import column_moments
from omicsub.preprocessing.recipes import Recipe

PSEUDOCOUNT_QUANTILE = 0.25  # of the values above 0
FEWEST_DEPTH_FEATURES = 10


@dataclass(frozen=True)
class Transform:
    """Fitted on the training cohort, and stored in model files."""

    name: str  # "none", "log", "mutated" (above 0), "capped" (at 1) or "calls" (within -2 to 2)
    logged: bool = False
    zero_is_missing: bool = False
    diploid: float = 0.0
    zero_fill: bool = False  # missing cells count as measured zeros
    # The mean of log(x + depth_offset) for the features that measure depth, and NaN for the rest; or empty.
    depth_reference: np.ndarray = field(default_factory=lambda: np.empty(0, np.float32))
    depth_offset: float = 0.0
    pseudocount: float = 1.0
    log_base: float = 2.0
    floor: float = 0.0
    by_ploidy: bool = False

    @property
    def changes_values(self) -> bool:
        return self.name != "none" or self.zero_fill or self.zero_is_missing

    def of_features(self, keep: np.ndarray) -> Transform:
        return replace(self, depth_reference=self.depth_reference[keep]) if len(self.depth_reference) else self

    def detected(self, transformed: np.ndarray) -> np.ndarray:
        """Which log counts were above 0."""
        return np.asarray(transformed > np.log2(self.pseudocount) + 1e-4)

    def apply(self, values: np.ndarray) -> None:
        """In place."""
        if self.changes_values:
            in_parallel(lambda rows: self._apply(values[rows]), blocks(*values.shape))

    def _apply(self, block: np.ndarray) -> None:
        if self.name == "log":
            np.log2(np.add(self.normalised_counts(block), np.float32(self.pseudocount), out=block), out=block)
            return
        self._decode(block)
        if self.name == "mutated":
            np.sign(np.maximum(block, 0, out=block), out=block)
        elif self.name == "capped":
            np.minimum(block, 1, out=block)
        elif self.name == "calls":
            np.clip(block - self.baseline(block), -2, 2, out=block)

    def baseline(self, copies: np.ndarray) -> np.ndarray | float:
        """The copy number that is neither a gain nor a loss."""
        return np.maximum(np.nanmedian(copies, axis=1, keepdims=True).round(), 2) if self.by_ploidy else self.diploid

    def _decode(self, block: np.ndarray) -> None:
        if self.zero_is_missing:
            block[block == np.float32(self.floor)] = np.nan
        if self.zero_fill:
            block[np.isnan(block)] = 0

    def normalised_counts(self, block: np.ndarray) -> np.ndarray:
        """In place: unlogged, and divided by each sample's median ratio to the typical sample."""
        self._decode(block)
        floor = np.float32(self.floor * (not self.zero_is_missing))
        np.maximum(block - floor, 0, out=block)
        if self.logged:
            np.expm1(np.minimum(block * np.float32(np.log(self.log_base)), 70), out=block)
            block *= np.float32(self.log_base) ** floor
        if len(used := np.flatnonzero(~np.isnan(self.depth_reference))):
            log_ratios = _log_of_positive(block[:, used] + np.float32(self.depth_offset)) - self.depth_reference[used]
            log_ratios[np.isnan(log_ratios).all(axis=1)] = 0
            block /= np.exp(np.nanmedian(log_ratios, axis=1, keepdims=True))
        return block


def _log_of_positive(counts: np.ndarray) -> np.ndarray:
    return np.log(counts, out=np.full_like(counts, np.nan), where=counts > 0)


def decoding(encoding: Encoding, zero_fill: bool = False) -> Transform:
    """How to read the values, without any transform yet."""
    return Transform(
        "none", zero_fill=zero_fill, **{name: value for name, value in vars(encoding).items() if name != "kind"}
    )


def fit_transform(values: np.ndarray, encoding: Encoding, recipe: Recipe, varied: np.ndarray) -> Transform:
    """The published recipes only log raw counts."""
    given = decoding(encoding, recipe.zero_fill)
    if not recipe.by_kind:
        return replace(given, name="log") if encoding.kind == "counts" and not encoding.logged else given
    if encoding.kind != "counts":
        name = {"mutation": "mutated", "gistic": "calls"}.get(encoding.kind, "none")
        return replace(given, name=name)
    counts = replace(given, name="log", depth_reference=_depth_reference(values, given, varied))
    return replace(
        counts, pseudocount=_pseudocount(counts.normalised_counts(values[:: 1 + values.size // 2**22].copy()))
    )


def _depth_reference(values: np.ndarray, given: Transform, varied: np.ndarray) -> np.ndarray:
    """Depth is measured on the more abundant half of the features that most samples have."""

    def summarise(columns: slice) -> np.ndarray:
        counts = given.normalised_counts(values[:, columns].copy())
        typical, _, positive = column_moments(_log_of_positive(counts))
        return np.stack([typical, positive, (counts == 0).sum(axis=0)])

    typical, positive, zeros = np.hstack(in_parallel(summarise, blocks(*values.shape[::-1])))
    usable = varied & (positive + zeros >= len(values) / 2)
    common = usable & (zeros <= positive / 9)
    if common.sum() < FEWEST_DEPTH_FEATURES:
        common = usable & (positive >= np.sort(positive * usable)[-FEWEST_DEPTH_FEATURES:][0])
    if common.sum() >= 2 * FEWEST_DEPTH_FEATURES:
        common &= typical >= np.median(typical[common])
    return np.where(common, typical, np.nan).astype(np.float32)


def _pseudocount(counts: np.ndarray) -> float:
    """Near the limit of detection where zeros show one, and else negligible. It follows the unit, so that cancels."""
    positive = counts[counts > 0]
    if not len(positive):
        return 1.0
    median, limit = np.quantile(positive, [0.5, min(PSEUDOCOUNT_QUANTILE, np.mean(counts == 0))])
    return float(max(median / 1000, limit * min(1, 100 * np.mean(counts == 0))))
