"""Finding a table's columns by what they are called."""

from __future__ import annotations

from collections.abc import Iterable

import pandas as pd

from omicsub.errors import InputError, listing
from omicsub.spelling import plain_name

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
