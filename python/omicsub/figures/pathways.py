"""Figures of gene sets."""

from __future__ import annotations

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from omicsub.datasets.hallmark import pathway_label
from omicsub.docstrings import documented
from omicsub.evidence.adjustment import FDR
from omicsub.figures import style
from omicsub.palette import Colours, subtype_colours

PATHWAYS_PER_SUBTYPE = 4
MOST_PATHWAYS = 24


@documented(**style.DESCRIPTIONS)
def plot_pathways(table: pd.DataFrame, *, colours: Colours | None = None, ax: Axes | None = None) -> Figure:
    """A bar for each subtype's four most enriched pathways.

    Parameters
    ----------
    table : DataFrame
        From `pathway_enrichment`.
    {colours}
    {ax}

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> pathways = {"pathway": ["E2F targets", "Hypoxia"], "direction": ["up", "down"], "p_adjusted": [1e-6, 0.01]}
    >>> figure = plot_pathways(pd.DataFrame({"subtype": [1, 2], **pathways}))
    """
    colours = colours or subtype_colours(table["subtype"])
    best = table.groupby("subtype", observed=True).head(PATHWAYS_PER_SUBTYPE).sort_values("subtype", kind="stable")
    figure, ax = style.panel(ax, max(1.0 + 0.22 * len(best), 0.6 + 0.22 * min(len(colours), 14)))
    strength = -np.log10(best["p_adjusted"].clip(lower=1e-300))
    ax.barh(range(len(best)), strength, color=[colours[subtype] for subtype in best["subtype"]])
    ax.axvline(-np.log10(FDR), color="black", linewidth=0.7, linestyle="--")
    style.name_rows(
        ax, best["pathway"].map(pathway_label).astype(str) + " (" + best["direction"] + ")", 44, style.SMALL
    )
    ax.set_xlabel(f"-log10 adjusted p (dashed: {FDR})")
    style.subtype_legend(ax, colours)
    return figure


def leading_pathways(gsea: pd.DataFrame) -> list[str]:
    """The subtypes take turns at naming their strongest pathways, which are grouped by where they are highest."""
    turn = gsea.groupby("subtype", observed=True).cumcount()
    names = gsea["pathway"].iloc[turn.to_numpy().argsort(kind="stable")].unique()[:MOST_PATHWAYS]
    highest = gsea[gsea["pathway"].isin(names)].sort_values("nes", ascending=False).drop_duplicates("pathway")
    return list(highest.sort_values("subtype", kind="stable")["pathway"])


@documented(**style.DESCRIPTIONS)
def plot_gsea(table: pd.DataFrame, *, ax: Axes | None = None) -> Figure:
    """A heatmap of the strongest pathways' normalised enrichment scores, with a dot where they are significant.

    Parameters
    ----------
    table : DataFrame
        From `pathway_gsea`.
    {ax}

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> table = pd.DataFrame({"subtype": [1, 2], "pathway": "Hypoxia", "nes": [2.1, -1.9], "p_adjusted": 0.01})
    >>> figure = plot_gsea(table)
    """
    wide = table.pivot(index="pathway", columns="subtype", values=["nes", "p_adjusted"]).loc[leading_pathways(table)]
    scores = wide["nes"]
    figure, ax = style.panel(ax, 1.6 + 0.19 * len(scores), min(4.6 + 0.45 * scores.shape[1], 10))
    limit, shades = max(scores.abs().max(axis=None), 2), colormaps["RdBu_r"].with_extremes(bad=style.MISSING_GREY)
    image = ax.imshow(scores, cmap=shades, vmin=-limit, vmax=limit, aspect="auto", interpolation="nearest")
    rows, columns = np.nonzero(wide["p_adjusted"].to_numpy() <= FDR)
    ax.scatter(columns, rows, 12, "white", edgecolors="black", linewidths=0.5)
    style.bare(ax)
    style.name_heatmap_rows(ax, map(pathway_label, scores.index), 40)
    ax.set_xticks(range(scores.shape[1]), map(style.subtype_label, scores), rotation=40, ha="right", fontsize=9)
    figure.colorbar(image, ax=ax, shrink=min(1, 12 / len(scores)), label=f"NES (dot: FDR \u2264 {FDR})")
    return figure
