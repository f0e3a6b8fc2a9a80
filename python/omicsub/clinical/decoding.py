"""Survival times and statuses as numbers, however they are written."""

from __future__ import annotations

import numpy as np
import pandas as pd

from omicsub.errors import InputError, listing
from omicsub.spelling import MISSING_NUMBER, folded, parse_number, plain_name

TIE_TOLERANCE = float(np.sqrt(np.finfo(float).eps))  # that of timefix in R's survival
_EVENT = "dead deceased died death event yes y t recurredprogressed progression progressed recurred recurrence relapse"
_EVENT += " relapsed deadwithtumor"
_NO_EVENT = "alive living censored censor no n f noevent diseasefree progressionfree noprogression notprogressed"
_NO_EVENT += " notrecurred norecurrence norelapse aliveordeadtumorfree"
_STATUSES = dict.fromkeys(_EVENT.split(), 1.0) | dict.fromkeys(_NO_EVENT.split(), 0.0)


def _decode(column: pd.Series, meanings: dict[object, float | None], expected: str) -> pd.Series:
    unknown = [value for value, meaning in meanings.items() if meaning is None]
    if len(cells := column[column.isin(unknown)]):
        raise InputError(
            f"Column {column.name!r} should hold {expected}, but has {listing(cells.unique())} for "
            f"{listing(cells.index)}."
        )
    return column.astype(object).map(meanings).astype(float)


def decode_times(column: pd.Series) -> pd.Series:
    """NaN where unknown. A duration becomes days."""
    if column.dtype.kind == "M":
        raise InputError(f"Column {column.name!r} holds dates: `time` must be the time since diagnosis or entry.")
    if column.dtype.kind == "m":
        column = column / np.timedelta64(1, "D")
    if column.dtype.kind not in "iuf":
        column = _decode(column, {value: parse_number(str(value), ".") for value in column.dropna().unique()}, "times")
    return column.astype(float).replace([np.inf, -np.inf], np.nan)


def decode_statuses(column: pd.Series) -> pd.Series:
    """1 for an event, 0 for none, and NaN where unknown. A label counts before its code, as in 1:DECEASED."""
    values = column.cat.categories if isinstance(column.dtype, pd.CategoricalDtype) else column.dropna().unique()
    parts = {value: folded(str(value)).partition(":") for value in values}
    labelled = {value: _STATUSES.get(plain_name(label or code)) for value, (code, _, label) in parts.items()}
    codes = {
        value: np.nan if code in MISSING_NUMBER else parse_number(code, ".") for value, (code, *_) in parts.items()
    }
    # R's survival package codes censored as 1 and dead as 2.
    offset = {code for code in codes.values() if code is not None and code >= 0} in ({1, 2}, {2})
    meanings: dict[object, float | None] = {}
    for value, code in codes.items():
        usable = code is not None and (np.isnan(code) or code - offset in (0, 1))
        meanings[value] = code - offset if code is not None and usable else None
    meanings |= {value: meaning for value, meaning in labelled.items() if meaning is not None}
    return _decode(column, meanings, "0/1, 1/2, TRUE/FALSE or Alive/Dead")


def tie_near_equal(times: pd.Series) -> pd.Series:
    """Times that differ only by rounding error become the smallest of them."""
    distinct = np.unique(times.dropna())
    if len(distinct) < 2:
        return times
    firsts = distinct[np.append(True, np.diff(distinct) > TIE_TOLERANCE * max(np.abs(distinct).mean(), 1))]
    return times.where(times.isna(), firsts[np.searchsorted(firsts, times, side="right") - 1])
