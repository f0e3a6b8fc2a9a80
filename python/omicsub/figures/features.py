"""Figures of the features that define the subtypes."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from scipy.stats import gaussian_kde

from omicsub.clinical.levels import in_level_order
from omicsub.docstrings import documented
from omicsub.errors import InputError
from omicsub.figures import style
from omicsub.palette import Colours, subtype_colours

ROW_HEIGHT = 0.125
MOST_POINTS = 300
VIOLIN_WIDTH = 0.85
TRACK_COLOURS = ("#332288", "#DDCC77", "#882255", "#44AA99", "#999933", "#AA4499")


def _track(ax: Axes, values: pd.Series) -> None:
    """A clinical variable, with its key beside it."""
    scale = in_level_order(values).cat
    levels = list(scale.categories)
    if values.dtype.kind in "iuf" and len(levels) > 2:
        shades = colormaps["Purples"](0.1 + 0.9 * (np.array(levels, float) - levels[0]) / (levels[-1] - levels[0]))
        colours = dict(zip(levels, map(to_hex, shades), strict=True))
        shown = {f"{level:.3g}": colours[level] for level in (levels[0], levels[-1])}
    else:
        palette = [*TRACK_COLOURS, *subtype_colours(range(len(levels))).values()]
        if scale.ordered:
            palette = list(map(to_hex, colormaps["Oranges"](np.linspace(0.2, 1, len(levels)))))
        colours = dict(zip(levels, palette, strict=False))
        shown = {f"{level:g}" if isinstance(level, float) else level: colour for level, colour in colours.items()}
    style.colour_strip(ax, values, colours, values.name)
    handles = [Patch(color=colour, label=f" {style.label(level, 12)}") for level, colour in shown.items()]
    handles = [handle for column in range(3) for handle in handles[column::3]]  # a legend fills by column
    spacing = {"handlelength": 0.8, "handletextpad": 0, "columnspacing": 0.6, "labelspacing": 0.1, "borderpad": 0}
    ax.legend(
        handles=handles, loc="center left", bbox_to_anchor=(1, 0.5), ncols=3, fontsize=7, frameon=False, **spacing
    )


def tidy(table: object, columns: list[str], source: str) -> pd.DataFrame:
    if not isinstance(table, pd.DataFrame) or not set(columns) <= set(table.columns):
        raise InputError(f"Give the table of {source}(), or `subtypes` with the patients' values.")
    return table


def _matrices(cells: pd.DataFrame) -> tuple[dict[str, pd.DataFrame], pd.Series, pd.DataFrame]:
    """The omics, subtypes and tracks of a heatmap's table, by position."""
    omics, tracks = {}, {}
    for name, own in cells[~cells["track"]].groupby("omic", sort=False, observed=True):
        omics[name] = own.pivot(index="position", columns="feature", values="value")[own["feature"].unique()]
    for name, own in cells[cells["track"]].set_index("position").groupby("feature", sort=False, observed=True):
        levels = own.sort_values("value")["level"].dropna().unique()
        scale = pd.CategoricalDtype(levels, bool(own["ordered"].any()))
        tracks[name] = own["level"].astype(scale) if len(levels) else own["value"]
    subtypes = cells.drop_duplicates("position").set_index("position")["subtype"].sort_index()
    return omics, subtypes, pd.DataFrame(tracks, subtypes.index)


@documented(**style.DESCRIPTIONS)
def plot_omics(
    omics: pd.DataFrame | Mapping[str, pd.DataFrame],
    subtypes: pd.Series | None = None,
    tracks: pd.DataFrame | None = None,
    *,
    colours: Colours | None = None,
) -> Figure:
    """Stacked heatmaps of chosen features, z-scored, under the subtypes and clinical variables.

    Parameters
    ----------
    omics : DataFrame or dict of DataFrame
        The table of `heatmap_table`, alone; or the features to draw from each omic, with the patients in rows.
    {ordered_subtypes}
    tracks : DataFrame, optional
        Clinical variables of the same rows: numbers, or categories of a few levels.
    {colours}

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    {simulated}
    >>> figure = plot_omics(omicsub.heatmap_table(subtypes, omics, clinical, tracks="event"))
    """
    if subtypes is None:
        omics, subtypes, tracks = _matrices(tidy(omics, ["position", "subtype", "track", "level"], "heatmap_table"))
    colours = colours or subtype_colours(subtypes)
    clinical = [] if tracks is None else [column for _, column in tracks.items()]
    heights = [0.22] * (1 + len(clinical)) + [ROW_HEIGHT * values.shape[1] for values in omics.values()]
    figure = style.new_figure(sum(heights) + 0.08 * len(heights) + 1.0, 9)
    axes = figure.subplots(len(heights), height_ratios=heights)
    figure.get_layout_engine().set(h_pad=0.02, hspace=0)  # type: ignore[union-attr, call-arg]
    style.colour_strip(axes[0], subtypes, colours, "subtype")
    for ax, values in zip(axes[1:], clinical, strict=False):
        _track(ax, values)
    shades = colormaps["RdBu_r"].with_extremes(bad=style.MISSING_GREY)
    for ax, (name, values) in zip(axes[1 + len(clinical) :], omics.items(), strict=True):
        standard = (values - values.mean()) / values.std().clip(lower=1e-9)
        image = ax.imshow(standard.T, aspect="auto", interpolation="nearest", cmap=shades, vmin=-2.5, vmax=2.5)
        style.name_heatmap_rows(ax, values.columns, 34, 7)
        style.hide_axes(ax)
        style.divide(ax, subtypes)
        ax.annotate(style.label(name, 20), (1.015, 0.5), xycoords="axes fraction", va="center")
    figure.colorbar(image, ax=axes[-1], location="bottom", shrink=0.3, aspect=25, label="z-score (grey: not measured)")
    figure.legend(
        handles=style.swatches(colours), loc="outside upper center", ncols=min(len(colours), 5), frameon=False
    )
    return figure


@documented(**style.DESCRIPTIONS)
def plot_markers(values: pd.DataFrame, subtypes: pd.Series | None = None, *, colours: Colours | None = None) -> Figure:
    """A panel of violins for each feature, with each subtype's median.

    Parameters
    ----------
    values : DataFrame
        The table of `violin_table`, alone; or patients by features.
    subtypes : Series, optional
        Each row's subtype.
    {colours}

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    {simulated}
    >>> figure = plot_markers(omicsub.violin_table(subtypes, omics, top=3))
    """
    if subtypes is None:
        table = tidy(values, ["subtype", "omic", "feature", "value"], "violin_table")
        groups = table.groupby(["feature", "omic"], sort=False, observed=True)
        panels = [(f"{feature}\n{omic}", own["value"], own["subtype"]) for (feature, omic), own in groups]
        return violins(panels, colours or subtype_colours(table["subtype"]))
    return violins([(str(name), own, subtypes) for name, own in values.items()], colours or subtype_colours(subtypes))


def _outline(values: np.ndarray, place: int) -> np.ndarray:
    heights = np.linspace(values.min(), values.max(), 100)
    density = gaussian_kde(values)(heights)
    half = VIOLIN_WIDTH / 2 * density / density.max()
    return np.column_stack([place + np.append(half, -half[::-1]), np.append(heights, heights[::-1])])


def _violins(ax: Axes, column: pd.Series, subtypes: pd.Series, colours: Colours, rng: np.random.Generator) -> None:
    """With one artist for all outlines and one for all medians, where `violinplot` makes one for each."""
    outlines, fills, medians = [], [], []
    for place, (subtype, colour) in enumerate(colours.items()):
        own = column[(subtypes == subtype).to_numpy()].dropna().to_numpy(float)
        if graded := len(np.unique(own)) > 2:
            outlines.append(_outline(own, place))
            fills.append(colour)
        if len(own):
            medians += [(place + side, np.median(own)) for side in (-0.25, 0.25, np.nan)]
        if len(column) <= MOST_POINTS or not graded:
            ax.scatter(place + rng.uniform(-0.15, 0.15, len(own)), own, 4, colour, linewidths=0, zorder=2)
    ax.add_collection(PolyCollection(outlines, facecolors=fills, alpha=0.4))
    ax.plot(*np.reshape(medians, (-1, 2)).T, color="black", linewidth=1.2, zorder=3)


def violins(panels: list[tuple[str, pd.Series, pd.Series]], colours: Colours, columns: int = 3) -> Figure:
    """Each panel is a title, the values, and their subtypes."""
    figure, axes = style.grid(len(panels), columns, 2.1)
    rng = np.random.default_rng(0)
    for ax, (name, column, subtypes) in zip(axes, panels, strict=True):
        _violins(ax, column, subtypes, colours, rng)
        style.title(ax, "\n".join(style.label(line, 28) for line in name.split("\n")), 9)
        ax.xaxis.set(ticks=[], visible=False)
    figure.legend(
        handles=style.swatches(colours), loc="outside lower center", ncols=min(len(colours), 4), frameon=False
    )
    return figure
