"""What the figures share. They are built without pyplot, so the caller's own figures and settings are untouched."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, Literal

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from omicsub.palette import Colours

WIDTH = 8.0
GREY = "#666666"
MISSING_GREY = "#CCCCCC"
SMALL = 8
# For `documented`.
DESCRIPTIONS = {
    "colours": """
        colours : dict, optional
            A colour for each subtype, which keeps it the same across tables that lack some subtype.""",
    "ax": """
        ax : matplotlib.axes.Axes, optional
            Where to draw; by default in a new figure.""",
    "ordered_subtypes": """
        subtypes : Series
            Each row's subtype. Patients are drawn in this order, so sort them by subtype first.""",
    "simulated": """
        >>> import omicsub
        >>> omics, clinical = omicsub.simulate_cohort(40, (60, 40), effect=3)
        >>> subtypes = clinical["subtype"].sort_values()""",
}


def shortened(name: object, longest: int) -> str:
    text = " ".join(str(name).split())
    # The middle of a PCAWG element's name is its gene.
    if len(text) > longest and len(fields := text.split("::")) == 4:
        text = f"{fields[1] if fields[2] == 'NA' else fields[2]} {fields[0].removeprefix('gc19_pc.')}"
    if len(text) > longest:
        text = f"{text[: longest - 9]}\u2026{text[-8:]}"
    return text


def label(name: object, longest: int = 28) -> str:
    """A user's name as figure text: short, and never read as mathematics."""
    return shortened(name, longest).replace("$", r"\$")


def subtype_label(subtype: object) -> str:
    return f"Subtype {subtype}" if str(subtype).isdigit() else label(subtype, 22)


def p_text(p_value: float) -> str:
    return f"{p_value:.2g}" if p_value >= 1e-4 else f"{p_value:.0e}"


def new_figure(height: float, width: float = WIDTH) -> Figure:
    return Figure((width, height), layout="constrained")


def open_frame(ax: Axes) -> Axes:
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def panel(ax: Axes | None, height: float, width: float = WIDTH) -> tuple[Figure, Axes]:
    ax = ax or new_figure(height, width).add_subplot()
    figure = ax.get_figure(root=True)
    assert figure is not None
    return figure, open_frame(ax)


def grid(count: int, columns: int, row_height: float) -> tuple[Figure, list[Axes]]:
    columns = min(columns, count)
    rows = -(-count // columns)
    figure = new_figure(row_height * rows + 0.3, WIDTH if columns > 1 else WIDTH / 2)
    return figure, [open_frame(figure.add_subplot(rows, columns, position + 1)) for position in range(count)]


def title(ax: Axes, text: str, size: float = 10, loc: Literal["left", "center"] = "center") -> None:
    # Without `y`, matplotlib measures the axes' ticks again at every drawing, to place the title.
    ax.set_title(text, loc=loc, y=1, fontsize=size)


def name_rows(ax: Axes, names: Iterable[object], longest: int = 28, size: float | None = None) -> None:
    """Label rows 0, 1, ... from the top."""
    labels = [label(name, longest) for name in names]
    ax.set_yticks(range(len(labels)), labels, fontsize=size)
    ax.set_ylim(len(labels) - 0.5, -0.5)


def swatches(colours: Mapping[Any, str]) -> list[Patch]:
    # matplotlib hides a legend's entry whose label starts with an underscore.
    return [Patch(color=colour, label=f" {subtype_label(subtype)}") for subtype, colour in colours.items()]


def subtype_legend(ax: Axes, colours: Colours) -> None:
    columns = -(-len(colours) // 14)
    ax.legend(
        handles=swatches(colours), frameon=False, loc="upper left", bbox_to_anchor=(1, 1), ncols=columns, fontsize=9
    )


def colour_strip(ax: Axes, values: pd.Series, colours: Mapping[Any, str], name: object) -> None:
    """One cell per patient, above a heatmap."""
    ax.imshow([rgb(values, colours)], aspect="auto", interpolation="nearest")
    name_heatmap_rows(ax, [name])
    hide_axes(ax)


def rgb(values: pd.Series, colours: Mapping[Any, str]) -> np.ndarray:
    """A row of red, green and blue for each value."""
    codes, levels = pd.factorize(values)
    return to_rgba_array([*(colours.get(level, MISSING_GREY) for level in levels), MISSING_GREY])[codes, :3]


def name_heatmap_rows(ax: Axes, names: Iterable[object], longest: int = 28, size: float = SMALL) -> None:
    """As plain texts, which are drawn in half the time of ticks."""
    beside = ax.get_yaxis_text1_transform(3.5)[0]
    for row, name in enumerate(names):
        ax.text(0, row, label(name, longest), transform=beside, ha="right", va="center_baseline", size=size)


def hide_axes(ax: Axes) -> None:
    ax.set(xticks=[], yticks=[])  # hidden ticks would still be made
    ax.set_axis_off()


def bare(ax: Axes) -> None:
    ax.set(xticks=[], yticks=[])
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)


def divide(ax: Axes, subtypes: pd.Series) -> None:
    """A line between the subtypes of a heatmap."""
    edges = np.flatnonzero(np.diff(pd.factorize(subtypes)[0])) + 0.5
    lines = np.tile([0, 1, np.nan], len(edges))
    ax.add_artist(Line2D(edges.repeat(3), lines, color="black", linewidth=0.6, transform=ax.get_xaxis_transform()))
