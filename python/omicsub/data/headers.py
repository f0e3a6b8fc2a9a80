"""Finding a table's columns by what they are called."""

from __future__ import annotations

import re
from collections.abc import Iterable

import pandas as pd

from omicsub.errors import InputError, listing

NAME_COLUMNS = (
    "sample",
    "sampleid",
    "samplename",
    "patient",
    "patientid",
    "bcrpatientbarcode",
    "casesubmitterid",
    "casessubmitterid",
    "submitterid",
    "barcode",
    "id",
)


def plain_name(name: object) -> str:
    """A column's name without what varies between sources: case, spaces and punctuation."""
    return re.sub(r"[^a-z0-9]", "", str(name).lower())


def find_column(table: pd.DataFrame, wanted: Iterable[str]) -> str | None:
    """The table's own name for the first of the plain names that it has."""
    own = {plain_name(column): column for column in reversed(table.columns)}
    return next((own[name] for name in wanted if name in own), None)


def require_columns(clinical: pd.DataFrame | None, names: Iterable[str | None]) -> None:
    wanted = [name for name in names if name is not None]
    if wanted and clinical is None:
        raise InputError(f"The column {listing(wanted)} was named, but no clinical table was given.")
    if clinical is not None and (unknown := [name for name in wanted if name not in clinical.columns]):
        raise InputError(f"The clinical table has no column {listing(unknown)}, only {listing(clinical.columns, 12)}.")


def is_summary(name: str) -> bool:
    """A spreadsheet's row or column of totals."""
    return plain_name(name) in ("total", "totals", "grandtotal", "sum", "mean", "average")
