"""Reading one omic from a file."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from omicsub.cohort.orientation import patients_in_rows
from omicsub.errors import InputError, listing, require_choice
from omicsub.files import PathLike
from omicsub.io.formats import hdf5
from omicsub.io.formats.maf import is_maf, read_maf
from omicsub.io.formats.parquet import is_parquet, read_parquet
from omicsub.io.text.columns import Columns, choose_columns
from omicsub.io.text.decimal_mark import decimal_mark
from omicsub.io.text.layout import find_layout, is_summary
from omicsub.io.text.matrix import read_values
from omicsub.io.text.source import existing_file, naming, open_lines
from omicsub.spelling import NO_NAME, unescape


@dataclass
class OmicFile:
    """A file's table as it lies there."""

    path: Path
    frame: pd.DataFrame
    in_rows: bool | None  # whether the patients are, if that is certain
    left_out: list[tuple[str, str, str]]

    def oriented(self) -> pd.DataFrame:
        if self.in_rows is None:
            raise InputError(
                f"Can't tell whether the patients of {str(self.path)!r} are its rows ({listing(self.frame.index[:2])}, "
                f"...) or its columns ({listing(self.frame.columns[:2])}, ...): "
                "set `patients_in` to 'rows' or 'columns'."
            )
        frame = self.frame if self.in_rows else self.frame.T
        frame.index.name, frame.columns.name = "sample", None
        frame.attrs["left_out"] = self.left_out
        return frame


def read_omic(
    path: PathLike, *, patients_in: str | None = None, decimal: str | None = None, sheet: str | None = None
) -> pd.DataFrame:
    """Read one omic, as its source publishes it.

    Parameters
    ----------
    path : str or Path
        Delimited text (compressed or not), GCT, MAF, Parquet, Excel or .h5ad.
    patients_in : {"rows", "columns"}, optional
        Where the file has its patients. Needed only where the names don't tell.
    decimal : {".", ","}, optional
        Needed only where the numbers don't tell, as when all are like 1,234.
    sheet : str, optional
        The worksheet, where there are several.

    Returns
    -------
    DataFrame
        Patients in rows, named as in the file. Repeats and normal tissue are settled when omics are matched.
    """
    return open_omic(path, patients_in, decimal, sheet).oriented()


def open_omic(
    path: PathLike, patients_in: str | None = None, decimal: str | None = None, sheet: str | None = None
) -> OmicFile:
    if patients_in is not None:
        require_choice("patients_in", patients_in, ("rows", "columns"))
    file = existing_file(path)
    with naming(file):
        if file.suffix.lower() in hdf5.SUFFIXES:
            if hasattr(data := hdf5.read_hdf5(file), "mod"):
                raise InputError("it holds several omics: give its path in place of the omics, or use read_study().")
            return OmicFile(file, data.to_df(), patients_in != "columns", [])
        opened = _open_parquet(file) if is_parquet(file) else _open_text(file, decimal, sheet)
    if patients_in is not None:
        opened.in_rows = patients_in == "rows"
    return opened


def _open_text(file: Path, decimal: str | None, sheet: str | None) -> OmicFile:
    with open_lines(file, sheet) as lines:
        layout = find_layout(lines)
        if is_maf(layout.header):
            return OmicFile(file, read_maf(layout), True, [])
        cells = (cell for row in layout.first_rows for cell in row[1:])
        mark = decimal_mark(cells, layout.separator, decimal)
        columns = choose_columns(layout.header, layout.first_rows, layout.preamble, mark)
        names, values = read_values(layout, columns, mark)
    # Xena's tab-separated matrices have "sample" in the corner, above the features.
    if layout.separator == "\t" and layout.header[columns.label].lower() == "sample":
        columns.patients_in_rows = None
    return _labelled(file, values, names, layout.header, columns)


def _open_parquet(file: Path) -> OmicFile:
    table = read_parquet(file)
    header = [str(name) for name in table.columns]
    columns = choose_columns(header, [list(map(str, row)) for row in table.head(50).to_numpy(object)], [], ".")
    values = table.iloc[:, columns.values].to_numpy(np.float32, na_value=np.nan)
    return _labelled(file, values, table.iloc[:, columns.label].fillna("").astype(str).tolist(), header, columns)


def _labelled(file: Path, values: np.ndarray, names: list[str], header: list[str], columns: Columns) -> OmicFile:
    rows = pd.Index([unescape(name) for name in names])
    across = pd.Index([unescape(header[position]) for position in columns.values])
    frame = pd.DataFrame(values, rows, across, copy=False)
    left_out = [("column", header[position], "an annotation") for position in columns.annotations]
    if len(rows) > 1 and names[0] in NO_NAME and np.isnan(values[0]).all():
        frame = frame.iloc[1:]  # a row of units
    if len(rows) > 1 and is_summary(rows[-1]):
        frame, left_out = frame.iloc[:-1], [*left_out, ("row", rows[-1], "a summary")]
    if len(across) > 1 and is_summary(across[-1]):
        frame, left_out = frame.iloc[:, :-1], [*left_out, ("column", across[-1], "a summary")]
    by_names = patients_in_rows(frame.index, frame.columns)
    return OmicFile(file, frame, columns.patients_in_rows if by_names is None else by_names, left_out)
