"""Writing a result as a CSV file."""

from __future__ import annotations

from pathlib import Path

import pandas as pd

from omicsub.spelling import escape


def write_csv(table: pd.DataFrame, path: Path) -> None:
    """Text that a spreadsheet would run as a formula gets an apostrophe, which our readers take off again."""
    table = pd.DataFrame(table)  # without its attrs, which pandas would copy for each column
    table = table.reset_index() if table.index.name else table.copy()
    for name in table.columns[[dtype.kind not in "biuf" for dtype in table.dtypes]]:
        table[name] = table[name].astype(object).map(escape)
    table.rename(columns=escape).to_csv(path, index=False, lineterminator="\n")
