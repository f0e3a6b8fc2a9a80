"""Any clinical table as the evidence needs it: by patient, one row each, with its variables tidied."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from omicsub.clinical.columns import NAME_COLUMNS, find_column
from omicsub.cohort.sample_ids import FIRST_NORMAL_CODE, patient_keys, tissue_codes
from omicsub.errors import InputError, listing
from omicsub.spelling import MISSING, folded, parse_number, unescape


def by_patient(clinical: Any) -> pd.DataFrame:
    """A table, indexed by the patients' keys. A patient may still have several rows."""
    if not isinstance(clinical, pd.DataFrame):  # whose own columns are attributes too
        clinical = getattr(clinical, "obs", clinical)
    if not isinstance(clinical, pd.DataFrame):
        raise InputError(f"clinical must be a table with a row per patient, or a path, not {type(clinical).__name__}.")
    numbered = pd.api.types.is_integer_dtype(clinical.index)
    if clinical.index.name is None and (name := find_column(clinical, NAME_COLUMNS if numbered else ["sample"])):
        clinical = clinical.set_index(name)
    clinical = clinical[tissue_codes(clinical.index) < FIRST_NORMAL_CODE]
    return clinical.set_axis(patient_keys(clinical.index))


def one_row_each(table: pd.DataFrame) -> pd.DataFrame:
    """Merge a patient's repeated rows, which must not contradict each other."""
    if table.index.is_unique:
        return table
    groups = table.groupby(level=0, sort=False)
    conflicts = groups.nunique() > 1
    if conflicts.any(axis=None):
        raise InputError(
            f"Patients {listing(conflicts.index[conflicts.any(axis=1)])} have several rows that disagree on "
            f"{listing(conflicts.columns[conflicts.any()])}: keep one row for each."
        )
    return groups.first()


def tidy_column(column: pd.Series) -> pd.Series:
    """Text that is all numbers becomes numbers, and one category typed in several ways becomes one."""
    if column.dtype.kind != "O" or isinstance(column.dtype, pd.CategoricalDtype):
        return column
    cells = pd.Series(typed_column(column.astype(object).where(column.notna(), "").astype(str).str.strip(), "."))
    if cells.dtype.kind == "O":
        spelling = {folded(text).rstrip("."): text for text in sorted(set(cells.dropna()), reverse=True)}
        cells = cells.map(lambda text: spelling[folded(text).rstrip(".")], na_action="ignore")
    return cells.set_axis(column.index).rename(column.name)


def typed_column(cells: pd.Series, decimal: str) -> np.ndarray:
    numbers = {cell: parse_number(cell, decimal) for cell in set(cells)}
    parsed = [number for number in numbers.values() if number is not None]
    # Codes such as 007 are names, not amounts.
    if len(parsed) == len(numbers) and not np.isnan(parsed).all() and not cells.str.fullmatch(r"0\d+").any():
        return np.array([numbers[cell] for cell in cells])
    return np.array([np.nan if cell.lower() in MISSING else unescape(cell) for cell in cells], object)
