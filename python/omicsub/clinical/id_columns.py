"""Which column names a table's patients, so that a row's number is never taken for a patient's."""

from __future__ import annotations

import re

import pandas as pd

from omicsub.clinical.columns import NAME_COLUMNS, bare_name, find_column
from omicsub.clinical.endpoints import endpoint_of
from omicsub.cohort.sample_ids import is_unnamed, patient_keys
from omicsub.errors import InputError, listing

RIVAL_SHARE = 0.8  # of a column's values that are distinct, and of the matches that the row names make
_NUMBER = "(id|no|nr|num|number|code|name)"
_PATIENT = re.compile(
    f"(patient|pat|u?subj(ect)?|case|participant|donor|individual|person|sample){_NUMBER}?"
    f"|(study|record|hospital|pt){_NUMBER}|pid|mrn"
)
_ROW_NUMBER = re.compile(r"|x|unnamed0|1|s?no|nr|n|num|number|index|idx|row(id|no|num|number|names?)?|serial(no)?")


def indexed_by_id(table: pd.DataFrame) -> pd.DataFrame:
    """A table in memory. An index of text, or one that was given a name, already holds the ids."""
    if table.index.name is not None and not _counts_rows(table.index):
        return table
    if table.index.dtype.kind not in "iuf":
        return table.set_index(name) if (name := find_column(table, ["sample"])) else table
    way_out = "Put the patients' ids in a column called 'sample', or in an index of that name"
    name = id_column(table, table.index, bool((table.index == 0).any()), way_out)  # pandas counts from 0
    return table if name is None else table.set_index(name)


def id_column_of_file(table: pd.DataFrame) -> str:
    """The first column plays the part of the index."""
    first = pd.Index(table.iloc[:, 0])
    keys = list(patient_keys(first))
    counted = _counts_rows(first) and ("0" in keys or keys == [str(row + 1) for row in range(len(keys))])
    name = id_column(table, first, counted, "Name the column of the patients' ids with `sample` when reading the file")
    return table.columns[0] if name is None else name


def id_column(table: pd.DataFrame, rows: pd.Index, counted: bool, way_out: str) -> str | None:
    """None where `rows` name the patients. They are `counted` where they may well be row numbers."""
    alike = [name for name, column in table.items() if _PATIENT.fullmatch(bare_name(name)) and _is_distinct(column)]
    name = find_column(table, NAME_COLUMNS) or (alike[0] if alike and (counted or rows.name == alike[0]) else None)
    if (name is None and is_unnamed(rows)) or bare_name(name) == "sample" or table.columns.has_duplicates:
        return name
    ids = patient_keys(rows if name is None else table[name])
    if (numbers := _numbers(ids)).empty:
        return name
    # Another column of ids is no danger where it has no number that these could be mistaken for.
    reach = numbers.max() * (10 if name is None else 1)
    others = {other: _numbers(keys) for other in alike if not (keys := patient_keys(table[other])).equals(ids)}
    rival = next((other for other, own in others.items() if own.min() <= reach and own.max() >= numbers.min()), None)
    if rival is None and name is None:
        rival = rival_column(table, ids, ids.union(patient_keys(numbers + 1)))
    if rival is not None:
        ours = "row names" if name is None and not rows.name else f"column {name or rows.name!r}"
        raise InputError(
            f"The patients could be named by the table's {ours} ({listing(ids[:3])}, ...) or by its column {rival!r}. "
            f"{way_out}."
        )
    return name


def rival_column(table: pd.DataFrame, rows: pd.Index, wanted: pd.Index) -> str | None:
    """A column that names the wanted patients about as well as the row names do, but in another order."""
    for name, column in table.items():
        if _is_distinct(column) and not endpoint_of(str(name)):
            ids = patient_keys(column)
            matches = len(wanted.intersection(ids))
            if matches and matches >= RIVAL_SHARE * len(wanted.intersection(rows)) and not ids.equals(rows):
                return str(name)
    return None


def _counts_rows(rows: pd.Index) -> bool:
    return bool(_ROW_NUMBER.fullmatch(bare_name(rows.name or ""))) and not _numbers(patient_keys(rows)).empty


def _is_distinct(column: pd.Series) -> bool:
    """Text or whole numbers that differ from row to row, as ids do."""
    whole = column.dtype.kind in "iuO" or (column.dtype.kind == "f" and (column.dropna() % 1 == 0).all())
    return whole and column.astype(str).nunique() >= RIVAL_SHARE * len(column)


def _numbers(keys: pd.Index) -> pd.Index:
    """Empty unless nearly all are whole numbers."""
    numbers = [float(key) for key in keys if key.isdecimal()]
    return pd.Index(numbers if len(numbers) >= RIVAL_SHARE * len(keys) else [], float)
