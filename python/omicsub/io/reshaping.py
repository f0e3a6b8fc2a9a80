"""Tables that are not matrices, each recognised by its header and read by its own format."""

from __future__ import annotations

from collections.abc import Callable

import pandas as pd

from omicsub.cohort.containers import Table
from omicsub.io.formats import gistic, long, maf, maxquant, seg
from omicsub.io.text.records import Fields, Records

FORMATS = (maf, seg, maxquant, gistic, long)
MOST_COLUMNS = 20_000  # anything wider is a matrix


def find_format(header: list[str]) -> tuple[Fields, Callable[[Records], Table]] | None:
    if len(header) > MOST_COLUMNS:
        return None
    return next(((fields, module.to_table) for module in FORMATS if (fields := module.fields(header))), None)


def reshaped(frame: pd.DataFrame) -> Table | None:
    """The matrix that a data frame stands for, or None if it is one already."""
    if frame.shape[1] > MOST_COLUMNS or frame.empty:
        return None
    index = [str(name) for name in frame.index.names if name is not None and name not in frame.columns]
    header = [*index, *map(str, frame.columns)]
    if not (found := find_format(header)):
        return None
    fields, to_table = found
    columns = (frame.reset_index(index) if index else frame).reset_index(drop=True).iloc[:, list(fields.values())]
    return to_table(Records(columns.set_axis(list(fields), axis=1), {role: header[at] for role, at in fields.items()}))
