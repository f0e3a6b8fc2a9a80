"""Which of a matrix's columns hold values, which names the rows, and which only annotate them."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import cast

import numpy as np

from omicsub.cohort.orientation import is_feature_name
from omicsub.cohort.vocabulary import ANNOTATION, CLINICAL, CLINICAL_OR_GENE, MEASURES, OUTCOME, PATIENT_ID, called
from omicsub.errors import InputError, listing, warn
from omicsub.io.text.layout import GCT_VERSIONS
from omicsub.spelling import MISSING_NUMBER, parse_number, plain_name

_FEATURE_CORNER = rf"{ANNOTATION}|features?_(id|name)?|genes?|probes?|id_ref|mirna_(id)?|hybridization_ref"


@dataclass
class Columns:
    label: int
    values: list[int]
    annotations: list[int]
    rows_to_skip: int = 0  # below the header
    promised_rows: int | None = None
    patients_in_rows: bool | None = None  # as far as the layout itself tells
    note: str = ""  # the format, or the measure that was chosen

    def labels(self, header: list[str]) -> list[int]:
        """The columns that may name the rows, the likeliest first."""
        return [self.label, *(position for position in self.annotations if header[position])]


def is_corner(name: str) -> bool:
    """Whether a column of this name holds the rows' names."""
    return bool(called([plain_name(name)], f"id|{_FEATURE_CORNER}|{PATIENT_ID}")[0])


@dataclass
class _Preview:
    """The top of a table."""

    header: list[str]
    rows: list[list[str]]
    decimal: str

    def filled(self) -> list[int]:
        return [position for position, name in enumerate(self.header) if name or any(r[position] for r in self.rows)]

    def is_text(self, position: int, among: slice = slice(None)) -> bool:
        cells = [row[position] for row in self.rows[among] if row[position].lower() not in MISSING_NUMBER]
        return bool(cells) and all(parse_number(cell, self.decimal) is None for cell in cells)

    def numbers(self, position: int) -> list[float] | None:
        """The column's values, if all are numbers."""
        numbers = [parse_number(row[position], self.decimal) for row in self.rows]
        return None if None in numbers else cast("list[float]", numbers)

    def counts_rows(self, position: int) -> bool:
        numbers = self.numbers(position)
        return numbers is not None and any(numbers == list(range(first, first + len(numbers))) for first in (0, 1))


def choose_columns(header: list[str], rows: list[list[str]], preamble: list[list[str]], decimal: str) -> Columns:
    if preamble and preamble[0][0] in GCT_VERSIONS:
        return _gct_columns(header, preamble)
    preview = _Preview(header, [row for row in rows[:200] if not row[0].startswith("#")], decimal)
    filled = preview.filled()
    label = _label_column(preview, filled[0])
    # pandas and R write their row numbers under no name.
    counters = {p for p in filled if p != label and not header[p] and (p == filled[0] or preview.counts_rows(p))}
    others = [position for position in filled if position != label and position not in counters]
    if len(preview.rows) > 1 and others and all(preview.is_text(position, slice(1)) for position in others):
        return _two_line_columns(preview, label, others)

    known = counters | set(np.flatnonzero(called(header, ANNOTATION)).tolist()) - {label}
    annotations = known | {position for position in others if preview.is_text(position)}
    clinical = np.flatnonzero(called(header, f"{OUTCOME}|{CLINICAL}|{CLINICAL_OR_GENE}")).tolist()
    known |= {position for position in clinical if position != label and preview.numbers(position) is None}
    annotations |= known
    if not (values := [position for position in others if position not in annotations]):
        raise InputError("it has no column of numbers.")
    if strays := [header[position] for position in sorted(annotations - known) if position > values[0]]:
        warn(f"Column {listing(strays)} holds text and no numbers, and was left out.")
    if unnamed := [position for position in values if not header[position]]:
        raise InputError(f"column {unnamed[0] + 1} has values but no name.")
    return Columns(label, values, sorted(annotations), patients_in_rows=lists_patients(header[label]))


def _label_column(preview: _Preview, first: int) -> int:
    """The first column names the rows, unless it holds their numbers or values, and a later one has text."""
    header = preview.header
    if not preview.rows or is_corner(header[first]) or not (numbers := preview.numbers(first)):
        return first
    texts = [position for position in range(first + 1, len(header)) if preview.is_text(position)]
    if not header[first] and not preview.counts_rows(first):
        # These may be names, such as Entrez ids; beside a column of patients they are a filtered table's row numbers.
        return next((position for position in texts if lists_patients(header[position])), first)
    if texts:
        return min(texts, key=lambda position: not is_corner(header[position]))
    like_next = re.sub(r"\d+", "0", header[first]) == re.sub(r"\d+", "0", "".join(header[first + 1 : first + 2]))
    fractions = sum(not row[first].isdecimal() for row in preview.rows) > len(numbers) / 2
    if header[first] and (fractions or like_next or is_feature_name(header[first])):
        raise InputError(f"no column names its rows: the first, {header[first]!r}, holds values.")
    return first


def lists_patients(name: str) -> bool | None:
    """Whether a column of this name lists patients."""
    corner = plain_name(name)
    if called([corner], PATIENT_ID)[0]:
        return True
    return False if called([corner], _FEATURE_CORNER)[0] and corner != "name" else None


def _gct_columns(header: list[str], preamble: list[list[str]]) -> Columns:
    sizes = [int(cell) for row in preamble[1:2] for cell in row if cell]
    features, samples, row_notes, column_notes = sizes if len(sizes) == 4 else (*sizes, 1, 0)
    if len(header) != 1 + row_notes + samples:
        raise InputError(f"its second line promises {samples} samples, but it has {len(header) - 1 - row_notes}.")
    values = list(range(1 + row_notes, len(header)))
    return Columns(0, values, list(range(1, 1 + row_notes)), column_notes, features, patients_in_rows=False, note="GCT")


def _two_line_columns(preview: _Preview, label: int, others: list[int]) -> Columns:
    """Firehose's second header line names one or more measures for each sample."""
    second = preview.rows[0]
    measures = {position: plain_name(second[position]) for position in others}
    offered = {measures[position] for position in others if not preview.is_text(position, slice(1, None))}
    known = [name for measure in MEASURES for name in sorted(offered) if called([name], measure)[0]]
    if not offered:
        raise InputError("it has no column of numbers.")
    if not known and len(offered) > 1:
        raise InputError(f"its row {second[label]!r} holds text where numbers belong, such as {second[others[0]]!r}.")
    chosen = known[0] if known else offered.pop()
    values = [position for position in others if measures[position] == chosen]
    in_rows = lists_patients(preview.header[label])
    return Columns(label, values, [], rows_to_skip=1, patients_in_rows=in_rows, note=second[values[0]])
