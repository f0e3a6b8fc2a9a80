"""Telling an omic's kind from its values."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from omicsub.cohort.containers import dense
from omicsub.errors import InputError, listing, require_choice

KINDS = ("counts", "continuous", "beta", "mutation", "gistic", "as_is")
DISCRETE = ("mutation", "gistic")
TRANSFORMS = {"counts": "log", "mutation": "any"}  # the other kinds have "none"
LARGEST_LOGGED_VALUE = 100


def _range(values: Any) -> tuple[float, float]:
    if sparse.issparse(values):
        return float(values.min()), float(values.max())
    return float(np.nanmin(values)), float(np.nanmax(values))


def detect_kind(values: Any) -> str:
    low, high = _range(values)
    probe = dense(values[:: max(1, values.shape[0] // 500), :: max(1, values.shape[1] // 2000)])
    probe = probe[~np.isnan(probe)]
    whole = low.is_integer() and high.is_integer() and bool((probe == np.round(probe)).all())
    if whole and low >= 0 and (high <= 1 or (np.mean(probe == 0) > 0.5 and np.mean(probe > 5) < 0.05)):
        return "mutation"
    if whole and low >= -2 and high <= 2:
        return "gistic"
    if low >= 0 and (whole or high > LARGEST_LOGGED_VALUE):
        return "counts"
    return "beta" if low >= 0 and high <= 1 else "continuous"


def declared_kinds(kinds: Mapping[str, str] | str | None, omics: Sequence[str]) -> dict[str, str]:
    """Check the user's `kinds`: one for all omics, or some by name."""
    declared = dict.fromkeys(omics, kinds) if isinstance(kinds, str) else dict(kinds or {})
    if unknown := [name for name in declared if name not in omics]:
        raise InputError(f"kinds names {listing(unknown)}, but the omics are {listing(omics)}.")
    for name, kind in declared.items():
        require_choice(f"The kind of {name!r}", kind, KINDS)
    return declared


def check_kind(name: str, kind: str, values: Any, hint: str = "") -> None:
    """Refuse values that the kind's transform would turn into nonsense."""
    if kind in ("counts", "mutation", "beta") and (low := _range(values)[0]) < 0:
        raise InputError(f"Omic {name!r} is taken as {kind}, which can't be negative, but holds {low:g}{hint}.")


def kind_of(name: str, values: Any, declared: dict[str, str]) -> str:
    if name not in declared:
        return detect_kind(values)
    check_kind(name, declared[name], values)
    return declared[name]
