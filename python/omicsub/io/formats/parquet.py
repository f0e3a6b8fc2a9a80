"""Parquet files."""

from __future__ import annotations

from pathlib import Path

import pandas as pd
from pyarrow import parquet

from omicsub.cohort.sample_ids import is_unnamed
from omicsub.limits import check_memory


def is_parquet(path: Path) -> bool:
    return path.suffix.lower() in (".parquet", ".pq")


def read_parquet(path: Path) -> pd.DataFrame:
    """The table, with its row names, if it has any, as the first column."""
    with parquet.ParquetFile(path) as file:
        check_memory("The table", 16 * file.metadata.num_rows * file.metadata.num_columns)
        table = file.read().to_pandas()
    if is_unnamed(table.index) and table.index.name is None:
        return table
    return pd.concat(
        [
            table.index.to_frame(index=False).set_axis([name or "" for name in table.index.names], axis=1),
            table.reset_index(drop=True),
        ],
        axis=1,
    )
