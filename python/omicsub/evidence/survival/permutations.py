"""The log-rank test, with a permutation p-value that stays valid when follow-up differs between groups.

The scheme is that of Heinze, Gnant and Schemper (2003). Each patient keeps its group and its follow-up, and gets
another patient's survival time. What censoring hid of the one, or death of the other, is drawn from its Kaplan-Meier
estimate: survival from the whole cohort's, follow-up from the group's own. With strata, all of this happens
within each stratum.
"""

from __future__ import annotations

import numpy as np
import pandas as pd
from scipy import stats

from omicsub.parallel import in_parallel
from omicsub.progress import track

MOST_PERMUTATIONS = 100_000
FEWEST_PERMUTATIONS = 10_000
WORK_BUDGET = 5e7  # permutations times patients: a large cohort gets fewer permutations by default
ENOUGH_EXTREMES = 400  # by then the p-value is known to about 5% of itself
CELLS_PER_BATCH = 2**17
BATCHES_PER_ROUND = 4
PERMUTATIONS_PER_DRAW = 8  # of the hidden times, which cost more to draw than to permute
LEAST_VARIANCE = 1e-7  # below it, a contrast compares nobody

# Each group's observed minus expected events, and their covariance.
Scores = tuple[np.ndarray, np.ndarray]


def _scores(last_at_risk: np.ndarray, died: np.ndarray, groups: np.ndarray, steps: int, k: int) -> Scores:
    """Of each row. Time is counted in event times: a patient is at risk at steps 1 to `last_at_risk`."""
    rows = len(last_at_risk)
    row = np.arange(rows)[:, None]
    # Steps run backwards, so that those at risk are a running sum of those who leave.
    cells = (row * k + groups) * (steps + 1) + steps - last_at_risk
    leaving = np.bincount(cells.ravel(), minlength=rows * k * (steps + 1)).reshape(rows, k, -1)
    at_risk = leaving.cumsum(axis=2)[..., :-1].astype(np.float32)
    deaths = np.bincount((row * (steps + 1) + steps - last_at_risk * died).ravel(), minlength=rows * (steps + 1))
    deaths = deaths.reshape(rows, -1)[:, :-1].astype(np.float32)
    total = np.maximum(at_risk.sum(axis=1), 1)
    hazard = deaths / total
    spread = hazard * (total - deaths) / np.maximum(total - 1, 1)
    excess = died.astype(np.float32) @ np.eye(k, dtype=np.float32)[groups] - (at_risk @ hazard[..., None])[..., 0]
    products = ((at_risk * (spread / total)[:, None]) @ at_risk.swapaxes(1, 2)).astype(np.float64)
    products = (products + products.swapaxes(1, 2)) / 2
    return excess.astype(np.float64), np.eye(k) * products.sum(axis=2, keepdims=True) - products


def _chi_squares(strata: list[Scores]) -> tuple[np.ndarray, np.ndarray]:
    """Each row's statistic and degrees of freedom. Groups that are never at risk together add to neither."""
    excess, variance = (np.sum(parts, axis=0) for parts in zip(*strata, strict=True))
    variances, contrasts = np.linalg.eigh(variance[:, 1:, 1:])  # one group is redundant
    informative = variances > LEAST_VARIANCE
    squares = (excess[:, None, 1:] @ contrasts)[:, 0] ** 2
    return (squares / np.where(informative, variances, np.inf)).sum(axis=1), informative.sum(axis=1)


class _Completion:
    """Draws the times that were not observed, given that they lie beyond the ones that were."""

    def __init__(self, time: np.ndarray, observed: np.ndarray, event_times: np.ndarray, beyond: int) -> None:
        estimate = stats.ecdf(stats.CensoredData.right_censored(time, ~observed)).sf
        self.falling = -estimate.probabilities
        self.steps = np.append(np.searchsorted(event_times, estimate.quantiles, side="right"), beyond)
        own = np.searchsorted(estimate.quantiles, time)
        self.own, self.level, self.hidden = self.steps[own], estimate.probabilities[own], ~observed

    def draw(self, count: int, rng: np.random.Generator) -> np.ndarray:
        """Draws by patients."""
        steps = np.tile(self.own, (count, 1))
        levels = self.level[self.hidden] * rng.random((count, self.hidden.sum()))
        steps[:, self.hidden] = self.steps[np.searchsorted(self.falling, -levels, side="right")]
        return steps


class _Stratum:
    def __init__(self, time: np.ndarray, died: np.ndarray, groups: np.ndarray, k: int) -> None:
        event_times = np.unique(time[died])
        self.groups, self.steps, self.k = groups, len(event_times), k
        self.observed = _scores(np.searchsorted(event_times, time, "right")[None], died[None], groups, self.steps, k)
        self.survival = _Completion(time, died, event_times, beyond=self.steps + 1)
        members = [groups == group for group in np.unique(groups)]
        self.follow_up = [(rows, _Completion(time[rows], ~died[rows], event_times, self.steps)) for rows in members]

    def permuted(self, count: int, rng: np.random.Generator) -> Scores:
        draws = -(-count // PERMUTATIONS_PER_DRAW)
        follow_up = np.empty((draws, len(self.groups)), np.intp)
        for rows, completion in self.follow_up:
            follow_up[:, rows] = completion.draw(draws, rng)
        draw = np.arange(count) % draws
        deaths, limits = self.survival.draw(draws, rng)[draw], follow_up[draw]
        rng.permuted(deaths, axis=1, out=deaths)
        return _scores(np.minimum(deaths, limits), deaths <= limits, self.groups, self.steps, self.k)


def log_rank(
    time: np.ndarray,
    event: np.ndarray,
    groups: np.ndarray,
    most_permutations: int | None,
    seed: int,
    strata: np.ndarray | None = None,
) -> dict[str, float]:
    died = event.astype(bool)
    # Numbering the groups by their first patient makes the draws independent of what the groups are called.
    _, first, groups = np.unique(groups, return_index=True, return_inverse=True)
    groups = np.argsort(np.argsort(first))[groups]
    strata = np.zeros(len(time)) if strata is None else strata
    members = (strata == stratum for stratum in pd.unique(strata[died]))
    parts = [_Stratum(time[rows], died[rows], groups[rows], len(first)) for rows in members]
    statistics, dfs = _chi_squares([part.observed for part in parts])
    statistic, df = float(statistics[0]), max(int(dfs[0]), 1)

    def draw(batch: tuple[int, np.random.Generator]) -> np.ndarray:
        return _chi_squares([part.permuted(*batch) for part in parts])[0]

    most = most_permutations or int(np.clip(WORK_BUDGET / len(time), FEWEST_PERMUTATIONS, MOST_PERMUTATIONS))
    batch = int(np.clip(CELLS_PER_BATCH // len(time), 2 * PERMUTATIONS_PER_DRAW, 500))
    rng = np.random.default_rng(seed)
    done = extremes = 0
    for start in track(range(0, most, batch * BATCHES_PER_ROUND), "Permuting survival"):
        counts = [min(batch, most - first) for first in range(start, most, batch)[:BATCHES_PER_ROUND]]
        drawn = np.concatenate(in_parallel(draw, list(zip(counts, rng.spawn(len(counts)), strict=True))))
        done, extremes = done + len(drawn), extremes + int((drawn >= statistic * (1 - 1e-4) - 1e-9).sum())
        if extremes >= ENOUGH_EXTREMES:
            break
    interval = stats.binomtest(extremes, done).proportion_ci()
    return {
        "n": len(time),
        "events": int(died.sum()),
        "statistic": statistic,
        "df": df,
        "p_value": (extremes + 1) / (done + 1),
        "p_lower": interval.low,
        "p_upper": interval.high,
        "p_chisq": float(stats.chi2.sf(statistic, df)),
        "permutations": done,
    }
