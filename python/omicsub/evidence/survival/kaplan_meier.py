"""Kaplan-Meier curves, with the intervals and medians that R's survival package gives."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtri

from omicsub.clinical.survival import per_year
from omicsub.evidence.subjects import with_survival

Z_95 = float(ndtri(0.975))


def curve(time: np.ndarray, event: np.ndarray) -> dict[str, np.ndarray]:
    """One group's curve, with Greenwood's interval on the log scale."""
    times, position, leaving = np.unique(time, return_inverse=True, return_counts=True)
    events = np.bincount(position, event).astype(int)
    at_risk = leaving[::-1].cumsum()[::-1]
    survival = np.cumprod(1 - events / at_risk)
    margin = Z_95 * np.sqrt(np.cumsum(events / (at_risk * np.where(at_risk > events, at_risk - events, np.nan))))
    return {
        "time": times,
        "n_risk": at_risk,
        "n_event": events,
        "n_censor": leaving - events,
        "survival": survival,
        "lower": survival * np.exp(-margin),
        "upper": np.minimum(survival * np.exp(margin), 1),
    }


def curves(labels: pd.Series, survival: pd.DataFrame) -> pd.DataFrame:
    """`labels` are in the order of `survival`."""
    codes, subtypes = pd.factorize(labels, sort=True)
    time, event = survival["time"].to_numpy(), survival["event"].to_numpy()
    own = [curve(time[codes == code], event[codes == code]) for code in range(len(subtypes))]
    columns = {name: np.concatenate([table[name] for table in own]) for name in own[0]}
    return pd.DataFrame({"subtype": pd.Index(list(subtypes)).repeat([len(table["time"]) for table in own]), **columns})


def survival_curves(subtypes: Any, clinical: Any, *, time: str | None = None, event: str | None = None) -> pd.DataFrame:
    """Each subtype's Kaplan-Meier table.

    Parameters
    ----------
    subtypes, clinical, time, event
        As for `survival_test`.

    Returns
    -------
    DataFrame
        `subtype`, `time`, `n_risk`, `n_event`, `n_censor`, and `survival` with its 95% interval.
    """
    subjects, survival = with_survival(subtypes, clinical, time, event)
    return subjects.report(curves(subjects.labels, survival))


def _median(times: np.ndarray, levels: np.ndarray) -> float:
    """Where the curve rests at exactly one half, the middle of that stretch."""
    reached, passed = times[levels <= 0.5 + 1e-9], times[levels < 0.5 - 1e-9]
    if not len(reached):
        return np.nan
    return float((reached[0] + passed[0]) / 2 if len(passed) else reached[0])


def survival_summary(
    subtypes: Any,
    clinical: Any,
    *,
    years: Sequence[float] | float = (1, 3, 5),
    time_unit: str | None = None,
    time: str | None = None,
    event: str | None = None,
) -> pd.DataFrame:
    """Each subtype's median and x-year survival.

    Parameters
    ----------
    subtypes, clinical, time, event
        As for `survival_test`.
    years : sequence of float
    time_unit : {"days", "weeks", "months", "years"}, optional
        By default the unit in the time column's name; or days, if any time is above 365.

    Returns
    -------
    DataFrame
        `subtype`, `n`, `events`, `median` (in the unit of the input), and `survival_1y` and so on, each with its 95%
        interval. A figure that follow-up does not reach is missing.
    """
    subjects, survival = with_survival(subtypes, clinical, time, event)
    year = per_year(survival, time_unit)
    rows = []
    for subtype, table in curves(subjects.labels, survival).groupby("subtype", sort=False):
        times = table["time"].to_numpy()
        levels = {
            "": table["survival"].to_numpy(),
            "_lower": table["lower"].to_numpy(),
            "_upper": table["upper"].to_numpy(),
        }
        row = {"subtype": subtype, "n": table["n_risk"].iloc[0], "events": table["n_event"].sum()}
        row |= {f"median{suffix}": _median(times, level) for suffix, level in levels.items()}
        for horizon in np.atleast_1d(years):
            known = horizon * year <= times[-1] or (levels[""][-1] == 0 and not np.isnan(year))
            step = np.searchsorted(times, horizon * year, side="right")
            for suffix, level in levels.items():
                row[f"survival_{horizon:g}y{suffix}"] = np.append(1, level)[step] if known else np.nan
        rows.append(row)
    return subjects.report(pd.DataFrame(rows))
