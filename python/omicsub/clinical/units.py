"""The unit of a column of survival times."""

from __future__ import annotations

import numpy as np
import pandas as pd

from omicsub.clinical.columns import find_column
from omicsub.clinical.endpoints import unit_called, unit_in_name
from omicsub.errors import InputError, listing
from omicsub.spelling import plain_name

DAYS = {"days": 1.0, "weeks": 7.0, "months": 365.25 / 12, "years": 365.25, "hours": 1 / 24}
BULK = 0.9  # the quantile of the distinct times that tells days: a code such as 999 lies above it


def unit_of(clinical: pd.DataFrame, name: str, times: pd.Series, time_unit: str | None) -> str | None:
    """The unit in which the times are written; None where nothing tells it."""
    stated, known = unit_in_name(name) or _in_unit_column(clinical, name, time_unit), np.unique(times.dropna())
    # Times above 365 can only be days. Below, they may as well be months or years.
    like_days = len(known) > 0 and np.quantile(known, BULK, method="lower") > DAYS["years"]
    if stated is None or time_unit in (None, stated):
        return stated or time_unit or ("days" if like_days else None)
    if time_unit == "days" and (not like_days or stated == "hours"):  # the unit of the `time` that read_clinical adds
        return stated
    raise InputError(
        f"`time_unit` is {time_unit!r}, but the table says that {name!r} is in {stated}. Leave `time_unit` out or, "
        "if the table is wrong, correct it."
    )


def _in_unit_column(clinical: pd.DataFrame, name: str, time_unit: str | None) -> str | None:
    column = find_column(clinical, [stem + end for stem in (plain_name(name), "time") for end in ("unit", "units")])
    cells = [] if column is None else [cell for cell in clinical[column].dropna().unique() if str(cell).strip()]
    units = {unit_called(cell) for cell in cells}
    if len(units) > 1 or (units == {None} and time_unit is None):
        raise InputError(
            f"Column {column!r} gives the times' unit as {listing(cells)}: convert them all to one of {listing(DAYS)}."
        )
    return next(iter(units), None)
