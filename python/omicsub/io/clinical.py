"""Reading a clinical table."""

from __future__ import annotations

import contextlib
from pathlib import Path

import numpy as np
import pandas as pd

from omicsub.clinical.columns import bare_name, find_column
from omicsub.clinical.decoding import decode_times
from omicsub.clinical.endpoints import follow_up_columns, has_survival, outcome_columns, unit_called, usual_pair
from omicsub.clinical.id_columns import id_column_of_file
from omicsub.clinical.survival import find_survival
from omicsub.clinical.variables import typed_column
from omicsub.cohort.sample_ids import is_barcode, patient_keys
from omicsub.errors import InputError, listing
from omicsub.files import PathLike
from omicsub.io.formats.parquet import is_parquet, read_parquet
from omicsub.io.text.decimal_mark import decimal_mark
from omicsub.io.text.layout import find_layout, is_summary
from omicsub.io.text.source import SHEET_SUFFIXES, existing_file, naming, open_lines
from omicsub.io.tumour_samples import sample_key
from omicsub.spelling import parse_number, plain_name, unescape


def read_clinical(
    path: PathLike, *, sample: str | None = None, decimal: str | None = None, sheet: str | None = None
) -> pd.DataFrame:
    """Read a table with one row per patient.

    Parameters
    ----------
    path : str or Path
        Delimited text, Parquet or Excel. The tables of cBioPortal, Xena and Firehose are read as they are, and so is
        the GDC's clinical.tsv, or its folder, with the follow_up.tsv beside it.
    sample : str, optional
        The column that names the patients; by default one with a usual name for it, or else the first, unless that
        only numbers the rows.
    decimal : {".", ","}, optional
        The decimal mark, where the numbers don't tell.
    sheet : str, optional
        The worksheet, in a workbook that has several.

    Returns
    -------
    DataFrame
        Indexed by sample. Overall survival under other usual names is copied to `time` (in days, where its unit is
        known) and `event`, unless the table uses these names for something else.

    Examples
    --------
    >>> import pathlib, tempfile, omicsub
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     file = pathlib.Path(folder, "patients.csv")
    ...     _ = file.write_text("PATIENT_ID,OS_MONTHS,OS_STATUS\\nP1,24,1:DECEASED\\nP2,48,0:LIVING\\n")
    ...     omicsub.read_clinical(file)[["time", "event"]].to_numpy().tolist()
    [[730.5, 1.0], [1461.0, 0.0]]
    """
    file = existing_file(_in_folder(Path(path).expanduser()) or path)
    with naming(file):
        if is_parquet(file):
            table = read_parquet(file)
            clinical = table.set_index(_name_column(table, sample))
        else:
            cells, separator = _cells(file, sheet)
            if not len(cells):
                raise InputError("it has a header but no rows.")
            clinical = _typed(_by_sample(cells, sample), separator, decimal, file.suffix.lower() in SHEET_SUFFIXES)
    return _with_plain_survival(_with_follow_up(clinical, file).rename_axis(index="sample"))


def read_portal_clinical(patients: Path | None, samples: Path | None, kept: dict[str, str]) -> pd.DataFrame | None:
    """A cBioPortal study's patients, with the columns of the sample that was `kept` for each, by `sample_key`."""
    clinical = None if patients is None else read_clinical(patients)
    if samples is None:
        return clinical
    own = read_clinical(samples, sample="SAMPLE_ID")
    own = own.set_axis(own.index.map(sample_key).map(kept)).loc[:, own.columns.map(bare_name) != "patientid"]
    own = own[own.index.notna() & ~own.index.duplicated()]
    if clinical is None:
        return own
    if has_survival(clinical.columns):  # a time from one file must not meet a status from the other
        own = own.drop(columns=outcome_columns(own.columns))
    keys, own_keys = patient_keys(clinical.index), patient_keys(own.index)
    unlisted = ~own_keys.isin(keys)
    if unlisted.any():
        clinical = pd.concat([clinical, own.loc[unlisted, []]])
    added = (
        own.set_axis(own_keys).drop(columns=clinical.columns, errors="ignore").reindex(keys.append(own_keys[unlisted]))
    )
    return pd.concat([clinical, added.set_axis(clinical.index)], axis=1)


def clinical_files(folder: Path) -> list[Path]:
    """The tables of the GDC's clinical downloads."""
    return sorted(folder.glob("clinical.tsv*")) or sorted(folder.glob("*/clinical.tsv*"))


def _in_folder(path: Path) -> Path | None:
    """The table of a clinical download from the GDC, if `path` is a folder."""
    if not path.is_dir():
        return None
    if len(found := clinical_files(path)) != 1:
        raise InputError(f"The folder {str(path)!r} has {len(found)} files called clinical.tsv: give the table's path.")
    return found[0]


def _cells(file: Path, sheet: str | None) -> tuple[pd.DataFrame, str]:
    """The cells as text, and their separator. A time's unit in a row of units becomes a column, such as `OS_unit`."""
    with open_lines(file, sheet) as lines:
        layout = find_layout(lines)
        rows = [row for row in layout.rows() if row != layout.header]
    units = {
        f"{name}_unit": unit
        for name, unit in zip(layout.header, layout.units, strict=False)
        if unit_called(unit) and not bare_name(name).startswith("age") and f"{name}_unit" not in layout.header
    }
    return pd.DataFrame(rows, columns=layout.header).assign(**units), layout.separator


def _with_follow_up(clinical: pd.DataFrame, file: Path) -> pd.DataFrame:
    """The GDC keeps the days to each visit in a file of their own. The last of them becomes a column."""
    beside = file.with_name(file.name.replace("clinical", "follow_up"))
    if beside == file or not beside.is_file() or "daystodeath" not in map(bare_name, clinical.columns):
        return clinical
    with naming(beside):
        with open_lines(beside, None) as lines:
            if sum(1 for line in lines if line.strip()) < 2:  # a project without visits
                return clinical
        visits = _cells(beside, None)[0]
        if not (columns := [name for name in follow_up_columns(visits.columns) if name not in clinical.columns]):
            return clinical
        visits = _by_sample(visits, clinical.index.name if clinical.index.name in visits.columns else None)
        last = visits[columns].apply(decode_times).groupby(level=0).max()
    return clinical.assign(**{name: days.reindex(clinical.index).to_numpy() for name, days in last.items()})


def _with_plain_survival(clinical: pd.DataFrame) -> pd.DataFrame:
    """Add `time` and `event`, unless that would replace a column that holds something else."""
    usual, present = usual_pair(clinical.columns), {"time", "event"} & set(clinical.columns)
    if usual and len(present) < 2 and present <= {usual.time, usual.event}:
        # Survival that can't be decoded is reported when it is asked for; the other columns are of use without it.
        with contextlib.suppress(InputError):
            found = find_survival(clinical)
            if usual.time != "time":
                if find_column(clinical, ["timeunit", "timeunits"]):  # it would misstate the copy's unit
                    return clinical
                found = found.in_unit("days")
            return clinical.assign(time=found.time, event=found.table["event"].to_numpy())
    return clinical


def _name_column(table: pd.DataFrame, sample: str | None) -> str:
    if sample is None:
        return id_column_of_file(table)
    if (name := sample if sample in table.columns else find_column(table, [plain_name(sample)])) is None:
        raise InputError(f"it has no column {sample!r}, only {listing(table.columns, 10)}.")
    return name


def _by_sample(cells: pd.DataFrame, sample: str | None) -> pd.DataFrame:
    """Patients in rows, indexed by their names."""
    cells = cells.loc[:, (cells.columns != "") | (cells != "").any()]
    if _has_patients_in_columns(cells):
        fields = cells.set_index(cells.columns[0]).drop("Composite Element REF", errors="ignore")  # Firehose's filler
        cells = fields.T.rename_axis(index=cells.columns[0], columns=None).reset_index()
        sample = sample or cells.columns[0]
    if cells.columns.has_duplicates:
        raise InputError(f"it has more than one column called {listing(cells.columns[cells.columns.duplicated()])}.")
    cells = cells.set_index(_name_column(cells, sample))
    if len(cells) > 1 and is_summary(cells.index[-1]):
        cells = cells.iloc[:-1]
    if (cells.index == "").any():
        raise InputError(f"row {np.argmax(cells.index == '') + 1} below the header has no patient's name.")
    return cells.set_axis(cells.index.map(unescape))


def _has_patients_in_columns(cells: pd.DataFrame) -> bool:
    """Barcodes head the columns, or the names of a time and a status stand in the first column."""
    first = cells.iloc[:, 0]
    return (
        len(cells.columns) > 1
        and first.is_unique
        and (all(map(is_barcode, cells.columns[1:])) or (not outcome_columns(cells.columns) and has_survival(first)))
    )


def _typed(cells: pd.DataFrame, separator: str, decimal: str | None, from_workbook: bool) -> pd.DataFrame:
    flat = cells.to_numpy().ravel()
    # A workbook's numbers arrive with a decimal point in any locale; only what was typed as text can have a comma.
    mark = decimal_mark([cell for cell in flat if "," in cell] if from_workbook else flat, separator, decimal)
    if from_workbook and mark == ",":
        numbers = {cell: parse_number(cell, mark) for cell in set(flat) if "," in cell}
        cells, mark = cells.map(lambda cell: cell if numbers.get(cell) is None else str(numbers[cell])), "."
    return pd.DataFrame({name: typed_column(column, mark) for name, column in cells.items()}, cells.index)
