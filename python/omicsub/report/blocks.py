"""The pieces that a section of the report is made of."""

from __future__ import annotations

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from omicsub.io.write import write_csv
from omicsub.report.figure_files import save_figure
from omicsub.report.fonts import fit_fonts

MOST_ROWS_SHOWN = 60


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


def render(block: Block, assets: Path) -> dict[str, Any]:
    """Write the block's own files, and return what the page shows of it."""
    if isinstance(block, Picture):
        boxes = fit_fonts(block.figure)
        image = assets / "figures" / f"{block.name}.png"
        save_figure(block.figure, image)
        width = round(100 * block.figure.get_figwidth())
        encoded = base64.b64encode(image.read_bytes()).decode()
        return {"image": encoded, "width": width, "caption": block.caption, "boxes": boxes}
    if isinstance(block, Sheet):
        write_csv(block.table, assets / f"{block.name}.csv")
        if block.caption is None:
            return {}
        shown = pd.DataFrame(block.table if block.preview is None else block.preview)  # attrs are slow to copy
        shown = shown.filter(block.columns or shown.columns).dropna(axis=1, how="all")
        return {
            "header": [str(name).replace("_", " ") for name in shown.columns],
            "rows": [
                list(map(_cell, row, shown.columns)) for row in shown.head(MOST_ROWS_SHOWN).itertuples(index=False)
            ],
            "caption": f"{block.caption} In full: {block.name}.csv.",
        }
    return {"text": block}


def _cell(value: Any, column: object) -> str:
    """Rounded as a journal would. The CSV files keep every digit."""
    if pd.isna(value):
        return "\u2013"
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if not isinstance(value, Real):
        return str(value)
    number = float(value)
    if str(column).startswith("p_"):
        return "<0.001" if number < 0.001 else f"{number:.3f}" if number < 0.1 else f"{number:.2f}"
    if isinstance(value, Integral) or abs(number) >= 100:
        return f"{number:,.0f}"
    return f"{number:.1f}" if abs(number) >= 10 else f"{number:.2f}" if abs(number) >= 0.1 else f"{number:.2g}"
