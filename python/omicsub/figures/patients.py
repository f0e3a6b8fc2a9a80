"""Figures of how the patients are arranged."""

from __future__ import annotations

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from omicsub.docstrings import documented
from omicsub.figures import style
from omicsub.palette import Colours, subtype_colours

MOST_LATENT_ROWS = 48


@documented(**style.DESCRIPTIONS)
def plot_embedding(table: pd.DataFrame, *, colours: Colours | None = None, ax: Axes | None = None) -> Figure:
    """The patients on the first two principal components.

    Parameters
    ----------
    table : DataFrame
        From `embedding_table`.
    {colours}
    {ax}

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    {simulated}
    >>> figure = plot_embedding(omicsub.embedding_table(subtypes, omics))
    """
    figure, ax = style.panel(ax, 4.6)
    colours = colours or subtype_colours(table["subtype"])
    fill = style.rgb(table["subtype"], colours)
    size = float(np.clip(5000 / len(table), 3, 36))
    ax.scatter(table["pc1"], table["pc2"], size, fill, alpha=0.85, linewidths=0, rasterized=len(table) > 3000)
    ax.set(xlabel="First principal component", ylabel="Second principal component")
    style.subtype_legend(ax, colours)
    return figure


@documented(**style.DESCRIPTIONS)
def plot_silhouette(table: pd.DataFrame, *, colours: Colours | None = None, ax: Axes | None = None) -> Figure:
    """Each patient's silhouette width, with a dashed line at the mean.

    Parameters
    ----------
    table : DataFrame
        From `embedding_table`.
    {colours}
    {ax}

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    {simulated}
    >>> figure = plot_silhouette(omicsub.embedding_table(subtypes, omics))
    """
    figure, ax = style.panel(ax, 3.2)
    colours, start = colours or subtype_colours(table["subtype"]), 0
    for subtype, widths in table.dropna(subset="silhouette").groupby("subtype", observed=True)["silhouette"]:
        edges, heights = start + np.arange(len(widths) + 1), np.append(np.sort(widths)[::-1], 0)
        ax.fill_between(edges, heights, step="post", color=colours[subtype], linewidth=0).sticky_edges.y.append(0)
        start += len(widths)
    ax.axhline(table["silhouette"].mean(), color="black", linewidth=0.7, linestyle="--")
    ax.set(xlabel="Patients", ylabel="Silhouette width", xlim=(0, max(start, 1)))
    style.title(ax, f"Mean {table['silhouette'].mean():.2f}, in the {table['silhouette_space'].iloc[0]}", loc="left")
    style.subtype_legend(ax, colours)
    return figure


def _heatmap(
    ax: Axes, values: np.ndarray, subtypes: pd.Series, colours: Colours | None, name: str, **look: object
) -> None:
    colours = colours or subtype_colours(subtypes)
    image = ax.imshow(values, aspect="auto", interpolation="nearest", **look)  # type: ignore[arg-type]
    style.bare(ax)
    ax.set_xlabel("Patients")
    style.colour_strip(ax.inset_axes((0, 1.01, 1, 0.04)), subtypes, colours, "")
    bar = ax.figure.colorbar(image, cax=ax.inset_axes((0.3, -0.13, 0.4, 0.03)), orientation="horizontal")
    bar.set_label(name)
    style.subtype_legend(ax, colours)


@documented(**style.DESCRIPTIONS)
def plot_consensus(table: pd.DataFrame, *, colours: Colours | None = None, ax: Axes | None = None) -> Figure:
    """A heatmap of how often, or how probably, two patients share a subtype.

    Parameters
    ----------
    table : DataFrame
        The `pairs()` of `consensus_subtypes`; or `consensus_table`, which resamples nothing.
    {colours}
    {ax}

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    {simulated}
    >>> figure = plot_consensus(omicsub.consensus_table(omicsub.NEMO(3).fit(omics)))
    """
    figure, ax = style.panel(ax, 5.8, 6.6)
    subtypes = table.loc[table["column"] == 1, "subtype"]
    column = "consensus" if "consensus" in table else "probability"
    name = "Share of the refits in one subtype" if column == "consensus" else "One fit's probability of one subtype"
    values = table[column].to_numpy().reshape(len(subtypes), -1)
    _heatmap(ax, values, subtypes, colours, name, cmap="Greys", vmin=0, vmax=1)
    ax.set_ylabel("Patients")
    return figure


@documented(**style.DESCRIPTIONS)
def plot_latent(
    space: pd.DataFrame, subtypes: pd.Series, *, colours: Colours | None = None, ax: Axes | None = None
) -> Figure:
    """A heatmap of the 48 most variable latent dimensions, z-scored.

    Parameters
    ----------
    space : DataFrame
        Patients by dimensions, such as a fit's `embedding_`.
    {ordered_subtypes}
    {colours}
    {ax}

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> space = pd.DataFrame([[0.9, 0.1], [0.8, 0.3], [0.1, 0.7], [0.2, 0.9]])
    >>> figure = plot_latent(space, pd.Series([1, 1, 2, 2]))
    """
    figure, ax = style.panel(ax, 4.4)
    space = space.loc[:, space.std().rank(ascending=False, method="first") <= MOST_LATENT_ROWS]
    standard = ((space - space.mean()) / space.std().clip(lower=1e-9)).set_axis(subtypes.index)
    by_peak = standard.groupby(pd.factorize(subtypes)[0]).mean().to_numpy().argmax(axis=0).argsort(kind="stable")
    _heatmap(ax, standard.to_numpy().T[by_peak], subtypes, colours, "z-score", cmap="RdBu_r", vmin=-2.5, vmax=2.5)
    style.divide(ax, subtypes)
    ax.set_ylabel("Latent dimensions")
    return figure
