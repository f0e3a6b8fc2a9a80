"""Reading the numbers of a text matrix, at the same speed whether it is tall or wide.

Parsers that work column by column slow down on 400,000 columns. Here the cells of many lines are handed to Arrow
as one long column instead.
"""

from __future__ import annotations

import re
from array import array
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import numpy as np
import pyarrow as pa
from pyarrow import csv

from omicsub.errors import InputError
from omicsub.io.text.columns import Columns
from omicsub.io.text.layout import Layout, split
from omicsub.limits import MOST_FEATURES, check_memory
from omicsub.spelling import parse_number

CHUNK_CHARACTERS = 2**23
COMMON_MISSING = ["", "NA", "NaN", "nan", "N/A", "null", "NULL", "#N/A"]
Labels = tuple[str, ...]  # a row's cells in `Columns.labels`


def read_values(layout: Layout, columns: Columns, decimal: str) -> tuple[list[Labels], np.ndarray]:
    """The rows' labels, and their values as float32."""
    names: list[Labels] = []
    values = array("f")  # grows in place, so that the matrix is never held twice

    def append(chunk: list[tuple[Labels, str]]) -> None:
        own_names, texts = map(list, zip(*chunk, strict=True))
        numbers = _parse(texts, layout, columns, own_names, decimal)
        check_memory("The rest of the file", 8 * numbers.nbytes)
        values.frombytes(numbers.view(np.uint8))
        names.extend(own_names)
        if len(names) > MOST_FEATURES:
            raise InputError(f"it has more than the limit of {MOST_FEATURES:,} rows.")

    # Arrow parses one chunk while the next is being cut up.
    with ThreadPoolExecutor(1) as parser:
        parsing = parser.submit(lambda: None)
        for chunk in _chunks(_rows(layout, columns)):
            parsing.result()
            parsing = parser.submit(append, chunk)
        parsing.result()
    if columns.promised_rows not in (None, len(names)):
        raise InputError(f"its second line promises {columns.promised_rows} rows, but it has {len(names)}.")
    return names, np.frombuffer(values, np.float32).reshape(len(names), len(columns.values))


def _rows(layout: Layout, columns: Columns) -> Iterator[tuple[Labels, str]]:
    """Each row's labels, and its values one to a line. Regular lines are never split into cells."""
    separator, first, labels = layout.separator, columns.values[0], columns.labels(layout.header)
    trailing = columns.label < first and columns.values == list(range(first, len(layout.header)))
    leading_cells = re.compile(rf'(?:(?:"[^"]*"|[^"{separator}]*)[{separator}]){{{first}}}')
    for number, line in islice(layout.lines, columns.rows_to_skip, None):
        lead = leading_cells.match(line) if trailing and line[0] not in f"#{separator}" else None
        rest = line[lead.end() :] if lead else ""
        regular = rest.count(separator) == len(columns.values) - 1 and '"' not in rest and rest[:1] not in separator
        if lead and regular and (separator != " " or "  " not in line):
            yield tuple(map(split(lead[0], separator).__getitem__, labels)), rest.replace(separator, "\n")
        elif cells := layout.cells(number, line):
            name = cells[columns.label]
            if not name and columns.annotations and layout.header[columns.annotations[0]].lower().startswith("entrez"):
                name = cells[columns.annotations[0]]  # cBioPortal leaves the symbol of some genes blank
            yield (name, *(cells[at] for at in labels[1:])), "\n".join([cells[position] for position in columns.values])


def _chunks(rows: Iterator[tuple[Labels, str]]) -> Iterator[list[tuple[Labels, str]]]:
    chunk, size = [], 0
    for row in rows:
        chunk.append(row)
        size += len(row[1]) + 1
        if size > CHUNK_CHARACTERS:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


def _parse(rows: list[str], layout: Layout, columns: Columns, names: list[Labels], decimal: str) -> np.ndarray:
    text = "\n".join([*rows, ""])
    try:
        table = csv.read_csv(
            pa.py_buffer(text.encode()),
            csv.ReadOptions(column_names=["value"], block_size=2**19),
            csv.ParseOptions(delimiter="\x1f", quote_char=False, ignore_empty_lines=False),
            csv.ConvertOptions(column_types={"value": pa.float32()}, null_values=COMMON_MISSING, decimal_point=decimal),
        )
        return np.asarray(table["value"].to_numpy())
    except pa.ArrowInvalid:
        pass
    # Rarer spellings, or text that must be named.
    cells = text.split("\n")[:-1]
    meanings = {cell: parse_number(cell, decimal) for cell in set(cells)}
    numbers = [meanings[cell] for cell in cells]
    if None in numbers:
        row, column = divmod(position := numbers.index(None), len(columns.values))
        raise InputError(
            f"there is text where a number belongs: {cells[position].strip()!r} in row {names[row][0]!r}, column "
            f"{layout.header[columns.values[column]]!r}."
        )
    with np.errstate(over="ignore"):
        return np.array(numbers, np.float32)
