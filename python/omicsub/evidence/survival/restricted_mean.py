"""Restricted mean survival: the area under each subtype's Kaplan-Meier curve, as R's survRM2 gives it."""

from __future__ import annotations

from collections.abc import Hashable

import numpy as np
import pandas as pd
from scipy import stats

from omicsub.aliases import Clinical, Subtypes
from omicsub.clinical.survival import Survival
from omicsub.docstrings import documented
from omicsub.errors import listing, warn
from omicsub.evidence.adjustment import holm
from omicsub.evidence.subjects import with_survival
from omicsub.evidence.survival.hazards import require_subtype
from omicsub.evidence.survival.kaplan_meier import Z_95, curve_source, curves


def _area(curve: pd.DataFrame, tau: float) -> dict[str, float]:
    """With Greenwood's error of the estimate. The variance that lifelines offers is that of the times themselves."""
    n, steps = curve["n_risk"].iloc[0], curve[curve["time"] <= tau]
    areas = np.diff([0, *steps["time"], tau]) * np.append(1, steps["survival"])
    at_risk, events = steps["n_risk"], steps["n_event"]
    remaining = areas.sum() - areas.cumsum()[:-1]
    variance = (remaining**2 * events / at_risk / (at_risk - events).where(at_risk > events)).sum()
    return {"n": n, "events": events.sum(), "rmst": areas.sum(), "standard_error": variance**0.5 if n > 1 else np.nan}


def restricted_means(tables: pd.DataFrame, survival: Survival, reference: Hashable = None) -> pd.DataFrame:
    """From the result of `curves`."""
    groups = tables.groupby("subtype", sort=False)
    last = groups[["time", "survival"]].last()
    known_until = last["time"].where(last["survival"] > 0, np.inf)
    tau = survival.horizon * survival.year if survival.horizon else min(known_until.min(), last["time"].max())
    means = pd.DataFrame([_area(curve, tau) for _, curve in groups], last.index)
    if len(short := last.index[known_until < tau]):
        warn(f"Follow-up of subtype {listing(short)} ends before the `horizon`, so its restricted mean is unknown.")
        means.loc[short, ["rmst", "standard_error"]] = np.nan
    mean, error = means["rmst"], means["standard_error"]
    reference = error.notna().idxmax() if reference is None else reference
    others = means.index != reference
    difference = (mean - mean[~others].item()).where(others)
    joint_error = np.hypot(error, error[~others].item())
    p_value = 2 * stats.norm.sf((difference / joint_error.where(joint_error > 0)).abs())
    return means.assign(
        lower=mean - Z_95 * error,
        upper=mean + Z_95 * error,
        reference=reference,
        difference=difference,
        difference_lower=difference - Z_95 * joint_error,
        difference_upper=difference + Z_95 * joint_error,
        p_value=p_value,
        p_adjusted=holm(p_value),
        tau=tau,
        **curve_source(survival),
    ).reset_index()


@documented()
def restricted_mean_survival(
    subtypes: Subtypes,
    clinical: Clinical,
    *,
    horizon: float | None = None,
    reference: Hashable = None,
    endpoint: str | None = None,
    time: str | None = None,
    event: str | None = None,
    time_unit: str | None = None,
) -> pd.DataFrame:
    """Each subtype's mean time without an event up to a horizon, and its difference from one subtype's.

    Unlike a hazard ratio, the difference keeps its meaning when the curves cross.

    Parameters
    ----------
    {subtypes}
    {clinical}
    horizon : float, optional
        In years. By default the last time at which every subtype's curve is known.
    reference : int or str, optional
        The subtype that the others are compared with; by default the first that has an interval.
    {survival_columns}
    {time_unit}

    Returns
    -------
    DataFrame
        `subtype`, `n`, `events`, `rmst` with its `standard_error` and 95% interval `lower` to `upper`; the `difference`
        from the `reference` with its interval, Wald's `p_value` and Holm's `p_adjusted`; `tau`, where the means end;
        the `time_unit` of all these; and the `endpoint`, `time_column` and `event_column` that were used.

    Examples
    --------
    >>> import omicsub
    >>> clinical = omicsub.example_cohort()[1]
    >>> omicsub.restricted_mean_survival(clinical["sex"], clinical, horizon=4)[["subtype", "tau", "time_unit"]]
      subtype     tau time_unit
    0  female  1461.0      days
    1    male  1461.0      days
    """
    subjects, survival = with_survival(subtypes, clinical, endpoint, time, event, time_unit, horizon)
    reference = None if reference is None else require_subtype(subjects, reference)
    return subjects.report(restricted_means(curves(subjects.labels, survival), survival, reference))
