"""The figure of a validation in a second cohort."""

from __future__ import annotations

from textwrap import fill

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter, PercentFormatter

from omicsub.clinical.endpoints import ENDPOINTS, UNSPECIFIED
from omicsub.docstrings import documented
from omicsub.figures import style
from omicsub.palette import Colours, subtype_colours
from omicsub.validation.second_cohort import LEAST_SPREAD

COHORTS = {"": -0.17, "_new": 0.17}  # each cohort's columns, and its offset within a subtype's row


def _points(ax: Axes, values: pd.Series, colours: list[str], suffix: str, offset: float = 0) -> None:
    faces = colours if suffix else "white"
    ax.scatter(values, np.arange(len(values)) + offset, 40, faces, edgecolors=colours, zorder=3, clip_on=False)


def _against_null(ax: Axes, observed: pd.Series, null: pd.Series, colours: list[str], title: str) -> None:
    left = min(0, np.nan_to_num(observed).min() - 0.05) if (observed < 0).any() else 0
    ax.barh(range(len(null)), (null - left).clip(lower=0), 0.5, left, color=style.MISSING_GREY)
    _points(ax, observed, colours, "_new")
    ax.set(xlim=(left, 1), xlabel=title, xticks=[0, 0.5, 1], xticklabels=["0", "0.5", "1"])


def _spread(ax: Axes, spread: pd.Series, colours: list[str]) -> None:
    ax.axvline(LEAST_SPREAD, color=style.GREY, linewidth=0.8, linestyle="--")
    _points(ax, spread, colours, "_new")
    ax.set(xlim=(0, 1.1 * max(1, spread.max())), xlabel="Relative\nspread")


def _hazards(ax: Axes, table: pd.DataFrame, colours: list[str]) -> None:
    ax.axvline(1, color=style.GREY, linewidth=0.8)
    for suffix, offset in COHORTS.items():
        if f"hazard_ratio{suffix}" in table:
            ratio, lower, upper = (table[name + suffix].astype(float) for name in ("hazard_ratio", "lower", "upper"))
            ax.hlines(np.arange(len(table)) + offset, lower, upper, colours)
            _points(ax, ratio, colours, suffix, offset)
    endpoint = ENDPOINTS.get(table["endpoint"].iloc[0], UNSPECIFIED)
    ax.set(xscale="log", xlabel=fill(f"Hazard ratio vs the rest ({endpoint})", 18))
    low, high = ax.get_xlim()
    ax.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high / low < 25 else (1,), numticks=6))
    ax.xaxis.set(major_formatter=FuncFormatter(lambda value, _: f"{value:g}"), minor_formatter=NullFormatter())


@documented(**style.DESCRIPTIONS)
def plot_validation(validation: pd.DataFrame, *, colours: Colours | None = None) -> Figure:
    """Each subtype's prevalence and hazard ratio in both cohorts, and the statistics of its validation.

    Grey bars cover 95% of each null: shuffled names for the correlation and the in-group proportion, and one Gaussian
    for the separation. A reproduced subtype's spread reaches the dashed line.

    Parameters
    ----------
    validation : DataFrame
        From `validate_subtypes`.
    {colours}

    Returns
    -------
    Figure

    Examples
    --------
    >>> import omicsub
    >>> omics, _ = omicsub.simulate_cohort(120, (200,), effect=2)
    >>> first, second = omics["omic1"][:80], omics["omic1"][80:]
    >>> table = omicsub.validate_subtypes(omicsub.FusedGraph(3).fit(first), first, second)
    >>> len(omicsub.figures.plot_validation(table).axes)
    5
    """
    by_subtype = colours or validation.attrs.get("colours") or subtype_colours(validation["subtype"])
    own = [by_subtype.get(subtype, style.GREY) for subtype in validation["subtype"]]
    figure = style.new_figure(1.3 + 0.48 * len(validation))
    ratios = [1, 1, 1, 1, 1, 1.4][: 5 + ("endpoint" in validation)]
    axes = [style.open_frame(ax) for ax in figure.subplots(1, len(ratios), sharey=True, width_ratios=ratios)]
    for suffix, offset in COHORTS.items():
        _points(axes[0], validation[f"prevalence{suffix}"], own, suffix, offset)
    axes[0].set(xlim=(0, 1.15 * validation.filter(like="prevalence").max(axis=None)), xlabel="Prevalence")
    axes[0].xaxis.set_major_formatter(PercentFormatter(1, 0))
    _against_null(
        axes[1], validation["centroid_correlation"], validation["null_correlation"], own, "Centroid\ncorrelation"
    )
    _against_null(axes[2], validation["in_group_proportion"], validation["null_in_group"], own, "In-group\nproportion")
    _spread(axes[3], validation["relative_spread"], own)
    _against_null(axes[4], validation["separation"], validation["null_separation"], own, "Separation")
    if "endpoint" in validation:
        _hazards(axes[5], validation, own)
    verdicts = np.where(validation["reproduced"], "reproduced", "not reproduced")
    names = [
        f"{style.subtype_label(name)}\n{verdict}" for name, verdict in zip(validation["subtype"], verdicts, strict=True)
    ]
    axes[0].set_yticks(range(len(names)), names)
    axes[0].set_ylim(len(names) - 0.5, -0.5)
    first, new = (f"{validation[name].sum():,}" for name in ("n", "n_new"))
    keys = [
        Line2D([], [], marker="o", color=style.GREY, mfc="white", linestyle="", label=f"First cohort (n = {first})"),
        Line2D([], [], marker="o", color=style.GREY, linestyle="", label=f"New cohort (n = {new})"),
        Line2D([], [], color=style.MISSING_GREY, linewidth=8, label="95% of the null"),
    ]
    figure.legend(handles=keys, loc="outside upper center", ncols=3, frameon=False, fontsize=9)
    return figure
