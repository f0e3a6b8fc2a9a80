"""Saving a figure as PNG and PDF, with one layout and one drawing for each."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.image import AxesImage

DOTS_PER_INCH = 150
SETTINGS: dict[Any, object] = {
    "figure.autolayout": False,  # these two would put a layout engine back
    "figure.constrained_layout.use": False,
    "text.hinting": "no_hinting",  # quicker, and a text is as wide as in the PDF
}


def save_figure(figure: Figure, png: Path) -> None:
    """The PDF goes beside the PNG. The figure keeps its layout from then on."""
    with matplotlib.rc_context(SETTINGS):
        _lay_out(figure)
        figure.savefig(png, dpi=DOTS_PER_INCH)
        for image in figure.findobj(AxesImage):
            _enlarge(image)
        figure.savefig(png.with_suffix(".pdf"), dpi=2 * DOTS_PER_INCH, metadata={"CreationDate": None})


def _lay_out(figure: Figure) -> None:
    """With any layout engine, even that of "none", `savefig` draws the figure twice."""
    FigureCanvasAgg(figure)  # one renderer, which remembers the size of each text
    figure.set_dpi(DOTS_PER_INCH)
    for ax in figure.findobj(Axes):
        _pin_labels(ax)
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    figure.set_layout_engine(None)


def _pin_labels(ax: Axes) -> None:
    """To place an axis label, even an empty one, matplotlib measures every tick label again."""
    for axis in ax.xaxis, ax.yaxis:
        if not axis.get_label_text():
            axis.set_label_coords(0.5, 0.5)


def _enlarge(image: AxesImage) -> None:
    """Spare the PDF its resampling. Cells are repeated up to the PNG's dots, since some viewers blur large pixels."""
    cells, box = image.to_rgba(np.ma.asarray(image.get_array()), bytes=True), image.get_window_extent()
    for axis, dots in enumerate(np.abs([box.height, box.width]).astype(int) + 1):
        count = cells.shape[axis]
        size = min(count * max(1, dots // count), 2 * dots)
        cells = cells.take((2 * np.arange(size) + 1) * count // (2 * size), axis)
    image.set(data=cells, interpolation="none")
