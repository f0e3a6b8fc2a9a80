"""The pieces that a section of the report is made of."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd
from matplotlib.figure import Figure


@dataclass
class Picture:
    name: str  # of its files
    figure: Figure
    caption: str


@dataclass
class Sheet:
    """A table. Its CSV file has all of it; the page shows `preview`, or its first rows."""

    name: str
    table: pd.DataFrame
    caption: str | None  # None for a file that the page does not show
    columns: Sequence[str] | None = None
    preview: pd.DataFrame | None = None


Block = Picture | Sheet | str
