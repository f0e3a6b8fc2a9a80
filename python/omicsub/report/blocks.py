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

MOST_ROWS_SHOWN = 60
DOTS_PER_INCH = 150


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
        image = assets / "figures" / f"{block.name}.png"
        block.figure.savefig(image, dpi=DOTS_PER_INCH)
        block.figure.set_layout_engine("none")  # laid out once, for both files
        block.figure.savefig(image.with_suffix(".pdf"), dpi=2 * DOTS_PER_INCH, metadata={"CreationDate": None})
        width = round(100 * block.figure.get_figwidth())
        return {"image": base64.b64encode(image.read_bytes()).decode(), "width": width, "caption": block.caption}
    if isinstance(block, Sheet):
        write_csv(block.table, assets / f"{block.name}.csv")
        if block.caption is None:
            return {}
        shown = block.table if block.preview is None else block.preview
        shown = shown.filter(block.columns or shown.columns).dropna(axis=1, how="all")
        return {
            "header": [str(name).replace("_", " ") for name in shown.columns],
            "rows": [list(map(_cell, row)) for row in shown.head(MOST_ROWS_SHOWN).itertuples(index=False)],
            "caption": f"{block.caption} In full: {block.name}.csv.",
        }
    return {"text": block}


def _cell(value: Any) -> str:
    if pd.isna(value):
        return "\u2013"
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if isinstance(value, Integral) or (isinstance(value, Real) and abs(float(value)) >= 1000):
        return f"{value:,.0f}"
    return f"{value:.3g}" if isinstance(value, Real) else str(value)
