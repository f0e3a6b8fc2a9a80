"""Reading one omic from a file."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path

import numpy as np
import pandas as pd

from omicsub.cohort.containers import Table, annotated_table
from omicsub.cohort.orientation import patients_in_rows
from omicsub.cohort.row_names import is_locus, row_names
from omicsub.cohort.screening import screened
from omicsub.errors import InputError, listing, require_choice
from omicsub.files import PathLike
from omicsub.io.formats import gdc, geo, hdf5
from omicsub.io.formats.parquet import is_parquet, read_parquet
from omicsub.io.reshaping import find_format, reshaped
from omicsub.io.text.columns import Columns, choose_columns, is_corner, lists_patients
from omicsub.io.text.decimal_mark import decimal_mark
from omicsub.io.text.layout import layout_of, numbered_lines
from omicsub.io.text.matrix import Labels, read_values
from omicsub.io.text.records import read_records
from omicsub.io.text.source import existing_file, naming, open_lines, refuse_unused
from omicsub.progress import reporting, track
from omicsub.spelling import unescape


@dataclass
class OmicFile:
    """A file's table as it lies there: the table's samples are the file's rows."""

    path: Path
    table: Table
    in_rows: bool | None  # whether the patients are, if that is certain
    turnable: bool = True  # False where the format says who the patients are

    @property
    def axes(self) -> tuple[pd.Index, pd.Index]:
        return self.table.sample_names, self.table.feature_names

    def oriented(self) -> Table:
        if self.in_rows is None:
            rows, columns = self.axes
            raise InputError(
                f"Can't tell whether the patients of {str(self.path)!r} are its rows ({listing(rows[:2])}, ...) or "
                f"its columns ({listing(columns[:2])}, ...): set `patients_in` to 'rows' or 'columns'."
            )
        table = self.table if self.in_rows else self.table.transposed()
        table = replace(table, source=self.path.name).noting(table.source)
        if self.turnable:
            table = table.noting(f"patients in {'rows' if self.in_rows else 'columns'}")
        return screened(f"The file {str(self.path)!r}", table)


@reporting()
def read_omic(
    path: PathLike,
    *,
    patients_in: str | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    layer: str | None = None,
) -> pd.DataFrame:
    """Read one omic, as its source publishes it.

    Parameters
    ----------
    path : str or Path
        A matrix as delimited text (compressed or not), GCT, Parquet, Excel or .h5ad; a MAF, SEG file or long table; a
        GEO series matrix; MaxQuant's protein groups; GISTIC's all_lesions; or the folder of a GDC download of one
        omic, with its sample sheet.
    patients_in : {"rows", "columns"}, optional
        Where a matrix has its patients. Needed only where the names don't tell.
    decimal : {".", ","}, optional
        Needed only where the numbers don't tell, as when all are like 1,234.
    sheet : str, optional
        The worksheet, where there are several.
    layer : str, optional
        The layer of a .h5ad file to read in place of `.X`.

    Returns
    -------
    DataFrame
        Patients in rows, named as in the file. Repeats and normal tissue are settled when omics are matched.
        ``attrs["source"]`` says how the file was read, and ``attrs["left_out"]`` lists the rows and columns that are
        neither patients nor features. A MAF of more than 25 million cells (patients times genes) has sparse columns:
        ``.sparse.to_dense()`` makes an ordinary table of it, as is needed to edit cells or to write a file.

    Examples
    --------
    >>> import pathlib, omicsub
    >>> protein = omicsub.read_omic(pathlib.Path(omicsub.__file__).parent / "data" / "acc" / "protein.tsv.gz")
    >>> protein.shape
    (46, 33)
    """
    return open_omic(path, patients_in, decimal, sheet, layer).oriented().noted_frame()


def open_omic(
    path: PathLike,
    patients_in: str | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    layer: str | None = None,
    omic: str | None = None,
) -> OmicFile:
    """`omic` picks among those of a GDC download."""
    if patients_in is not None:
        require_choice("patients_in", patients_in, ("rows", "columns"))
    refuse_unused([path], sheet=sheet, layer=layer)
    if (place := Path(path).expanduser()).exists() and gdc.sample_sheets(place):
        return _open_download(place, omic)
    if place.is_dir():
        raise InputError(
            f"{str(path)!r} is a folder without a gdc_sample_sheet.tsv: add the sample sheet of a GDC download, or "
            "read a cBioPortal study with read_study()."
        )
    file = existing_file(path)
    with naming(file):
        if file.suffix.lower() in hdf5.SUFFIXES:
            if hasattr(data := hdf5.read_hdf5(file), "mod"):
                raise InputError("it holds several omics: give its path in place of the omics, or use read_study().")
            opened = OmicFile(file, annotated_table("it", data, layer), True)
        elif is_parquet(file):
            opened = _open_parquet(file, patients_in)
        else:
            opened = _open_text(file, patients_in, decimal, sheet)
    if patients_in is not None and opened.turnable:
        opened.in_rows = patients_in == "rows"
    return opened


def _open_download(place: Path, omic: str | None) -> OmicFile:
    files = gdc.list_files(place)
    offered = sorted(set(files["omic"]))
    if len(offered) > 1 and omic not in offered:
        raise InputError(
            f"{str(place)!r} holds several omics ({listing(offered, 6)}): give its path in place of the omics, or use "
            "read_study()."
        )
    (table,) = gdc.read_download(files, [str(omic)] if omic in offered else offered).values()
    return OmicFile(place, table, True, turnable=False)


def _open_text(file: Path, patients_in: str | None, decimal: str | None, sheet: str | None) -> OmicFile:
    with open_lines(file, sheet) as text:
        lines = track(numbered_lines(text), f"Lines read from {file.name}")
        top = list(islice(lines, 5))
        if any(line.startswith("##fileformat=VCF") for _, line in top):
            raise InputError("it is a VCF: convert the cohort's variants to one MAF, as vcf2maf does.")
        is_series = any(geo.is_metadata(line) for _, line in top)
        layout = layout_of(geo.table_lines(chain(top, lines)) if is_series else chain(top, lines))
        if found := find_format(layout.header):
            fields, to_table = found
            return OmicFile(file, to_table(read_records(layout, fields, decimal)), True, turnable=False)
        cells = (cell for row in layout.first_rows for cell in row[1:])
        mark = decimal_mark(cells, layout.separator, decimal)
        columns = choose_columns(layout.header, layout.first_rows, layout.preamble, mark)
        labels, values = read_values(layout, columns, mark)
    # Xena's tab-separated matrices have "sample" in the corner, above the features.
    if layout.separator == "\t" and layout.header[columns.label].lower() == "sample":
        columns.patients_in_rows = None
    if is_series:
        columns.note = "a GEO series matrix"
    return _labelled(file, values, labels, layout.header, columns, patients_in)


def _open_parquet(file: Path, patients_in: str | None) -> OmicFile:
    frame = read_parquet(file)
    if table := reshaped(frame):
        return OmicFile(file, table, True, turnable=False)
    header = [str(name) for name in frame.columns]
    if header[0] and not is_corner(header[0]) and all(dtype.kind in "biuf" for dtype in frame.dtypes):
        rows, columns = pd.Index([]), pd.Index(header)  # no column names the rows
        table = Table(frame.to_numpy(np.float32, na_value=np.nan), None, columns)
        return OmicFile(file, table, patients_in_rows(rows, columns) is not False)
    chosen = choose_columns(header, [list(map(str, row)) for row in frame.head(50).to_numpy(object)], [], ".")
    values = frame.iloc[:, chosen.values].to_numpy(np.float32, na_value=np.nan)
    labels = frame.iloc[:, chosen.labels(header)].astype("string").fillna("").to_numpy(object)
    return _labelled(file, values, labels, header, chosen, patients_in)


def _labelled(
    file: Path,
    values: np.ndarray,
    cells: list[Labels] | np.ndarray,
    header: list[str],
    columns: Columns,
    patients_in: str | None,
) -> OmicFile:
    candidates = columns.labels(header)
    labels = pd.DataFrame(cells, columns=[header[position] for position in candidates], dtype=object)
    across = pd.Index([unescape(header[position]) for position in columns.values])
    are_patients = patients_in == "rows" if patients_in else patients_in_rows(pd.Index(labels.iloc[:, 0]), across)
    names, used = row_names(labels, may_join=not are_patients)
    rows = pd.Index([unescape(name) for name in names.tolist()])
    may_be_long = columns.annotations and len(across) <= 6 and not is_locus(labels.columns)
    if may_be_long and len(rows) >= 3 * labels.iloc[:, used[0]].nunique():
        raise InputError(
            f"it is not a matrix, as the names in its column {header[columns.label]!r} repeat. If it is a long table, "
            "call its columns 'sample', 'feature' and 'value'."
        )
    unused = sorted({columns.label, *columns.annotations} - {candidates[position] for position in used})
    left_out = [("column", header[position], "an annotation") for position in unused]
    table, in_rows = Table(values, rows, across, left_out, source=columns.note), columns.patients_in_rows
    if used != [0]:
        table = table.noting(f"rows named by {' and '.join(labels.columns[used])}")
        in_rows = in_rows if (told := lists_patients(labels.columns[used[0]])) is None else told
    by_names = patients_in_rows(rows, across)
    return OmicFile(file, table, in_rows if by_names is None else by_names)
