"""Figures of small tables."""

from __future__ import annotations

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from omicsub.docstrings import documented
from omicsub.figures import style


@documented(**style.DESCRIPTIONS)
def plot_k_evidence(evidence: pd.DataFrame, used: int | None = None) -> Figure:
    """Each criterion for the number of subtypes, in a panel of its own.

    Parameters
    ----------
    evidence : DataFrame
        From `select_k`, or a fit's `k_evidence_`.
    used : int, optional
        The number to ring; by default the chosen one.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    {simulated}
    >>> figure = plot_k_evidence(omicsub.select_k(omics, [2, 3, 4]))
    """
    criteria = [name for name in ("stability", "silhouette", "eigengap", "score") if name in evidence]
    figure, axes = style.grid(len(criteria), 4, 2.0)
    marked = evidence[evidence["chosen"] if used is None else evidence["k"] == used]
    for ax, name in zip(axes, criteria, strict=True):
        ax.plot(evidence["k"], evidence[name], "o-", color=style.GREY, markersize=4)
        ax.plot(marked["k"], marked[name], "o", color="black", markersize=10, fillstyle="none")
        ax.set(xticks=evidence["k"], xlabel="Number of subtypes")
        style.title(ax, name.capitalize())
        ax.margins(0.1)
    return figure


@documented(**style.DESCRIPTIONS)
def plot_importance(table: pd.DataFrame, *, ax: Axes | None = None) -> Figure:
    """A bar for the importance of each omic or region.

    Parameters
    ----------
    table : DataFrame
        From `omics_importance`.
    {ax}

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> table = pd.DataFrame({"omic": ["mrna", "cnv"], "features": [2000, 500], "importance": [0.8, 0.2]})
    >>> figure = plot_importance(table)
    """
    figure, ax = style.panel(ax, 0.9 + 0.3 * len(table))
    names = table["omic"] + ": " + table["region"].astype(str) if "region" in table else table["omic"]
    bars = ax.barh(range(len(table)), table["importance"], color=style.GREY)
    ax.bar_label(bars, [f"{count:,} features" for count in table["features"]], padding=4, fontsize=style.SMALL)
    style.name_rows(ax, names, 36)
    ax.xaxis.set_major_formatter(PercentFormatter(1, 0))
    ax.set(xlabel="Share of the forest's importance", xmargin=0.2)
    return figure


@documented(**style.DESCRIPTIONS)
def plot_agreement(comparison: pd.DataFrame, *, ax: Axes | None = None) -> Figure:
    """A heatmap of the adjusted Rand indices between sets of labels.

    Parameters
    ----------
    comparison : DataFrame
        From `compare_subtypes`.
    {ax}

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    {simulated}
    >>> figure = plot_agreement(omicsub.compare_subtypes({"three": subtypes, "two": subtypes.clip(upper=2)}))
    """
    scores = comparison.filter(regex="^ari_")
    figure, ax = style.panel(ax, 0.9 + 0.55 * len(scores), 2 + 1.2 * scores.shape[1])
    ax.imshow(scores, cmap="Greys", vmin=0, vmax=1, aspect="auto")
    for (row, column), score in np.ndenumerate(scores.to_numpy(float)):
        ax.text(column, row, f"{score:.2f}", ha="center", va="center", color="white" if score > 0.55 else "black")
    style.bare(ax)
    style.name_rows(ax, comparison["labeling"])
    ax.set_xticks(range(scores.shape[1]), [style.label(name.removeprefix("ari_"), 14) for name in scores])
    style.title(ax, "Adjusted Rand index")
    return figure


def plot_losses(history: pd.DataFrame) -> Figure:
    """Each training loss in a panel, with a dotted line where the stage changes.

    Parameters
    ----------
    history : DataFrame
        A network's `history_`.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> history = pd.DataFrame({"step": [1, 2, 3], "stage": "pretraining", "loss": [0.9, 0.5, 0.4]})
    >>> figure = plot_losses(history)
    """
    losses = history.drop(columns=["step", "stage"]).dropna(axis=1, how="all")
    figure, axes = style.grid(losses.shape[1], 3, 1.9)
    for ax, (name, values) in zip(axes, losses.items(), strict=True):
        ax.plot(history["step"], values, color=style.GREY)
        for step in history["step"][~history["stage"].duplicated()].iloc[1:]:
            ax.axvline(step - 0.5, color="black", linewidth=0.6, linestyle=":")
        style.title(ax, "Total" if name == "loss" else str(name).replace("_", " ").capitalize())
        ax.set(xlabel="Step", xlim=(0, history["step"].max()))
    return figure
