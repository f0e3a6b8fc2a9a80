"""Finding a table's columns by what they are called."""

from __future__ import annotations

import re
from collections.abc import Iterable

import pandas as pd

from omicsub.cohort.vocabulary import QUALIFIER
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
_QUALIFIER = re.compile(QUALIFIER)


def bare_name(column: object) -> str:
    """The plain name, without the table or the MuData modality that the column came from."""
    return plain_name(_QUALIFIER.sub("", str(column)).rpartition(":")[2])


def without_modality(table: pd.DataFrame, name: str) -> str:
    """A MuData's `rna:OS` is plain `OS` once the modalities' columns are merged."""
    field = str(name).partition(":")[2]
    return field if field and name not in table.columns and field in table.columns else name


def across_modalities(table: pd.DataFrame, name: str) -> pd.Series:
    """A column. In a MuData, `rna:OS` is filled in from `protein:OS` for the patients who have no RNA."""
    column, (modality, _, field) = table[name], str(name).partition(":")
    for other in table.columns:
        if field and field != "ch1" and str(other).endswith(f":{field}") and not str(other).startswith(f"{modality}:"):
            column = column.astype(object).where(column.notna(), table[other].astype(object).to_numpy())
    return column


def find_column(table: pd.DataFrame, wanted: Iterable[str]) -> str | None:
    """The table's own name for the first of the plain names that it has."""
    own = {plain_name(column): column for column in reversed(table.columns)}
    return next((own[name] for name in wanted if name in own), None)


def column_names(given: Iterable[str] | str) -> list[str]:
    """One name or several, each once."""
    return [given] if isinstance(given, str) else list(dict.fromkeys(given))


def require_columns(clinical: pd.DataFrame | None, names: Iterable[str | None]) -> None:
    wanted = [name for name in names if name is not None]
    if wanted and clinical is None:
        raise InputError(f"The column {listing(wanted)} was named, but no clinical table was given.")
    if clinical is not None and (unknown := [name for name in wanted if name not in clinical.columns]):
        raise InputError(f"The clinical table has no column {listing(unknown)}, only {listing(clinical.columns, 12)}.")
