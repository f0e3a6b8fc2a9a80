"""Figures of survival."""

from __future__ import annotations

from collections.abc import Mapping
from textwrap import fill

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from omicsub.docstrings import documented
from omicsub.figures import style
from omicsub.figures.survival_tables import forest_table, numbers_at_risk, survival_steps
from omicsub.palette import Colours, subtype_colours

MOST_WITH_BANDS = 4
MOST_WITH_CENSORING_MARKS = 600
HIGH_LOW = {"High": "#5E3C99", "Low": "#888888"}  # no subtype has these
TIME_LABEL = """
    time_label : str, optional
        The label of the time axis; by default the curves' unit."""


def marks_censoring(curves: pd.DataFrame) -> bool:
    return bool(curves["n_censor"].sum() <= MOST_WITH_CENSORING_MARKS)


def _draw_curves(ax: Axes, steps: pd.DataFrame, colours: Colours, bands: bool) -> None:
    marks = marks_censoring(steps)
    for subtype, curve in steps.groupby("subtype", observed=True):
        colour, times = colours[subtype], curve["time"]
        ax.step(times, curve["survival"], where="post", color=colour)
        if bands:
            ax.fill_between(times, curve["lower"], curve["upper"], step="post", color=colour, alpha=0.12, linewidth=0)
        if marks:
            censored = curve[curve["n_censor"] > 0]
            ax.plot(censored["time"], censored["survival"], "|", color=colour, markersize=5)
    ax.set(ylim=(0, 1.03), xlim=(0, steps["time"].max() * 1.02 or 1))


@documented(time_label=TIME_LABEL, **style.DESCRIPTIONS)
def plot_survival(
    curves: pd.DataFrame,
    p_value: float | None = None,
    *,
    time_label: str | None = None,
    colours: Colours | None = None,
    ax: Axes | None = None,
) -> Figure:
    """Kaplan-Meier curves, with the numbers at risk below.

    Parameters
    ----------
    curves : DataFrame
        From `survival_curves`. Its endpoint labels the vertical axis.
    p_value : float, optional
        From `survival_test`, for the title.
    {time_label}
    {colours}
    {ax}

    Returns
    -------
    Figure

    Examples
    --------
    >>> import omicsub
    >>> _, clinical = omicsub.simulate_cohort(60, (20,), 3)
    >>> figure = omicsub.figures.plot_survival(omicsub.survival_curves(clinical["subtype"], clinical))
    >>> figure.axes[0].get_xlabel()
    'Days'
    """
    colours = colours or subtype_colours(curves["subtype"])
    curves = pd.DataFrame(curves)  # without its attrs, which pandas would copy at each step
    steps, at_risk = survival_steps(curves), numbers_at_risk(curves)
    groups = {subtype: counts for subtype, counts in at_risk.groupby("subtype", observed=True)}  # noqa: C416
    figure, ax = style.panel(ax, 4.2 + 0.2 * len(groups))
    _draw_curves(ax, steps, colours, len(groups) <= MOST_WITH_BANDS)
    ax.set_xticks(at_risk["time"].unique())
    ax.set(xlabel=time_label or steps["time_label"][0], ylabel=steps["survival_label"][0])
    if p_value is not None:
        style.title(ax, f"Log-rank test by permutation: p = {style.p_text(p_value)}", loc="left")
    style.subtype_legend(ax, {subtype: colours[subtype] for subtype in groups})

    def write(text: str, time: float, line: int, shift: float = 0, align: str = "center") -> None:
        place, offset = (time, 0), (shift, -46 - 13 * line)
        ax.annotate(text, place, offset, ("data", "axes fraction"), "offset points", ha=align, fontsize=9)

    write("At risk", 0, 0, -30, "right")
    for line, (subtype, counts) in enumerate(groups.items(), 1):
        write(style.subtype_label(subtype), 0, line, -30, "right")
        for tick, count in zip(counts["time"], counts["n_risk"], strict=True):
            write(str(count), tick, line)
    ax.yaxis.set_label_coords(-0.09, 0.5)
    return figure


@documented(**style.DESCRIPTIONS)
def plot_hazards(ratios: pd.DataFrame, *, colours: Colours | None = None, ax: Axes | None = None) -> Figure:
    """A forest plot of a Cox model's terms.

    Parameters
    ----------
    ratios : DataFrame
        From `hazard_ratios`.
    {colours}
    {ax}

    Returns
    -------
    Figure

    Examples
    --------
    >>> import omicsub
    >>> _, clinical = omicsub.simulate_cohort(60, (20,), 3)
    >>> figure = omicsub.figures.plot_hazards(omicsub.hazard_ratios(clinical["subtype"], clinical))
    >>> figure.axes[0].get_xscale()
    'log'
    """
    figure, ax = style.panel(ax, 1.0 + 0.3 * len(ratios))
    table = forest_table(ratios)
    for row, term in enumerate(table.to_dict("records")):
        colour = (colours or {}).get(term["subtype"], style.GREY)
        ax.plot([term["lower"], term["upper"]], [row, row], color=colour)
        ax.plot(term["hazard_ratio"], row, "s", color=colour)
        ax.annotate(term["text"], (1.02, row), xycoords=("axes fraction", "data"), va="center", fontsize=style.SMALL)
    ax.axvline(1, color="black", linewidth=0.6, linestyle=":")
    label, lowest, highest = table[["axis_label", "axis_min", "axis_max"]].iloc[0]
    ax.set(xscale="log", xlim=(lowest, highest), xlabel=label)
    ax.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if highest / lowest < 170 else (1,)))
    ax.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    ax.xaxis.set_minor_formatter(NullFormatter())
    style.name_rows(ax, ratios["term"], 36, 9)
    return figure


@documented(time_label=TIME_LABEL)
def plot_biomarkers(curves: Mapping[str, pd.DataFrame], *, time_label: str | None = None) -> Figure:
    """Kaplan-Meier curves of the patients with high and low values, in one panel for each feature.

    Parameters
    ----------
    curves : dict of DataFrame
        For each panel's title, the `survival_curves` of the labels "High" and "Low".
    {time_label}

    Returns
    -------
    Figure

    Examples
    --------
    >>> import omicsub
    >>> _, clinical = omicsub.simulate_cohort(60, (20,), 3)
    >>> levels = clinical["subtype"].map({1: "High", 2: "Low", 3: "Low"})
    >>> figure = omicsub.figures.plot_biomarkers({"MKI67": omicsub.survival_curves(levels, clinical)})
    >>> figure.axes[0].get_title()
    'MKI67'
    """
    figure, axes = style.grid(len(curves), 3, 2.4)
    panels = [survival_steps(pd.DataFrame(table)) for table in curves.values()]
    for ax, title, steps in zip(axes, curves, panels, strict=True):
        _draw_curves(ax, steps, HIGH_LOW, bands=False)
        style.title(ax, "\n".join(style.label(line, 28) for line in title.split("\n")), 9)
        ax.set_xlabel(time_label or steps["time_label"][0])
    axes[0].set_ylabel(fill(panels[0]["survival_label"][0], 26))
    figure.legend(handles=style.swatches(HIGH_LOW), loc="outside lower center", ncols=2, frameon=False)
    return figure
