"""Any clinical table as the evidence needs it: by patient, one row each, with its variables tidied."""

from __future__ import annotations

import re

import numpy as np
import pandas as pd

from omicsub.aliases import AnnotatedData
from omicsub.clinical.id_columns import indexed_by_id
from omicsub.cohort.containers import obs_table
from omicsub.cohort.sample_ids import is_tumour, is_unnamed, patient_keys
from omicsub.errors import InputError, listing
from omicsub.spelling import MISSING, NOT_KNOWN, folded, minus_signs, parse_number, unescape

_BOUND = re.compile(r"[<>\u2264\u2265]=? ?([\d.]+)|([\d.]+) ?(?:\+|(?:or|and) (?:older|over|above|more))")


def by_patient(clinical: pd.DataFrame | AnnotatedData) -> pd.DataFrame:
    """A table, indexed by the patients' keys or, without names, by position. A patient may have several rows."""
    table = obs_table(clinical) if hasattr(clinical, "obs_names") else clinical
    if not isinstance(table, pd.DataFrame):
        raise InputError(f"clinical must be a table with a row per patient, or a path, not {type(clinical).__name__}.")
    if len(twice := table.columns[table.columns.duplicated()]):
        raise InputError(f"The clinical table has more than one column called {listing(twice)}: keep one.")
    table = indexed_by_id(table)
    if is_unnamed(table.index):
        return table
    table = table[is_tumour(table.index)]
    return table.set_axis(patient_keys(table.index))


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
    if column.dtype.kind == "m":
        return column / np.timedelta64(1, "D")
    if column.dtype.kind != "O":
        return column
    text = column.astype(object).where(column.notna(), "").astype(str).str.strip()
    text = text.mask(text.str.lower().isin(NOT_KNOWN), "")
    bounds = _bounds(set(text))
    if isinstance(column.dtype, pd.CategoricalDtype) and not bounds:  # its levels and their order were chosen
        return merge_spellings(column.where(~text.str.lower().isin(MISSING - minus_signs(text)).to_numpy()))
    cells = typed_column(text.map(lambda cell: bounds.get(cell, cell)), ".")
    return merge_spellings(pd.Series(cells, column.index, name=column.name))


def _bounds(cells: set[str]) -> dict[str, str]:
    """The numbers for cells such as "90+" and "<0.1", in a column that otherwise holds amounts and not ranges."""
    words = {cell: _BOUND.fullmatch(folded(cell)) for cell in cells if parse_number(cell, ".") is None}
    bounds = {cell: bound[1] or bound[2] for cell, bound in words.items() if bound}
    if len(bounds) < len(words) or len(cells) <= 3 * len(bounds):
        return {}
    # Ages above 89 are withheld for privacy.
    return {cell: "90" if cell.replace(" ", "") == ">89" else number for cell, number in bounds.items()}


def merge_spellings(column: pd.Series) -> pd.Series:
    """Words that differ only in case, spacing or a final full stop become one."""
    ordered = isinstance(column.dtype, pd.CategoricalDtype)
    values = column.cat.categories if ordered else column.dropna().unique()
    words = sorted((value for value in values if isinstance(value, str)), key=str.strip)
    first: dict[str, str] = {}
    spelling = {word: first.setdefault(folded(word).rstrip("."), word.strip()) for word in words}
    if all(word == merged for word, merged in spelling.items()):
        return column
    merged = column.astype(object).map(lambda value: spelling.get(value, value))
    levels = list(dict.fromkeys(spelling.get(value, value) for value in values))
    return merged.astype(pd.CategoricalDtype(levels, column.cat.ordered)) if ordered else merged


def typed_column(cells: pd.Series, decimal: str) -> np.ndarray:
    numbers = {cell: parse_number(cell, decimal) for cell in set(cells)}
    parsed = [number for number in numbers.values() if number is not None]
    # Codes such as 007 are names, not amounts.
    if len(parsed) == len(numbers) and not np.isnan(parsed).all() and not cells.str.fullmatch(r"0\d+").any():
        return np.array([numbers[cell] for cell in cells])
    missing = MISSING - minus_signs(numbers)
    return np.array([np.nan if cell.lower() in missing else unescape(cell) for cell in cells], object)
