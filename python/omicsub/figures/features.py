"""Figures of the features that define the subtypes. Each table has the patients in rows, in the order of `subtypes`."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap, to_hex, to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from omicsub.clinical.levels import in_level_order
from omicsub.docstrings import documented
from omicsub.figures import style
from omicsub.palette import Colours, subtype_colours

ROW_HEIGHT = 0.125
MOST_POINTS = 300
TRACK_COLOURS = ("#332288", "#DDCC77", "#882255", "#44AA99", "#999933", "#AA4499")


def _track(ax: Axes, values: pd.Series) -> None:
    """A clinical variable, with its key beside it."""
    levels = list(in_level_order(values).cat.categories)
    if values.dtype.kind in "iuf" and len(levels) > 2:
        shades = colormaps["Purples"](0.1 + 0.9 * (np.array(levels, float) - levels[0]) / (levels[-1] - levels[0]))
        colours = dict(zip(levels, map(to_hex, shades), strict=True))
        shown = {f"{level:.3g}": colours[level] for level in (levels[0], levels[-1])}
    else:
        colours = dict(zip(levels, TRACK_COLOURS, strict=False))
        shown = {f"{level:g}" if isinstance(level, float) else level: colour for level, colour in colours.items()}
    style.colour_strip(ax, values, colours, values.name)
    handles = [Patch(color=colour, label=f" {style.label(level, 12)}") for level, colour in shown.items()]
    spacing = {"handlelength": 0.8, "handletextpad": 0, "columnspacing": 0.6, "labelspacing": 0.1, "borderpad": 0}
    ax.legend(
        handles=handles, loc="center left", bbox_to_anchor=(1, 0.5), ncols=3, fontsize=7, frameon=False, **spacing
    )


@documented(**style.DESCRIPTIONS)
def plot_omics(
    omics: Mapping[str, pd.DataFrame],
    subtypes: pd.Series,
    tracks: pd.DataFrame | None = None,
    *,
    colours: Colours | None = None,
) -> Figure:
    """Stacked heatmaps of chosen features, z-scored, under the subtypes and clinical variables.

    Parameters
    ----------
    omics : dict of DataFrame
        The features to draw from each omic, with the patients in rows.
    {ordered_subtypes}
    tracks : DataFrame, optional
        Clinical variables of the same rows: numbers, or categories of up to six levels.
    {colours}

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    {simulated}
    >>> chosen = {name: omic.loc[subtypes.index].iloc[:, :10] for name, omic in omics.items()}
    >>> figure = plot_omics(chosen, subtypes, clinical.loc[subtypes.index, ["event"]])
    """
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
        style.name_rows(ax, values.columns, size=7)
        style.bare(ax)
        style.divide(ax, subtypes)
        ax.annotate(style.label(name, 20), (1.015, 0.5), xycoords="axes fraction", va="center")
    figure.colorbar(image, ax=axes[-1], location="bottom", shrink=0.3, aspect=25, label="z-score (grey: not measured)")
    figure.legend(
        handles=style.swatches(colours), loc="outside upper center", ncols=min(len(colours), 5), frameon=False
    )
    return figure


@documented(**style.DESCRIPTIONS)
def plot_markers(values: pd.DataFrame, subtypes: pd.Series, *, colours: Colours | None = None) -> Figure:
    """A panel of violins for each feature, with each subtype's median.

    Parameters
    ----------
    values : DataFrame
        Patients by features.
    subtypes : Series
        Each row's subtype.
    {colours}

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    {simulated}
    >>> figure = plot_markers(omics["omic1"].loc[subtypes.index].iloc[:, :3], subtypes)
    """
    colours = colours or subtype_colours(subtypes)
    figure, axes = style.grid(values.shape[1], 3, 2.1)
    rng = np.random.default_rng(0)
    for ax, (name, column) in zip(axes, values.items(), strict=True):
        for place, (subtype, colour) in enumerate(colours.items()):
            own = column[(subtypes == subtype).to_numpy()].dropna().to_numpy()
            if len(np.unique(own)) > 2:
                ax.violinplot(own, [place], widths=0.85, showextrema=False)
                ax.collections[-1].set(facecolor=colour, alpha=0.4)
            if len(own):
                ax.plot([place - 0.25, place + 0.25], [np.median(own)] * 2, color="black", linewidth=1.2, zorder=3)
            if len(column) <= MOST_POINTS or len(np.unique(own)) <= 2:
                ax.scatter(place + rng.uniform(-0.15, 0.15, len(own)), own, 4, colour, linewidths=0)
        ax.set_title("\n".join(style.label(line, 24) for line in str(name).split("\n")), fontsize=9)
        ax.set_xticks([])
    figure.legend(
        handles=style.swatches(colours), loc="outside lower center", ncols=min(len(colours), 4), frameon=False
    )
    return figure


@documented(**style.DESCRIPTIONS)
def plot_oncoprint(
    mutations: pd.DataFrame, subtypes: pd.Series, *, colours: Colours | None = None, ax: Axes | None = None
) -> Figure:
    """Who has which mutation, with each gene's frequency.

    Parameters
    ----------
    mutations : DataFrame
        Patients by genes, 0 or 1. Patients who have only missing values were not sequenced, and are left out.
    {ordered_subtypes}
    {colours}
    {ax}

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> mutations = pd.DataFrame({"TP53": [1, 1, 0, 0], "CTNNB1": [0, 0, 1, 0]})
    >>> figure = plot_oncoprint(mutations, pd.Series([1, 1, 2, 2]))
    """
    colours = colours or subtype_colours(subtypes)
    sequenced = mutations.notna().any(axis=1).to_numpy()
    mutations, subtypes = mutations[sequenced], subtypes[sequenced]
    order = np.lexsort((*(-mutations.fillna(0).to_numpy().T[::-1]), pd.factorize(subtypes)[0]))
    mutations, subtypes = mutations.iloc[order], subtypes.iloc[order]
    figure, ax = style.panel(ax, max(1.0 + 0.2 * mutations.shape[1], 0.6 + 0.22 * min(len(colours), 14)))
    cells = ListedColormap(["#F2F2F2", "#333333"]).with_extremes(bad=style.MISSING_GREY)(mutations.to_numpy(float).T)
    strip = [(*to_rgb(colours[subtype]), 1) for subtype in subtypes]
    ax.imshow(np.vstack([[strip], cells]), aspect="auto", interpolation="nearest")
    names = [f"{style.shortened(name, 26)} ({share:.0%})" for name, share in mutations.mean().items()]
    style.name_rows(ax, ["subtype", *names], 34, style.SMALL)
    ax.hlines(np.arange(len(names)) + 0.5, -0.5, len(subtypes) - 0.5, color="white", linewidth=2)
    style.bare(ax)
    style.divide(ax, subtypes)
    style.subtype_legend(ax, colours)
    ax.set_xlabel("Patients (dark: mutated)")
    return figure
