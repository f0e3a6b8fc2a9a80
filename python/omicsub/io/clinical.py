"""Reading a clinical table."""

from __future__ import annotations

import contextlib

import numpy as np
import pandas as pd

from omicsub.clinical.columns import NAME_COLUMNS, find_column
from omicsub.clinical.endpoints import usual_pair
from omicsub.clinical.survival import find_survival
from omicsub.clinical.variables import typed_column
from omicsub.errors import InputError, listing
from omicsub.files import PathLike
from omicsub.io.formats.parquet import is_parquet, read_parquet
from omicsub.io.text.decimal_mark import decimal_mark
from omicsub.io.text.layout import find_layout, is_summary
from omicsub.io.text.source import existing_file, naming, open_lines
from omicsub.spelling import NO_NAME, unescape


def read_clinical(
    path: PathLike, *, sample: str | None = None, decimal: str | None = None, sheet: str | None = None
) -> pd.DataFrame:
    """Read a table with one row per patient.

    Parameters
    ----------
    path : str or Path
        Delimited text, Parquet or Excel; cBioPortal's, Xena's and the GDC's tables as they are.
    sample : str, optional
        The column that names the patients; by default one with a usual name for it, or else the first.
    decimal, sheet
        As for `read_omic`.

    Returns
    -------
    DataFrame
        Indexed by sample. Overall survival under other usual names is added as `time` (in days) and `event`.
    """
    file = existing_file(path)
    with naming(file):
        if is_parquet(file):
            table = read_parquet(file)
            clinical = table.set_index(_name_column(table, sample))
        else:
            with open_lines(file, sheet) as lines:
                layout = find_layout(lines)
                rows = [row for row in layout.rows() if row != layout.header]
            clinical = _typed(pd.DataFrame(rows, columns=layout.header), sample, layout.separator, decimal)
    return _with_plain_survival(clinical.rename_axis(index="sample"))


def _with_plain_survival(clinical: pd.DataFrame) -> pd.DataFrame:
    """Add `time` and `event`, unless that would replace a column that holds something else."""
    usual, present = usual_pair(clinical.columns), {"time", "event"} & set(clinical.columns)
    if usual and len(present) < 2 and present <= {usual.time, usual.event}:
        # Survival that can't be decoded is reported when it is asked for; the other columns are of use without it.
        with contextlib.suppress(InputError):
            found = find_survival(clinical).in_unit("days")
            return clinical.assign(time=found.time, event=found.table["event"].to_numpy())
    return clinical


def _name_column(table: pd.DataFrame, sample: str | None) -> str:
    if sample is not None and sample not in table.columns:
        raise InputError(f"it has no column {sample!r}, only {listing(table.columns, 10)}.")
    return sample or find_column(table, NAME_COLUMNS) or table.columns[0]


def _typed(cells: pd.DataFrame, sample: str | None, separator: str, decimal: str | None) -> pd.DataFrame:
    cells = cells.loc[:, (cells.columns != "") | (cells != "").any()]
    if cells.columns.has_duplicates:
        raise InputError(f"it has more than one column called {listing(cells.columns[cells.columns.duplicated()])}.")
    cells = cells.set_index(_name_column(cells, sample))
    if len(cells) > 1 and cells.index[0] in NO_NAME and not cells.iloc[0].str.fullmatch(r"-?[.,]?\d[\d.,]*").any():
        cells = cells.iloc[1:]  # a row of units
    if len(cells) > 1 and is_summary(cells.index[-1]):
        cells = cells.iloc[:-1]
    if (cells.index == "").any():
        raise InputError(f"row {np.argmax(cells.index == '') + 1} below the header has no patient's name.")
    cells.index = cells.index.map(unescape)
    mark = decimal_mark(cells.to_numpy().ravel(), separator, decimal)
    return pd.DataFrame({name: typed_column(column, mark) for name, column in cells.items()}, cells.index)
