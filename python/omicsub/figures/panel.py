"""How a panel's agreement grows with its size."""

from __future__ import annotations

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from omicsub.docstrings import documented
from omicsub.figures import style


@documented(**style.DESCRIPTIONS)
def plot_panel(agreement: pd.DataFrame, *, ax: Axes | None = None) -> Figure:
    """A panel's cross-validated agreement by its number of features, with the chosen size ringed.

    Parameters
    ----------
    agreement : DataFrame
        A panel's `agreement_`.
    {ax}

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    {simulated}
    >>> figure = plot_panel(omicsub.subtype_panel(subtypes, omics, 20, "omic1").agreement_)
    """
    figure, ax = style.panel(ax, 3.2)
    sizes, chosen = agreement["size"], agreement[agreement["chosen"]]
    ax.plot(sizes, agreement["agreement"], "o-", color="black", markersize=4, label="Agreement, all patients")
    ax.plot(sizes, agreement["agreement_called"], "s--", color=style.GREY, markersize=4, label="Agreement, if called")
    ax.plot(sizes, agreement["called"], "^:", color=style.GREY, markersize=4, label="Patients called")
    ax.plot(sizes, agreement["largest_subtype"], color=style.MISSING_GREY, label="Guessing the largest subtype")
    ax.plot(chosen["size"], chosen["agreement"], "o", color="black", markersize=11, fillstyle="none")
    ax.yaxis.set_major_formatter(PercentFormatter(1, 0))
    ax.set(xlabel="Features in the panel", ylabel="Held-out patients", ylim=(0, 1.04))
    ax.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1), fontsize=9)
    return figure
