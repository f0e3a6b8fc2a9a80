"""Kaplan-Meier curves, with the intervals and medians that R's survival package gives."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import ndtri

from omicsub.aliases import Clinical, Subtypes
from omicsub.clinical.survival import Survival
from omicsub.docstrings import documented
from omicsub.errors import warn
from omicsub.evidence.subjects import with_survival

Z_95 = float(ndtri(0.975))
YEARS = (1, 3, 5)


def _curve(survival: Survival) -> pd.DataFrame:
    """One group's curve. lifelines' intervals are log-log, and survfit's are Greenwood's on the log scale."""
    from lifelines import KaplanMeierFitter  # slow to import

    fit = KaplanMeierFitter().fit(survival.time, survival.event)
    counts = fit.event_table[fit.event_table["removed"] > 0]
    at_risk, events = counts["at_risk"], counts["observed"]
    estimate = fit.survival_function_.iloc[:, 0].loc[counts.index]
    margin = Z_95 * np.sqrt((events / at_risk / (at_risk - events).where(at_risk > events)).cumsum())
    columns = {
        "n_risk": at_risk,
        "n_event": events,
        "n_censor": counts["censored"],
        "survival": estimate,
        "lower": estimate * np.exp(-margin),
        "upper": np.minimum(estimate * np.exp(margin), 1),
    }
    return pd.DataFrame(columns).reset_index(names="time")


def curves(labels: pd.Series, survival: Survival) -> pd.DataFrame:
    """`labels` are in the order of `survival`."""
    codes, subtypes = pd.factorize(labels, sort=True)
    own = [_curve(survival.rows(codes == code)) for code in range(len(subtypes))]
    table = pd.concat(own, ignore_index=True)
    table.insert(0, "subtype", pd.Index(list(subtypes)).repeat([len(curve) for curve in own]))
    return table.assign(**curve_source(survival))


def curve_source(survival: Survival) -> dict[str, str | float]:
    """A curve pools the strata."""
    return {"time_unit": survival.unit or "unknown", **replace(survival, stratified_by=()).source}


@documented()
def survival_curves(
    subtypes: Subtypes,
    clinical: Clinical,
    *,
    endpoint: str | None = None,
    time: str | None = None,
    event: str | None = None,
    time_unit: str | None = None,
    horizon: float | None = None,
) -> pd.DataFrame:
    """Each subtype's Kaplan-Meier table.

    Parameters
    ----------
    {subtypes}
    {clinical}
    {survival_columns}
    {time_unit}
    {horizon}

    Returns
    -------
    DataFrame
        `subtype`, `time`, `n_risk`, `n_event`, `n_censor`, `survival` with its 95% interval `lower` to `upper`, the
        `time_unit` of these times, and the `endpoint`, `time_column` and `event_column` that were used.

    Examples
    --------
    >>> import omicsub
    >>> _, clinical = omicsub.simulate_cohort(60, (20,), 3)
    >>> curves = omicsub.survival_curves(clinical["subtype"], clinical)
    >>> int(curves.groupby("subtype")["n_risk"].first().sum())
    60
    """
    subjects, survival = with_survival(subtypes, clinical, endpoint, time, event, time_unit, horizon)
    return subjects.report(curves(subjects.labels, survival))


def _median(times: np.ndarray, levels: np.ndarray) -> float:
    """Where the curve rests at exactly one half, the middle of that stretch."""
    reached, passed = times[levels <= 0.5 + 1e-9], times[levels < 0.5 - 1e-9]
    if not len(reached):
        return np.nan
    return float((reached[0] + passed[0]) / 2 if len(passed) else reached[0])


def summarise(tables: pd.DataFrame, survival: Survival, years: Sequence[float] | float) -> pd.DataFrame:
    """Medians and x-year survival, read off the result of `curves`."""
    if survival.unit is None:
        warn("The survival times could be days, months or years: set `time_unit` to get survival by years.")
    rows = []
    for subtype, table in tables.groupby("subtype", sort=False):
        times = table["time"].to_numpy()
        levels = {
            "": table["survival"].to_numpy(),
            "_lower": table["lower"].to_numpy(),
            "_upper": table["upper"].to_numpy(),
        }
        row = {"subtype": subtype, "n": table["n_risk"].iloc[0], "events": table["n_event"].sum()}
        row |= {f"median{suffix}": _median(times, level) for suffix, level in levels.items()}
        for count in np.atleast_1d(years):
            known = count * survival.year <= times[-1] or (levels[""][-1] == 0 and survival.unit is not None)
            step = np.searchsorted(times, count * survival.year, side="right")
            for suffix, level in levels.items():
                row[f"survival_{count:g}y{suffix}"] = np.append(1, level)[step] if known else np.nan
        rows.append(row)
    return pd.DataFrame(rows).assign(**curve_source(survival))


@documented()
def survival_summary(
    subtypes: Subtypes,
    clinical: Clinical,
    *,
    years: Sequence[float] | float = YEARS,
    time_unit: str | None = None,
    endpoint: str | None = None,
    time: str | None = None,
    event: str | None = None,
    horizon: float | None = None,
) -> pd.DataFrame:
    """Each subtype's median and x-year survival.

    Parameters
    ----------
    {subtypes}
    {clinical}
    years : float or sequence of float
        When to read off the survival.
    {time_unit}
    {survival_columns}
    {horizon}

    Returns
    -------
    DataFrame
        `subtype`, `n`, `events`, `median`, and `survival_1y` and so on, each with its 95% interval; the `time_unit` of
        the medians; and the `endpoint`, `time_column` and `event_column` that were used. A figure that follow-up does
        not reach is missing.

    Examples
    --------
    >>> import omicsub
    >>> _, clinical = omicsub.simulate_cohort(60, (20,), 3)
    >>> summary = omicsub.survival_summary(clinical["subtype"], clinical, years=2)
    >>> summary.filter(like="survival").columns.tolist()
    ['survival_2y', 'survival_2y_lower', 'survival_2y_upper']
    """
    subjects, survival = with_survival(subtypes, clinical, endpoint, time, event, time_unit, horizon)
    return subjects.report(summarise(curves(subjects.labels, survival), survival, years))
