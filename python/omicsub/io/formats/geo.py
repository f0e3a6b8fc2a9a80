"""GEO series matrices: a table between two marks, below lines of metadata that begin with "!"."""

from __future__ import annotations

import re
from collections.abc import Iterator

from omicsub.errors import InputError

_METADATA = re.compile(r"[\s\"]*!(series|sample)_", re.IGNORECASE)


def is_metadata(line: str) -> bool:
    return bool(_METADATA.match(line))


def table_lines(lines: Iterator[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    count = 0
    for number, line in lines:
        if not is_metadata(line):
            count += 1
            yield number, line
        elif "table_begin" in line.lower():
            count = 0
        elif "table_end" in line.lower():
            if count < 2:
                raise InputError("this series matrix has no values: GEO keeps them in the series' supplementary files.")
            return
    raise InputError("it is cut short, as it has no line !series_matrix_table_end.")
