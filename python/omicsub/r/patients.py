"""Deciding what names the patients of an R data frame, whose row names may be ids or mere positions."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd

from omicsub.clinical.columns import NAME_COLUMNS, find_column
from omicsub.clinical.id_columns import rival_column
from omicsub.cohort.containers import Table
from omicsub.cohort.sample_ids import is_unnamed, patient_keys
from omicsub.errors import InputError, listing
from omicsub.r.columns import frame_from_r, id_text, names_from_r

TABLES = (
    "clinical",
    "new_clinical",
    "adjust",
    "new_adjust",
    "covariates",
)  # any other argument with patients holds labels
NOT_PATIENTS = ("regions", "tables", "features", "feature_map", "validation")
WAY_OUT = "Put the patients' ids in a column called 'sample'"


@dataclass
class NumberedRows:
    """A table with no column of ids, and numbers for row names."""

    frame: pd.DataFrame
    row_names: pd.Index
    kind: str  # "automatic", which are positions; "integer", which subsetting also leaves; or "text"


def patient_table(table: dict[str, Any], is_labels: bool) -> pd.DataFrame | NumberedRows:
    frame, kind = _without_copies(frame_from_r(table)), table["row_names"]
    if colours := table.get("colours"):
        frame.attrs["colours"] = colours
    if column := find_column(frame, ["sample"] if kind == "text" else NAME_COLUMNS):
        if (frame.columns == column).sum() > 1:
            raise InputError(f"The table has more than one column called {column!r}: keep one.")
        return frame.drop(columns=column).set_axis(id_text(frame[column]).rename("sample"))
    if kind == "automatic" and is_labels:
        return frame
    row_names = pd.Index(names_from_r(table["index"]), name="sample")
    if all(name.isdecimal() for name in patient_keys(row_names)):
        return NumberedRows(frame, row_names, kind)
    return frame.set_axis(row_names)


def _without_copies(frame: pd.DataFrame) -> pd.DataFrame:
    """cbind() repeats the columns that two tables share."""
    names = list(frame.columns)
    copies = [
        names.index(name) < position and frame.iloc[:, position].equals(frame.iloc[:, names.index(name)])
        for position, name in enumerate(names)
    ]
    return frame.loc[:, [not copy for copy in copies]] if any(copies) else frame


def settle_row_numbers(arguments: dict[str, Any]) -> dict[str, Any]:
    """Index each `NumberedRows` by id or by position, going by the patients of the call's other arguments."""

    def settled(value: Any, what: str) -> Any:
        if isinstance(value, dict):
            return {name: settled(item, what) for name, item in value.items()}
        return _settle(value, what, list(_patients(arguments, value))) if isinstance(value, NumberedRows) else value

    return {name: settled(value, name if name in TABLES else "subtypes") for name, value in arguments.items()}


def _patients(arguments: dict[str, Any], besides: NumberedRows) -> Iterator[pd.Index]:
    for name, value in arguments.items():
        if name in NOT_PATIENTS or value is besides:
            continue
        if isinstance(value, dict):
            yield from _patients(value, besides)
        elif isinstance(value, pd.Series | pd.DataFrame):
            yield value.index
        elif isinstance(value, Table):
            yield value.sample_names
        elif isinstance(value, NumberedRows) and value.kind != "automatic":
            yield value.row_names


def _settle(table: NumberedRows, what: str, others: list[pd.Index]) -> pd.DataFrame:
    if table.kind != "text" and any(map(is_unnamed, others)):
        return table.frame  # row by row, as cbind() would
    named = [patient_keys(names) for names in others if not is_unnamed(names)]
    rows, wanted = patient_keys(table.row_names), pd.Index([name for names in named for name in names])
    if rival := rival_column(table.frame, rows, wanted):
        if table.frame[rival].dtype.kind == "O" and not rows.isin(wanted).any():
            return table.frame.drop(columns=rival).set_axis(id_text(table.frame[rival]).rename("sample"))
        raise InputError(
            f"The patients of {what} could be named by its row names ({listing(rows[:3])}, ...) or by its column "
            f"{rival!r}. {WAY_OUT}."
        )
    # Names that are 1 to n in order say the same as positions do. Any others may be ids that the table has lost.
    if table.kind == "automatic" and not any(names.equals(rows) for names in named):
        if not named:
            return table.frame
        raise InputError(
            f"Nothing names the patients of {what}: its row names are R's automatic ones, which are positions, so it "
            f"can't be matched to {listing(wanted[:3])}. {WAY_OUT}, or in its row names."
        )
    return table.frame.set_axis(table.row_names)
