"""Finding survival in a clinical table, however it is named and coded."""

from __future__ import annotations

import numpy as np
import pandas as pd

from omicsub.clinical.columns import find_column, require_columns
from omicsub.errors import InputError, listing, require_choice, warn
from omicsub.spelling import MISSING_NUMBER, folded, parse_number, plain_name

DAYS = {"days": 1.0, "weeks": 7.0, "months": 365.25 / 12, "years": 365.25}
_OVERALL = ("os", "overallsurvival", "survival")
TIMES = ("time", *(name + unit for name in (*_OVERALL, "time") for unit in ("time", *DAYS, "")), "futime")
EVENTS = (
    "event",
    *(name + word for name in _OVERALL for word in ("status", "event")),
    "os",
    "vitalstatus",
    "demographicvitalstatus",
    "vitalstatusdemographic",
    "status",
    "death",
    "fustat",
)
DEATH_TIMES = ("daystodeath", "demographicdaystodeath", "daystodeathdemographic", "deathdaysto")
FOLLOW_UP_TIMES = (
    "daystolastfollowup",
    "diagnosesdaystolastfollowup",
    "daystolastfollowupdiagnoses",
    "lastcontactdaysto",
)
_STATUSES = {
    **dict.fromkeys(("dead", "deceased", "died", "death", "event", "yes", "y", "t", "recurred/progressed"), 1.0),
    **dict.fromkeys(("alive", "living", "censored", "no", "n", "f", "diseasefree"), 0.0),
}


def outcomes(clinical: pd.DataFrame, time: str | None = None, event: str | None = None) -> pd.DataFrame:
    """`time` and a 0/1 `event`, NaN where unknown. ``attrs["days"]`` is the time's unit, NaN if unclear."""
    require_columns(clinical, [time, event])
    if not (columns := _find_columns(clinical, time, event)):
        raise InputError(
            f"Found no survival among {listing(clinical.columns, 12)}: name the `time` and `event` columns."
        )
    status, if_dead, if_alive = (clinical[name] for name in columns)
    died = _events(status)
    times = np.where(died == 1, _times(if_dead), _times(if_alive))
    found = pd.DataFrame({"time": times, "event": died}, clinical.index)
    # With no unit in its name, a time above 365 can only be days. Below, it may as well be months or years.
    unnamed = 1.0 if np.nanmax(times, initial=0) > DAYS["years"] else np.nan
    found.attrs["days"] = next((days for unit, days in DAYS.items() if unit[:-1] in plain_name(if_dead.name)), unnamed)
    return found


def per_year(survival: pd.DataFrame, time_unit: str | None) -> float:
    """How many of the time's units make a year; NaN, with a warning, where the unit is unclear."""
    if time_unit is not None:
        require_choice("time_unit", time_unit, DAYS)
    days = DAYS[time_unit] if time_unit else survival.attrs["days"]
    if np.isnan(days):
        warn("The survival times could be days, months or years: set `time_unit` to get survival by years.")
    return float(DAYS["years"] / days)


def _find_columns(clinical: pd.DataFrame, time: str | None, event: str | None) -> tuple[str, str, str] | None:
    """The status, the time of the dead and the time of the living, which only the GDC keeps apart."""
    # Xena's OS is the status beside OS.time; elsewhere OS is the time beside a status.
    others = find_column(clinical, [name for name in TIMES if name != "os"])
    event = event or find_column(clinical, [name for name in EVENTS if name != "os" or others or time])
    time = time or find_column(clinical.drop(columns=event or []), TIMES)
    if_dead, if_alive = time or find_column(clinical, DEATH_TIMES), time or find_column(clinical, FOLLOW_UP_TIMES)
    return (event, if_dead, if_alive) if event and if_dead and if_alive else None


def has_outcomes(clinical: pd.DataFrame) -> bool:
    return _find_columns(clinical, None, None) is not None


def outcome_columns(clinical: pd.DataFrame) -> list[str]:
    """The columns that describe overall survival, and so are not covariates."""
    names = {*TIMES, *EVENTS, *DEATH_TIMES, *FOLLOW_UP_TIMES}
    return [column for column in clinical.columns if plain_name(column) in names]


def _decode(column: pd.Series, meanings: dict[object, float | None], expected: str) -> np.ndarray:
    if unknown := [value for value, meaning in meanings.items() if meaning is None]:
        patients = column.index[column.isin(unknown)]
        raise InputError(
            f"Column {column.name!r} should hold {expected}, but has {listing(unknown)} for {listing(patients)}."
        )
    return np.array([meanings.get(value, np.nan) for value in column.astype(object).where(column.notna(), None)], float)


def _times(column: pd.Series) -> np.ndarray:
    if column.dtype.kind == "m":
        column = column / pd.Timedelta(days=1)
    if column.dtype.kind in "iuf":
        return np.asarray(column.to_numpy(float, na_value=np.nan))
    return _decode(column, {value: parse_number(str(value), ".") for value in column.dropna().unique()}, "times")


def _status(value: object) -> float | None:
    text = folded(str(value))
    if text in MISSING_NUMBER:
        return float("nan")
    return _STATUSES.get(text.rstrip("."), parse_number(text.partition(":")[0], "."))


def _events(column: pd.Series) -> np.ndarray:
    meanings = {value: _status(value) for value in column.dropna().unique()}
    # R's survival package codes censored as 1 and dead as 2.
    offset = {meaning for meaning in meanings.values() if meaning is not None and meaning >= 0} in ({1, 2}, {2})
    for value, meaning in meanings.items():
        if meaning is not None and not np.isnan(meaning):
            meanings[value] = meaning - offset if meaning - offset in (0, 1) else None
    return _decode(column, meanings, "0/1, 1/2, TRUE/FALSE or Alive/Dead")
