"""The features behind one patient's subtype."""

from __future__ import annotations

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from omicsub.docstrings import documented
from omicsub.errors import require_whole
from omicsub.figures import style
from omicsub.palette import Colours, subtype_colours


@documented(**style.DESCRIPTIONS)
def plot_explanation(
    table: pd.DataFrame, n: int = 20, *, colours: Colours | None = None, ax: Axes | None = None
) -> Figure:
    """A bar for each of the largest contributions, for the patient's subtype or for the runner-up.

    Parameters
    ----------
    table : DataFrame
        From `explain_subtype`.
    n : int
        How many features to draw.
    {colours}
    {ax}

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    {simulated}
    >>> model = omicsub.FusedGraph(3).fit(omics)
    >>> figure = plot_explanation(omicsub.explain_subtype(model, omics, subtypes.index[0]))
    """
    largest = table.iloc[np.argsort(-table["contribution"].abs().to_numpy(), kind="stable")[: require_whole("n", n, 1)]]
    shown = largest.sort_values("contribution", ascending=False)
    pair = shown[["subtype", "runner_up"]].iloc[0].tolist()
    numbered = all(isinstance(subtype, int) for subtype in pair)
    colours = (
        colours
        or table.attrs.get("colours")
        or subtype_colours(range(min(1, *pair), max(pair) + 1) if numbered else pair)
    )
    figure, ax = style.panel(ax, 1.2 + 0.22 * len(shown))
    sides = [colours[pair[contribution < 0]] for contribution in shown["contribution"].tolist()]
    bars = ax.barh(range(len(shown)), shown["contribution"], color=sides)
    values = [f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}" for value in shown["value"]]
    notes = [f"{value} (z = {z:+.1f})" for value, z in zip(values, shown["z_score"], strict=True)]
    ax.bar_label(bars, notes, padding=3, fontsize=style.SMALL)
    ax.axvline(0, color="black", linewidth=0.7)
    names = [f"{style.shortened(row.feature, 28)} ({style.shortened(row.omic, 12)})" for row in shown.itertuples()]
    style.name_rows(ax, names, 44, style.SMALL)
    own, other = map(style.subtype_label, pair)
    style.title(ax, f"{style.label(shown['sample'].iloc[0])}: {own} rather than {other}")
    ax.set(xlabel="Contribution to the difference in probability", xmargin=0.3)
    style.subtype_legend(ax, {subtype: colours[subtype] for subtype in pair})
    return figure
