"""Survival times and statuses as numbers, however they are written."""

from __future__ import annotations

import re

import numpy as np
import pandas as pd

from omicsub.clinical.columns import bare_name
from omicsub.clinical.endpoints import UNSPECIFIED
from omicsub.errors import InputError, listing
from omicsub.spelling import MISSING_NUMBER, folded, parse_number, plain_name

TIE_TOLERANCE = float(np.sqrt(np.finfo(float).eps))  # that of timefix in R's survival
_ANSWERS = {"yes": "1", "y": "1", "t": "1", "no": "0", "n": "0", "f": "0"}
_DEAD = "(dead|deceased|died|death)"
_RELAPSE = "(relapsed?|recurred|recurrence|progressed|progression)"
_OTHER_DEATH = f"doo?c|{_DEAD}(of|from)?(other|unrelated)(causes?|diseases?)?"
_OF_DEATH = ("OS", "DSS")
_LABELLED = re.compile(r"(\d+) ?[-=(. ] ?\(?([a-z].*)")  # as in "1 (dead)"
_NO_EVENT_NAME = re.compile("alive|living|survived|survivor|cnsr")
_EITHER_NAME = re.compile(f"cens|free$|(alive|living).*(status|{_DEAD})|(status|{_DEAD}).*(alive|living)")


def _status_of(label: str, endpoint: str) -> float | None:
    """None for a word that is unknown, or that leaves open whether this endpoint's event happened."""
    meanings = {
        f"{_DEAD}((of|from|with)(disease|cancer|tumou?r))?|dod|dwd|event|uncensored|notalive": 1.0,
        f"alive|living|censor(ed)?|not?({_DEAD}|event)|eventfree|aliveordeadtumorfree": 0.0,
        "ned|(alive)?(with)?noevidenceofdisease|alivewithoutdisease": 0.0,
        "awd|(alive|living)with(disease|cancer|tumou?r)": 0.0 if endpoint in (*_OF_DEATH, UNSPECIFIED) else None,
        _OTHER_DEATH: {"OS": 1.0, "DSS": 0.0}.get(endpoint),
        f"{_RELAPSE}+": None if endpoint in _OF_DEATH else 1.0,
        f"(disease|{_RELAPSE})free|not?{_RELAPSE}": 0.0,
    }
    return next((status for words, status in meanings.items() if re.fullmatch(words, label)), None)


def _decode(column: pd.Series, meanings: dict[object, float | None], expected: str, advice: str = "") -> pd.Series:
    unknown = [value for value, meaning in meanings.items() if meaning is None]
    if len(cells := column[column.isin(unknown)]):
        raise InputError(
            f"Column {column.name!r} should hold {expected}, but has {listing(cells.unique())} for "
            f"{listing(cells.index)}.{advice}"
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


def decode_statuses(column: pd.Series, endpoint: str) -> pd.Series:
    """1 for an event, 0 for none, and NaN where unknown. A label counts before its code, as in 1:DECEASED."""
    values = column.cat.categories if isinstance(column.dtype, pd.CategoricalDtype) else column.dropna().unique()
    codes: dict[object, float | None] = {}
    labelled: dict[object, float | None] = {}
    for value in values:
        written, _, label = folded(str(value)).partition(":")
        label = plain_name(found[2] if (found := _LABELLED.fullmatch(written)) else label or written)
        codes[value] = np.nan if written in MISSING_NUMBER else parse_number(_ANSWERS.get(label, written), ".")
        if (status := _status_of(label, endpoint)) is not None:
            labelled[value] = status
    used = {code for code in codes.values() if code is not None and code >= 0}
    offset = used in ({1, 2}, {2})  # R's survival package codes censored as 1 and dead as 2
    name = bare_name(column.name)
    inverted = bool(_NO_EVENT_NAME.search(name))
    if "cnsr" in name and 0 in used:  # CDISC numbers the reasons for censoring from 1
        codes = {value: code and float(np.sign(code)) for value, code in codes.items()}
    needs_codes = any(code in used for value, code in codes.items() if value not in labelled)
    if needs_codes and (_EITHER_NAME.search(name) or (inverted and offset)):
        raise InputError(
            f"Can't tell which value of {column.name!r} marks an event: columns of such a name are coded both ways. "
            "Give `event` a column called, say, 'died', with 1 for an event and 0 for none."
        )
    meanings: dict[object, float | None] = {}
    for value, code in codes.items():
        usable = code is not None and (np.isnan(code) or code - offset in (0, 1))
        meanings[value] = abs(code - offset - inverted) if code is not None and usable else None
    other_deaths = any(re.search(_OTHER_DEATH, plain_name(value)) for value in values) and endpoint == UNSPECIFIED
    advice = " A death from other causes is an event for OS but not for DSS: set `endpoint`." * other_deaths
    return _decode(column, meanings | labelled, "0/1, 1/2, TRUE/FALSE or Alive/Dead", advice)


def tie_near_equal(times: pd.Series) -> pd.Series:
    """Times that differ only by rounding error become the smallest of them."""
    distinct = np.unique(times.dropna())
    if len(distinct) < 2:
        return times
    firsts = distinct[np.append(True, np.diff(distinct) > TIE_TOLERANCE * max(np.abs(distinct).mean(), 1))]
    return times.where(times.isna(), firsts[np.searchsorted(firsts, times, side="right") - 1])
