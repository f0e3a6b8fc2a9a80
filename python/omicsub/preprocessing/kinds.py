"""Telling an omic's kind, and how it is written, from the bulk of its values: no single cell decides."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, get_args

import numpy as np
from scipy import sparse

from omicsub.aliases import Kind, Kinds
from omicsub.cohort.containers import dense
from omicsub.cohort.omic import Omic
from omicsub.errors import InputError, listing, require_choice
from omicsub.preprocessing.moments import column_moments

KINDS = get_args(Kind)
DISCRETE = ("mutation", "gistic")
GISTIC_CALLS = (-2, -1.5, -1, 0, 1, 2)
LARGEST_LOG = 40  # of intensities, in log2
STRAY_SHARE = 0.002
_SIGNATURE = re.compile(r"(SBS|DBS|ID|Signature)[._ ]?\d+[a-d]?|[ACGT][\[.(][CT][>.][ACGT][\].)][ACGT]")


@dataclass(frozen=True)
class Encoding:
    kind: str
    logged: bool = False  # counts given as log(x + c)
    log_base: float = 2.0  # unless the lowest counts tell another
    floor: float = 0.0  # the value that stands for a count of 0
    zero_is_missing: bool = False  # intensities with the floor for "not detected"
    diploid: float = 0.0  # 2 for absolute copy number
    by_ploidy: bool = False  # copies run above 4, so a sample's own ploidy is its baseline


class _Bulk:
    """An even sample of an omic's cells."""

    def __init__(self, values: Any) -> None:
        self.matrix = dense(values[:: 1 + values.shape[0] // 400, :: 1 + values.shape[1] // 2000])
        self.totals = np.nansum(dense(values[:10]), axis=1)
        self.cells = self.matrix[~np.isnan(self.matrix)]
        if not self.cells.any():  # the sample missed every value of a very sparse omic
            stored = values.data if sparse.issparse(values) else values[np.nan_to_num(values) != 0]
            self.cells = np.concatenate([self.cells, stored[:1000], [0]])
        self.positive = self.cells[self.cells > 0]
        self.zeros = float(np.mean(self.cells == 0))
        self.low, self.high = np.quantile(self.cells, [STRAY_SHARE, 1 - STRAY_SHARE], method="nearest")
        self.mean, self.sd, _ = column_moments(self.matrix)

    def nearly_all(self, holds: np.ndarray) -> bool:
        return bool((~holds).sum() <= max(STRAY_SHARE * np.count_nonzero(self.cells), self.cells.size > 50))

    @cached_property
    def whole(self) -> bool:
        return self.nearly_all(self.cells == np.round(self.cells))

    @cached_property
    def non_negative(self) -> bool:
        """Batch correction leaves counts slightly below 0."""
        return self.nearly_all(self.cells >= -0.02 * self.high) and bool(np.mean(self.cells < 0) < 0.2)

    @cached_property
    def multiplicative(self) -> bool:
        """Whether abundant features vary in proportion to their mean, as unlogged counts do in any unit."""
        varied = (self.mean > 0) & (self.sd > 0)
        mean, sd = np.log(self.mean[varied]), np.log(self.sd[varied])
        if len(mean) < 10 or self.high < 4 * np.median(self.positive):
            return False
        abundant = mean >= np.quantile(mean, 0.75)
        return bool(np.ptp(mean[abundant]) > 0.5 and np.polyfit(mean[abundant], sd[abundant], 1)[0] > 0.5)

    @cached_property
    def floor(self) -> float | None:
        """The lowest value, where many cells share it."""
        return float(self.low) if np.count_nonzero(self.cells == self.low) > max(4, self.cells.size / 300) else None

    @cached_property
    def log_base(self) -> float | None:
        """The base in which the samples' three lowest values are the logarithms of 0, 1 and 2 reads."""
        rows = (np.unique(row[row >= self.floor])[:3] for row in self.matrix[:20] if self.floor is not None)
        steps = np.array(
            [row[1:] - row[0] for row in rows if len(row) == 3 and 0.1 < row[1] - row[0] < row[2] - row[0] < 30]
        )
        for base in (2.0, np.e, 10.0) if len(steps) > 2 else ():
            reads = base ** steps.astype(float) - 1
            if np.mean(np.abs(reads[:, 1] / reads[:, 0] - 2) < 0.02) > 0.6:
                return base
        return None

    @cached_property
    def sporadic(self) -> bool:
        """Whether hardly a feature is in nearly every sample, as the abundant ones among sparse counts are."""
        return bool(np.mean((self.matrix > 0).mean(axis=0) > 0.9) < 0.03)

    @cached_property
    def shares_of_a_total(self) -> bool:
        return bool(np.allclose(self.totals, 1, atol=0.01))


def _detect_kind(bulk: _Bulk, features: Sequence[object]) -> str:
    cells = bulk.cells
    if bulk.nearly_all((cells == 0) | (cells == 1)):
        return "mutation"
    if not bulk.non_negative:
        if bulk.nearly_all(np.isin(cells, GISTIC_CALLS)):
            return "gistic"
        return "counts" if _are_logs_below_zero(bulk) else "continuous"
    if bulk.whole:
        signatures = all(_SIGNATURE.fullmatch(str(name)) for name in features[:20])
        if not signatures and _are_hits_per_gene(bulk):
            return "mutation"
        if not signatures and (bulk.high <= 2 or _are_copies(bulk)):
            return "gistic"
    elif _are_copies(bulk):
        return "gistic"
    elif np.mean(cells == 1) >= 0.25 and bulk.zeros < 0.1 and bulk.high > 1:  # copy ratios
        return "continuous"
    elif bulk.zeros > 0.6 and not bulk.log_base and _are_allele_fractions(bulk):
        return "mutation"
    if bulk.multiplicative or bulk.log_base or bulk.high > 100 or bulk.shares_of_a_total:
        return "counts"
    if bulk.high <= 1 or (bulk.high > 80 and bulk.low < 20):
        return "beta"
    return "counts" if bulk.whole or _are_logged_counts(bulk) else "continuous"


def _are_hits_per_gene(bulk: _Bulk) -> bool:
    return bool((bulk.zeros > 0.5 and np.mean(bulk.positive == 1) >= 0.8) or (bulk.zeros > 0.9 and bulk.sporadic))


def _are_copies(bulk: _Bulk) -> bool:
    diploid, polyploid = np.mean(bulk.cells == 2), max(np.mean(bulk.cells == 3), np.mean(bulk.cells == 4))
    return bool((diploid >= 0.25 or polyploid >= 0.3) and bulk.zeros < 0.1 and np.quantile(bulk.cells, 0.95) <= 10)


def _are_allele_fractions(bulk: _Bulk) -> bool:
    """Unlike sparse counts, they don't span orders of magnitude."""
    low, high = np.quantile(bulk.positive, [0.1, 0.99])
    return bool(high <= 100 and high < 50 * low and bulk.sporadic)


def _are_logged_counts(bulk: _Bulk) -> bool:
    """Genes differ in abundance by orders of magnitude, and by more than patients do."""
    unequal = bulk.mean.std() > max(0.5, 0.75 * np.median(bulk.sd))
    return bool(bulk.high <= LARGEST_LOG and (unequal or _zero_is_missing(bulk, logged=True)))


def _are_logs_below_zero(bulk: _Bulk) -> bool:
    """A pseudocount below 1 puts the zeros below 0."""
    return bulk.floor is not None and not bulk.whole and (bool(bulk.log_base) or _are_logged_counts(bulk))


def _zero_is_missing(bulk: _Bulk, logged: bool) -> bool:
    """Intensities leave a gap above 0. Counts in a small unit do too, but their lowest values are tied."""
    floor = bulk.floor or 0.0
    if not (bulk.cells == floor).any() or not len(above := bulk.cells[bulk.cells > floor]):
        return False
    if np.quantile(above, 0.01) < (3.5 + max(floor, 0) if logged else 100 * max(floor, 1)):
        return False
    lowest = (np.sort(row[row > floor])[: max(5, len(row) // 20)] for row in bulk.matrix[:20])
    return bool(np.mean([len(np.unique(row)) >= 0.7 * len(row) for row in lowest]) > 0.5)


def _counts_encoding(bulk: _Bulk) -> Encoding:
    like_logs = 1 < bulk.high <= LARGEST_LOG and not bulk.whole and not bulk.multiplicative
    logged = bool(like_logs or bulk.log_base or not bulk.non_negative)
    missing = _zero_is_missing(bulk, logged)
    return Encoding("counts", logged, bulk.log_base or 2.0, (bulk.floor or 0.0) * (logged or missing), missing)


def detect_encoding(omic: Omic, kind: str | None = None) -> Encoding:
    """`kind` is the user's or the file format's, if either gave one."""
    bulk = _Bulk(omic.values)
    logs = kind == "counts" and not bulk.non_negative and _are_logs_below_zero(bulk)
    if kind in ("counts", "mutation", "beta") and not bulk.non_negative and not logs:
        raise InputError(
            f"Omic {omic.name!r} is taken as {kind}, which can't be negative, but holds {bulk.cells.min():g}: set "
            "`kinds` to another kind."
        )
    kind = kind or _detect_kind(bulk, omic.features[:20])
    if kind == "counts":
        return _counts_encoding(bulk)
    copies = kind == "gistic" and bulk.non_negative and bool(bulk.high > 2)
    return Encoding(kind, diploid=2.0 * copies, by_ploidy=copies and bool(bulk.high > 4))


def is_non_negative(values: Any) -> bool:
    return _Bulk(values).non_negative


def declared_kinds(kinds: Kinds | None, omics: Sequence[str]) -> dict[str, str]:
    """Check the user's `kinds`: one for all omics, or some by name."""
    declared: dict[str, str] = dict.fromkeys(omics, kinds) if isinstance(kinds, str) else dict(kinds or {})
    if unknown := [name for name in declared if name not in omics]:
        raise InputError(f"kinds names {listing(unknown)}, but the omics are {listing(omics)}.")
    for name, kind in declared.items():
        require_choice(f"The kind of {name!r}", kind, KINDS)
    return declared
