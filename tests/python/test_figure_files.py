import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.image import imread

import omicsub
from omicsub.report.figure_files import save_figure
from omicsub.report.fonts import fit_fonts


def test_a_figure_is_drawn_once_for_each_file_whatever_the_settings(tmp_path):
    drawings, counter = [], Artist()
    counter.draw = drawings.append
    with matplotlib.rc_context({"figure.autolayout": True}):
        figure = Figure((1, 1))
        figure.add_artist(counter)
        figure.add_subplot().set_axis_off()
        save_figure(figure, tmp_path / "a.png")
    assert len(drawings) == 2
    assert imread(tmp_path / "a.png").shape[:2] == (150, 150)


def test_a_pdf_has_a_heatmaps_cells_in_order_and_bounded(tmp_path):
    figure = Figure((1, 1))
    image = figure.add_axes((0, 0, 1, 1)).imshow(np.eye(2).repeat(5000, axis=1), cmap="gray", aspect="auto")
    save_figure(figure, tmp_path / "a.png")
    assert np.array_equal(image.get_array()[..., 0], np.kron(255 * np.eye(2), np.ones((75, 151))))


@pytest.mark.parametrize(("name", "small"), [("R\u00e9sum\u00e9 \u2264 1", True), ("TGF-\u03b2", False)])
def test_the_small_font_is_used_only_where_it_has_every_character(tmp_path, name, small):
    figure = Figure((1, 1))
    text = figure.text(0, 0, name)
    assert fit_fonts(figure) == set()
    assert (text.get_fontproperties().get_file() is not None) == small
    with matplotlib.rc_context({"pdf.fonttype": 42}):
        save_figure(figure, tmp_path / "a.png")  # a missing glyph would warn
    assert b"+DejaVuSans" in (tmp_path / "a.pdf").read_bytes()


def test_violins_are_matplotlibs():
    values = pd.DataFrame({"gene": np.random.default_rng(0).gamma(2, size=40)})
    ours = omicsub.figures.plot_markers(values, pd.Series([1] * 40)).axes[0].collections[-1].get_paths()[0]
    theirs = Figure().add_subplot().violinplot(values["gene"], [0], widths=0.85)["bodies"][0].get_paths()[0]
    assert np.abs(ours.vertices[:, None] - theirs.vertices).sum(axis=2).min(axis=0).max() < 1e-9
