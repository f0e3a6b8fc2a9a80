"""The log-rank test, with a permutation p-value that stays valid when follow-up differs between groups.

The scheme is that of Heinze, Gnant and Schemper (2003). Each patient keeps its group and its follow-up, and gets
another patient's survival time. What censoring hid of the one, or death of the other, is drawn from its Kaplan-Meier
estimate: survival from the whole cohort's, follow-up from the group's own. With strata, all of this happens
within each stratum.
"""

from __future__ import annotations

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view
from scipy import stats
from scipy.special import betaincinv

from omicsub.parallel import in_parallel
from omicsub.progress import track

MOST_PERMUTATIONS = 100_000
FEWEST_PERMUTATIONS = 10_000
WORK_BUDGET = 5e7  # permutations times patients: a large cohort gets fewer permutations by default
ENOUGH_EXTREMES = 400  # by then the p-value is known to about 5% of itself
CELLS_PER_BATCH = 2**17
BATCHES_PER_ROUND = (4, 4, 8, 16)  # few while drawing may soon stop, and then enough to keep the threads busy
PERMUTATIONS_PER_DRAW = 32  # of the hidden times, which cost more to draw than to permute
LEAST_VARIANCE = 1e-7  # below it, a contrast compares nobody

# Each group's observed minus expected events, and their covariance.
Scores = tuple[np.ndarray, np.ndarray]


def _scores(last_at_risk: np.ndarray, died: np.ndarray, groups: np.ndarray, steps: int, k: int) -> Scores:
    """Of each row. Time is counted in event times: a patient is at risk at steps 1 to `last_at_risk`."""
    rows, events = len(last_at_risk), died.astype(np.float32)
    # Steps run backwards, so that those at risk are a running sum of those who leave.
    cells = (np.arange(rows) * (steps + 1) + steps)[:, None] - last_at_risk
    deaths, leaving = np.zeros((rows, steps + 1), np.float32), np.zeros((k, rows, steps + 1), np.int32)
    np.add.at(deaths.ravel(), cells.ravel(), events.ravel())
    cells += groups * deaths.size
    np.add.at(leaving.ravel(), cells.ravel(), np.int32(1))
    at_risk = leaving.cumsum(axis=2, out=leaving).astype(np.float32)
    total = np.maximum(at_risk.sum(axis=0), 1)
    hazard = deaths / total
    spread = hazard * (1 - hazard) / np.maximum(total - 1, 1)
    expected = np.einsum("grs,rs->rg", at_risk, hazard)
    excess = events @ np.eye(k, dtype=np.float32)[groups] - expected
    products = ((at_risk * spread).swapaxes(0, 1) @ at_risk.transpose(1, 2, 0)).astype(np.float64)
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
        self.steps = np.append(np.searchsorted(event_times, estimate.quantiles, side="right"), beyond).astype(np.int32)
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
        rotations = min(PERMUTATIONS_PER_DRAW, -(-len(self.groups) // 4))
        draws = -(-count // rotations)
        follow_up = np.empty((draws, len(self.groups)), np.int32)
        for rows, completion in self.follow_up:
            follow_up[:, rows] = completion.draw(draws, rng)
        # Every rotation of a shuffle is a shuffle, and with the patients in random places they are unrelated.
        shuffled, places = rng.permuted(self.survival.draw(draws, rng), axis=1), rng.permutation(len(self.groups))
        deaths = sliding_window_view(np.tile(shuffled, 2), len(places), axis=1)[:, :rotations]
        limits = follow_up[:, None, places]
        ends, died = (x.reshape(-1, len(places))[:count] for x in (np.minimum(deaths, limits), deaths <= limits))
        return _scores(ends, died, self.groups[places], self.steps, self.k)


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
    batch = PERMUTATIONS_PER_DRAW * int(np.clip(CELLS_PER_BATCH // (PERMUTATIONS_PER_DRAW * len(time)), 1, 32))
    rng = np.random.default_rng(seed)
    done = extremes = 0
    sizes = np.diff([*range(0, most, batch), most])
    *early, later = BATCHES_PER_ROUND
    ends = [end for end in (*np.cumsum(early), *range(sum(early) + later, len(sizes), later)) if end < len(sizes)]
    for counts in track(np.split(sizes, ends), "Permuting survival"):
        drawn = np.concatenate(in_parallel(draw, list(zip(counts, rng.spawn(len(counts)), strict=True))))
        done, extremes = done + len(drawn), extremes + int((drawn >= statistic * (1 - 1e-4) - 1e-9).sum())
        if extremes >= ENOUGH_EXTREMES:
            break
    # Clopper and Pearson's interval
    lower = betaincinv(extremes, done - extremes + 1, 0.025) if extremes else 0.0
    upper = betaincinv(extremes + 1, done - extremes, 0.975) if extremes < done else 1.0
    return {
        "n": len(time),
        "events": int(died.sum()),
        "statistic": statistic,
        "df": df,
        "p_value": (extremes + 1) / (done + 1),
        "p_lower": float(lower),
        "p_upper": float(upper),
        "p_chisq": float(stats.chi2.sf(statistic, df)),
        "permutations": done,
    }
