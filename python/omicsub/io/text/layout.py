"""Finding a text table's separator and its header, below any title, comment and empty rows."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TextIO

from omicsub.errors import InputError
from omicsub.limits import check_file_size
from omicsub.spelling import NO_NAME, SUMMARIES, plain_name

SEPARATORS = "\t;,| "  # in order of preference: a decimal comma makes commas look regular too
HEAD_LINES = 300
FEWEST_HEAD_LINES = 12
HEAD_CHARACTERS = 2**21
LONGEST_LINE = 2**28
GCT_VERSIONS = ("#1.2", "#1.3")
_NUMBER = re.compile(r"[-+]?\d*[.,]?\d+(e[-+]?\d+)?", re.IGNORECASE)


@dataclass
class Layout:
    separator: str
    preamble: list[list[str]]
    header: list[str]
    first_rows: list[list[str]]  # a preview: they are in `lines` too
    lines: Iterator[tuple[int, str]]  # everything below the header, numbered
    units: Sequence[str] = ()  # by column, where a row below the header gives them

    def cells(self, number: int, line: str) -> list[str] | None:
        """A line's cells, as many as the header has; None for an empty or comment line."""
        cells = split(line, self.separator)
        width = len(self.header)
        if not any(cells) or (cells[0].startswith("#") and (len(cells) != width or not any(cells[1:]))):
            return None
        if len(cells) < width or any(cells[width:]):
            raise InputError(
                f"line {number} ({cells[0][:40]!r}) has {len(cells)} cells where the header has {width}, so the "
                "file is ragged or cut short."
            )
        return cells[:width]

    def whole_lines(self) -> Iterator[tuple[int, str]]:
        """The lines, with quoted cells that run over several lines put together again."""
        for number, line in self.lines:
            while '"' in line and _ends_in_open_quote(line, self.separator) and (more := next(self.lines, None)):
                line += "\n" + more[1]
            yield number, line

    def rows(self) -> Iterator[list[str]]:
        return (cells for number, line in self.whole_lines() if (cells := self.cells(number, line)))


def _ends_in_open_quote(line: str, separator: str) -> bool:
    return line.count('"') % 2 == 1 and line[: line.rindex('"')].rstrip(' "')[-1:] in ("", separator)


def split(line: str, separator: str) -> list[str]:
    if '"' in line:
        text = line.strip() if separator == " " else line
        cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True))
    else:
        cells = line.split(None if separator == " " else separator)
    return [cell.strip() for cell in cells]


def numbered_lines(file: TextIO) -> Iterator[tuple[int, str]]:
    size = 0
    for number, line in enumerate(iter(lambda: file.readline(LONGEST_LINE), ""), 1):
        size += len(line)
        check_file_size(size)
        if len(line) == LONGEST_LINE:
            raise InputError(f"line {number} is longer than the limit of {LONGEST_LINE // 2**20} MB.")
        line = line.removeprefix("\ufeff")  # a byte-order mark
        if line and not line.isspace():
            yield number, line.rstrip("\n\x1a")


def find_layout(file: TextIO) -> Layout:
    return layout_of(numbered_lines(file))


def layout_of(lines: Iterator[tuple[int, str]]) -> Layout:
    head, size = [], 0
    for numbered in lines:
        head.append(numbered)
        size += len(numbered[1])
        if len(head) >= HEAD_LINES or (size > HEAD_CHARACTERS and len(head) >= FEWEST_HEAD_LINES):
            break
    if not head:
        raise InputError("it is empty.")
    texts = [text for _, text in head]
    separator = max(SEPARATORS, key=lambda candidate: _regularity(texts, candidate))
    rows = [split(text, separator) for text in texts]
    width = _usual_width(rows)
    if width < 2:
        raise InputError("it has only one column; cells must be separated by tabs, commas, semicolons or spaces.")
    position = _header_position(rows, width)
    header, body = rows[position], [row for row in rows[position + 1 :] if len(row) >= width and any(row)]
    if not any(any(row) for row in rows[position + 1 :]):
        raise InputError("it has a header but no rows.")
    if len(header) == width - 1 and any(row[width - 1] for row in body):
        header = ["", *header]  # R's write.table leaves out the corner
    while len(header) > 2 and not header[-1] and not any(any(row[len(header) - 1 :]) for row in body):
        header = header[:-1]
    body = [row[: len(header)] for row in body if len(row) >= len(header)]
    below, units = position + 1, []
    if len(body) > 1 and rows[below][: len(header)] == body[0] and _is_units(header, body[0], body[1:]):
        units, body, below = body[0], body[1:], below + 1
    return Layout(separator, rows[:position], header, body, chain(head[below:], lines), units)


def _is_units(header: list[str], row: list[str], later: list[list[str]]) -> bool:
    """A row of units has no number, and no name where the later rows have theirs."""
    if any(map(_NUMBER.fullmatch, row)) or len(set(filter(None, header))) < sum(map(bool, header)):
        return False  # under repeated names it tells a sample's measures apart
    names = [at for at in range(len(row)) if not any(_NUMBER.fullmatch(other[at]) for other in later)]
    return all(row[at] in NO_NAME for at in names or [0])


def _usual_width(rows: list[list[str]]) -> int:
    """Ties go to the later rows, which are data and not titles."""
    widths = Counter(len(row) for row in reversed(rows) if len(row) > 1 and not row[0].startswith("#"))
    return widths.most_common(1)[0][0] if widths else 0


def _regularity(lines: list[str], separator: str) -> float:
    """How many lines the separator cuts into the same number of cells; a tab or semicolon is rarely there by chance."""
    if not any(separator in line for line in lines):
        return 0
    try:
        rows = [split(line, separator) for line in lines if not line.startswith("#")]
    except csv.Error:
        return 0
    width = _usual_width(rows)
    first = next((position for position, row in enumerate(rows) if len(row) == width), 0)
    short_header = first > 0 and len(rows[first - 1]) == width - 1 > 1
    regular = sum(len(row) == width for row in rows) + short_header
    return regular * (2 if separator == "\t" else 0.7 if separator == " " else 1)


def _header_position(rows: list[list[str]], width: int) -> int:
    if rows[0][0] in GCT_VERSIONS and len(rows) > 2:
        return 2
    used = max(sum(map(bool, row)) for row in rows if len(row) >= width - 1 and not row[0].startswith("#"))
    for position, row in enumerate(rows):
        filled = [cell for cell in row if cell]
        is_title = len(filled) < 0.75 * (used - 1) or (len(row) > 1 and filled == row[:1])
        if is_title or len(row) < min(width, used) - 1 or row[0].startswith("#"):
            continue
        numbers = [cell for cell in row[1:] if _NUMBER.fullmatch(cell)]
        if 2 * len(numbers) <= len(row[1:]) or _are_numbered_names(row):
            return position
        above = rows[position - 1]
        if position and len(above) == len(row) and above[0].startswith("#"):
            above[0] = above[0].lstrip("# ")
            return position - 1
        if len(set(row)) == len(row) and all(cell.isdecimal() for cell in numbers):
            return position
        break
    raise InputError("it has no header row that names its columns.")


def _are_numbered_names(row: list[str]) -> bool:
    """Names such as 1.1, 1.2 and 2.1 are numbers too, but come after a corner that is blank or a word."""
    corner = r"|(gene|feature|sample|patient|probe|hugo)?[ _.]?(id|name|symbol)?"
    return len(set(row)) == len(row) and bool(re.fullmatch(corner, row[0], re.IGNORECASE))


def is_summary(name: str) -> bool:
    """A spreadsheet's row or column of totals."""
    return plain_name(name) in map(plain_name, SUMMARIES)
