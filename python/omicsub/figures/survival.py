"""Figures of survival."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter

from omicsub.clinical.endpoints import ENDPOINTS, UNSPECIFIED
from omicsub.docstrings import documented
from omicsub.figures import style
from omicsub.palette import Colours, subtype_colours

MOST_WITH_BANDS = 4
MOST_WITH_CENSORING_MARKS = 600
HIGH_LOW = {"High": "#5E3C99", "Low": "#888888"}  # no subtype has these
TIME_LABEL = """
    time_label : str, optional
        The label of the time axis; by default the curves' unit."""
COLOURS_AND_AX = """
    colours : dict, optional
        A colour for each subtype.
    ax : matplotlib.axes.Axes, optional
        Where to draw; by default in a new figure."""


def _endpoint(result: pd.DataFrame) -> str:
    return ENDPOINTS.get(next(iter(result.get("endpoint", [])), ""), UNSPECIFIED)


def _survival_label(curves: pd.DataFrame) -> str:
    return "Probability of survival" if _endpoint(curves) == UNSPECIFIED else _endpoint(curves).capitalize()


def _time_label(curves: pd.DataFrame) -> str:
    unit = next(iter(curves.get("time_unit", [])), "unknown")
    return "Time" if unit == "unknown" else str(unit).capitalize()


def _draw_curves(ax: Axes, curves: pd.DataFrame, colours: Colours, bands: bool) -> None:
    marks = curves["n_censor"].sum() <= MOST_WITH_CENSORING_MARKS
    for subtype, curve in curves.groupby("subtype", observed=True):
        colour, times = colours[subtype], np.append(0, curve["time"])
        ax.step(times, np.append(1, curve["survival"]), where="post", color=colour)
        if bands:
            lower, upper = (np.append(1, curve[limit]) for limit in ("lower", "upper"))
            ax.fill_between(times, lower, upper, step="post", color=colour, alpha=0.12, linewidth=0)
        if marks:
            censored = curve[curve["n_censor"] > 0]
            ax.plot(censored["time"], censored["survival"], "|", color=colour, markersize=5)
    ax.set(ylim=(0, 1.03), xlim=(0, curves["time"].max() * 1.02 or 1))


@documented(time_label=TIME_LABEL, colours_and_ax=COLOURS_AND_AX)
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
    {colours_and_ax}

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
    groups = {subtype: curve for subtype, curve in curves.groupby("subtype", observed=True)}  # noqa: C416
    colours = colours or subtype_colours(curves["subtype"])
    figure, ax = style.panel(ax, 4.2 + 0.2 * len(groups))
    _draw_curves(ax, curves, colours, len(groups) <= MOST_WITH_BANDS)
    ticks = [
        tick for tick in MaxNLocator(7, steps=[1, 2, 5, 10]).tick_values(*ax.get_xlim()) if tick <= ax.get_xlim()[1]
    ]
    ax.set(xticks=ticks, xlabel=time_label or _time_label(curves), ylabel=_survival_label(curves))
    if p_value is not None:
        ax.set_title(f"Log-rank test by permutation: p = {style.p_text(p_value)}", loc="left", fontsize=10)
    style.subtype_legend(ax, {subtype: colours[subtype] for subtype in groups})

    def write(text: str, time: float, line: int, shift: float = 0, align: str = "center") -> None:
        place, offset = (time, 0), (shift, -46 - 13 * line)
        ax.annotate(text, place, offset, ("data", "axes fraction"), "offset points", ha=align, fontsize=9)

    write("At risk", 0, 0, -30, "right")
    for line, (subtype, curve) in enumerate(groups.items(), 1):
        write(style.subtype_label(subtype), 0, line, -30, "right")
        at_risk = np.append(curve["n_risk"], 0)[np.searchsorted(curve["time"], ticks)]
        for tick, count in zip(ticks, at_risk, strict=True):
            write(str(count), tick, line)
    ax.yaxis.set_label_coords(-0.09, 0.5)
    return figure


@documented(colours_and_ax=COLOURS_AND_AX)
def plot_hazards(ratios: pd.DataFrame, *, colours: Colours | None = None, ax: Axes | None = None) -> Figure:
    """A forest plot of a Cox model's terms.

    Parameters
    ----------
    ratios : DataFrame
        From `hazard_ratios`.
    {colours_and_ax}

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
    notes = []
    for row, term in enumerate(ratios.to_dict("records")):
        own = (
            colour for subtype, colour in (colours or {}).items() if term["term"].startswith(f"subtype: {subtype} vs")
        )
        colour = next(own, style.GREY)
        ax.plot([term["lower"], term["upper"]], [row, row], color=colour)
        ax.plot(term["hazard_ratio"], row, "s", color=colour)
        interval = f"{term['hazard_ratio']:.3g} ({term['lower']:.3g} to {term['upper']:.3g})"
        notes.append(
            "not estimable" if np.isnan(term["hazard_ratio"]) else f"{interval}, p = {style.p_text(term['p_value'])}"
        )
    ax.axvline(1, color="black", linewidth=0.6, linestyle=":")
    limits = np.append(ratios[["lower", "upper"]].dropna(), [0.5, 2])
    ax.set(xscale="log", xlim=(max(limits.min() / 1.3, 1e-3), min(limits.max() * 1.3, 1e3)))
    ax.set_xlabel(f"Hazard ratio for {_endpoint(ratios)} (95% interval)")
    ax.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if limits.max() / limits.min() < 100 else (1,)))
    ax.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    ax.xaxis.set_minor_formatter(NullFormatter())
    style.name_rows(ax, ratios["term"], 36, 9)
    for row, note in enumerate(notes):
        ax.annotate(note, (1.02, row), xycoords=("axes fraction", "data"), va="center", fontsize=style.SMALL)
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
    for ax, (title, table) in zip(axes, curves.items(), strict=True):
        _draw_curves(ax, table, HIGH_LOW, bands=False)
        ax.set_title("\n".join(style.label(line, 28) for line in title.split("\n")), fontsize=9)
        ax.set_xlabel(time_label or _time_label(table))
    axes[0].set_ylabel(_survival_label(next(iter(curves.values()))))
    figure.legend(handles=style.swatches(HIGH_LOW), loc="outside lower center", ncols=2, frameon=False)
    return figure
