"""What the figures of survival show, as tables, so that any plotting library can draw the same."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator

from omicsub.clinical.decoding import TIE_TOLERANCE
from omicsub.clinical.survival import survival_name
from omicsub.clinical.units import DAYS
from omicsub.errors import require_choice
from omicsub.figures.style import p_text


def _outcome(result: pd.DataFrame) -> str:
    endpoint, horizon = (next(iter(result.get(name, [])), None) for name in ("endpoint", "horizon"))
    return survival_name(str(endpoint), horizon)


def survival_steps(curves: pd.DataFrame, unit: str | None = None) -> pd.DataFrame:
    """Kaplan-Meier curves as a figure draws them: from time 0, with the labels of the axes.

    Parameters
    ----------
    curves : DataFrame
        From `survival_curves`.
    unit : {"days", "weeks", "months", "years"}, optional
        The unit to convert the times to, if their own is known.

    Returns
    -------
    DataFrame
        The columns of `curves`, with a first row for each subtype at time 0, and `time_label` and `survival_label`.

    Examples
    --------
    >>> import omicsub
    >>> _, clinical = omicsub.simulate_cohort(60, (20,), 3)
    >>> steps = omicsub.survival_steps(omicsub.survival_curves(clinical["subtype"], clinical), "years")
    >>> steps[["time", "survival", "time_label"]].head(1)
       time  survival time_label
    0   0.0       1.0      Years
    """
    own = next(iter(curves.get("time_unit", [])), "unknown")
    if unit is not None:
        require_choice("`unit`", unit, DAYS)
        if own in DAYS:
            curves, own = curves.assign(time=curves["time"] * DAYS[own] / DAYS[unit], time_unit=unit), unit
    starts = curves.drop_duplicates("subtype").assign(
        time=0.0, n_event=0, n_censor=0, survival=1.0, lower=1.0, upper=1.0
    )
    steps = pd.concat([starts, curves], ignore_index=True)
    steps = steps.iloc[np.argsort(pd.factorize(steps["subtype"])[0], kind="stable")].reset_index(drop=True)
    outcome = _outcome(curves)
    return steps.assign(
        time_label=own.capitalize() if own in DAYS else "Time",
        survival_label="Probability of survival" if outcome == "survival" else outcome.capitalize(),
    )


def numbers_at_risk(curves: pd.DataFrame, times: Sequence[float] | float | None = None) -> pd.DataFrame:
    """The table below a Kaplan-Meier figure.

    Parameters
    ----------
    curves : DataFrame
        From `survival_curves` or `survival_steps`.
    times : float or sequence of float, optional
        In the unit of `curves`. By default round numbers, which are the ticks of the figure's time axis.

    Returns
    -------
    DataFrame
        `subtype`, `time`, and `n_risk`, the patients who were followed for at least that long.

    Examples
    --------
    >>> import omicsub
    >>> _, clinical = omicsub.simulate_cohort(60, (20,), 3)
    >>> int(omicsub.numbers_at_risk(omicsub.survival_curves(clinical["subtype"], clinical), 0)["n_risk"].sum())
    60
    """
    last = curves["time"].max() * (1 + TIE_TOLERANCE)
    ticks = np.asarray(MaxNLocator(7, steps=[1, 2, 5, 10]).tick_values(0, last or 1))
    at = ticks[ticks <= last] if times is None else np.atleast_1d(np.asarray(times, float))
    firsts = curves.drop_duplicates("subtype")[["subtype"]]
    counts = [
        np.append(curve["n_risk"], 0)[np.searchsorted(curve["time"], at * (1 - TIE_TOLERANCE))]
        for _, curve in curves.groupby("subtype", observed=True, sort=False)
    ]
    table = firsts.iloc[np.arange(len(firsts)).repeat(len(at))].reset_index(drop=True)
    return table.assign(time=np.tile(at, len(firsts)), n_risk=np.concatenate(counts))


def forest_table(ratios: pd.DataFrame) -> pd.DataFrame:
    """Hazard ratios as a forest plot writes them.

    Parameters
    ----------
    ratios : DataFrame
        From `hazard_ratios`.

    Returns
    -------
    DataFrame
        The columns of `ratios`, the `text` beside each term, and the `axis_label`, `axis_min` and `axis_max` of the
        logarithmic axis.

    Examples
    --------
    >>> import omicsub
    >>> _, clinical = omicsub.simulate_cohort(60, (20,), 3)
    >>> omicsub.forest_table(omicsub.hazard_ratios(clinical["subtype"], clinical, horizon=5))["axis_label"][0]
    'Hazard ratio for survival up to 5 years (95% interval)'
    """
    texts = [
        "not estimable" if np.isnan(ratio) else f"{ratio:.3g} ({lower:.3g} to {upper:.3g}), p = {p_text(p_value)}"
        for ratio, lower, upper, p_value in ratios[["hazard_ratio", "lower", "upper", "p_value"]].to_numpy(float)
    ]
    limits = np.append(ratios[["lower", "upper"]].dropna(), [0.5, 2])
    return ratios.assign(
        text=texts,
        axis_label=f"Hazard ratio for {_outcome(ratios)} (95% interval)",
        axis_min=max(limits.min() / 1.3, 1e-3),
        axis_max=min(limits.max() * 1.3, 1e3),
    )
