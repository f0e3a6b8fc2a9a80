"""Tables with one record to a row, such as a variant or a segment, of which a few named columns are read."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from operator import itemgetter
from pathlib import Path
from sys import intern

import numpy as np
import pandas as pd

from omicsub.errors import InputError
from omicsub.io.text.decimal_mark import decimal_mark
from omicsub.io.text.layout import Layout, find_layout, is_summary, split
from omicsub.io.text.source import naming, open_lines
from omicsub.spelling import name_text, parse_number, plain_name, unescape

Fields = dict[str, int]  # from a column's role to its position
SAMPLE_COLUMNS = (
    "tumorsamplebarcode",
    "sampleid",
    "sample",
    "samplename",
    "samplebarcode",
    "tumorsampleid",
    "patientid",
    "patient",
    "caseid",
    "icgcdonorid",
    "barcode",
)
GENE_COLUMNS = ("hugosymbol", "hugogenesymbol", "genesymbol", "gene", "symbol", "genename", "geneid", "entrezgeneid")
OPTIONAL_ROLES = ("status", "validation", "entrez", "reverse", "contaminant", "site")


@lru_cache(1)  # each format asks in turn
def _positions(header: tuple[str, ...]) -> dict[str, int]:
    return {plain_name(name): position for position, name in reversed(list(enumerate(header)))}


def find_fields(header: list[str], **names: Iterable[str]) -> Fields:
    """For each role that the header has, the position of the first of its plain names."""
    own = _positions(tuple(header))
    found = {role: next((own[name] for name in wanted if name in own), None) for role, wanted in names.items()}
    return {role: position for role, position in found.items() if position is not None}


@dataclass
class Records:
    cells: pd.DataFrame  # the columns, by role
    names: Mapping[str, str]  # what the table itself calls each
    comments: str = ""
    separator: str = "\t"
    decimal: str | None = None

    def text(self, role: str, respell: Callable[[str], str] = str) -> pd.Series:
        """Blank where the table lacks the column."""
        if role not in self.cells:
            return pd.Series("", self.cells.index, dtype=object)
        codes, values = pd.factorize(self.cells[role])
        texts = [respell(unescape(name_text(value))) for value in values]
        return pd.Series(np.array([*texts, ""], object)[codes], self.cells.index)

    def plain(self, role: str) -> pd.Series:
        return self.text(role, plain_name)

    def filled(self, role: str) -> pd.Series:
        text = self.text(role)
        if (blank := text == "").any():
            raise InputError(f"row {blank.argmax() + 1} below the header has no {self.names[role]}.")
        return text

    def numbers(self, role: str) -> np.ndarray:
        if self.cells[role].dtype.kind in "biuf":
            return np.asarray(self.cells[role].to_numpy(float, na_value=np.nan))
        codes, cells = pd.factorize(self.text(role))
        mark = decimal_mark([*cells, *map(str, self.cells.head(200).to_numpy().ravel())], self.separator, self.decimal)
        numbers = pd.to_numeric(cells, errors="coerce").to_numpy(float) if mark == "." else np.full(len(cells), np.nan)
        for position in np.flatnonzero(np.isnan(numbers)):
            if (number := parse_number(cells[position], mark)) is None:
                raise InputError(f"there is text where a number belongs: {cells[position]!r} in {self.names[role]!r}.")
            numbers[position] = number
        return np.asarray(numbers[codes])


def _record_cells(layout: Layout, fields: Fields) -> Iterator[tuple[str, ...]]:
    """Each row's first cell, and then its fields.

    Programs trim a record's empty cells at the end, so a row may stop after the last column that is needed.
    """
    separator, width, last = layout.separator, len(layout.header), max(fields.values())
    needed = 1 + max(position for role, position in fields.items() if role not in OPTIONAL_ROLES)
    wanted = itemgetter(0, *fields.values())
    for number, line in layout.whole_lines():
        if '"' in line or separator == " ":
            count = len(row := split(line, separator))
        else:  # a MAF has a hundred columns after those that are read
            row, count = line.split(separator, last + 1), line.count(separator) + 1
        if line[:1] != "#" and (needed <= count <= width or layout.cells(number, line)):
            yield wanted(row if count > last else row + [""] * last)


def read_records(layout: Layout, fields: Fields, decimal: str | None = None) -> Records:
    cells = map(intern, map(str.strip, chain.from_iterable(_record_cells(layout, fields))))
    rows = np.fromiter(cells, object).reshape(-1, 1 + len(fields))
    repeats_header = rows[:, 1] == layout.header[next(iter(fields.values()))]  # as files that were joined do
    rows = rows[rows[:, 1:].astype(bool).any(axis=1) & ~repeats_header]
    frame = pd.DataFrame(rows[: -1 if len(rows) and is_summary(rows[-1, 0]) else None, 1:], columns=list(fields))
    if frame.empty:
        raise InputError("it has a header but no rows.")
    names = {role: layout.header[position] for role, position in fields.items()}
    return Records(frame, names, "\n".join(map(" ".join, layout.preamble)), layout.separator, decimal)


def read_text_columns(path: Path) -> pd.DataFrame:
    """A small table as text, with its columns under their plain names."""
    with naming(path), open_lines(path, None) as lines:
        layout = find_layout(lines)
        rows = pd.DataFrame(list(layout.rows()), columns=list(map(plain_name, layout.header)))
    return rows.loc[:, ~rows.columns.duplicated() & (rows.columns != "")]
