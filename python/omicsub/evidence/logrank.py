"""The log-rank test, with a permutation p-value that stays valid when follow-up differs between groups.

The scheme is that of Heinze, Gnant and Schemper (2003). Each patient keeps its group and its follow-up, and gets
another patient's survival time. What censoring hid of the one, or death of the other, is drawn from its Kaplan-Meier
estimate: survival from the whole cohort's, follow-up from the group's own.
"""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from scipy import stats

from omicsub.evidence.kaplan_meier import curve
from omicsub.progress import track

MOST_PERMUTATIONS = 100_000
FEWEST_PERMUTATIONS = 10_000
WORK_BUDGET = 5e7  # permutations times patients: a large cohort gets fewer permutations by default
ENOUGH_EXTREMES = 400  # by then the p-value is known to about 5% of itself
CELLS_PER_BATCH = 2**17
BATCHES_PER_ROUND = 4
DRAWS_PER_PATIENT = 64


def chi_squares(last_at_risk: np.ndarray, died: np.ndarray, groups: np.ndarray, steps: int) -> np.ndarray:
    """The statistic of each row. Time is counted in event times: a patient is at risk at steps 1 to `last_at_risk`."""
    rows, k = len(last_at_risk), int(groups.max()) + 1
    row = np.arange(rows)[:, None]
    # Steps come first and run backwards, so that summing up those at risk is a walk over whole rows of memory.
    backwards = (steps - last_at_risk.astype(np.intp)) * rows + row
    leaving = np.bincount((backwards * k + groups).ravel(), minlength=(steps + 1) * rows * k)
    at_risk = leaving.astype(np.float32).reshape(steps + 1, rows, k)[:-1]
    for step in range(1, steps):
        at_risk[step] += at_risk[step - 1]
    deaths = (
        np.bincount(backwards.ravel(), died.ravel(), (steps + 1) * rows).astype(np.float32).reshape(-1, rows)[:-1].T
    )
    at_risk = at_risk.transpose(1, 2, 0).copy()
    total = np.maximum(at_risk.sum(axis=1), 1)
    hazard = deaths / total
    spread = hazard * (total - deaths) / np.maximum(total - 1, 1)
    excess = died.astype(np.float32) @ np.eye(k, dtype=np.float32)[groups] - (at_risk @ hazard[..., None])[..., 0]
    products = ((at_risk * (spread / total)[:, None]) @ at_risk.mT).astype(np.float64)
    variance = np.eye(k) * products.sum(axis=2, keepdims=True) - products
    # One group is redundant. The small ridge lets a group with nobody at risk add nothing.
    kept = np.arange(k) != np.bincount(groups).argmax()
    excess, variance = excess[:, kept].astype(np.float64), variance[:, kept][:, :, kept] + 1e-9 * np.eye(k - 1)
    excess[np.diagonal(variance, axis1=1, axis2=2) < 1e-7] = 0
    return np.asarray((excess * np.linalg.solve(variance, excess[..., None])[..., 0]).sum(axis=1))


class _Completion:
    """Draws the times that were not observed, given that they lie beyond the ones that were."""

    def __init__(self, time: np.ndarray, observed: np.ndarray, event_times: np.ndarray, beyond: int) -> None:
        estimate = curve(time, observed)
        self.falling = -estimate["survival"]
        self.steps = np.append(np.searchsorted(event_times, estimate["time"], side="right"), beyond).astype(np.int32)
        own = np.searchsorted(estimate["time"], time)
        self.own, self.level, self.hidden = self.steps[own], estimate["survival"][own], ~observed

    def draw(self, rng: np.random.Generator) -> np.ndarray:
        """Patients by draws."""
        steps = np.repeat(self.own[:, None], DRAWS_PER_PATIENT, axis=1)
        levels = self.level[self.hidden, None] * rng.random((self.hidden.sum(), DRAWS_PER_PATIENT))
        steps[self.hidden] = self.steps[np.searchsorted(self.falling, -levels, side="right")]
        return steps


class _Permutations:
    def __init__(self, time: np.ndarray, died: np.ndarray, groups: np.ndarray, event_times: np.ndarray) -> None:
        self.groups, self.steps = groups, len(event_times)
        self.survival = _Completion(time, died, event_times, beyond=self.steps + 1)
        members = [groups == group for group in range(groups.max() + 1)]
        self.follow_up = [(rows, _Completion(time[rows], ~died[rows], event_times, self.steps)) for rows in members]

    def chi_squares(self, count: int, rng: np.random.Generator) -> np.ndarray:
        patients = len(self.groups)
        follow_up = np.empty((patients, DRAWS_PER_PATIENT), np.int32)
        for rows, completion in self.follow_up:
            follow_up[rows] = completion.draw(rng)
        draw = np.arange(count) % DRAWS_PER_PATIENT
        deaths, limits = rng.permuted(self.survival.draw(rng).T[draw], axis=1), follow_up.T[draw]
        return chi_squares(np.minimum(deaths, limits), deaths <= limits, self.groups, self.steps)


def log_rank(
    time: np.ndarray, event: np.ndarray, groups: np.ndarray, most_permutations: int | None, seed: int
) -> dict[str, float]:
    died = event.astype(bool)
    # Numbering the groups by their first patient makes the draws independent of what the groups are called.
    _, first, groups = np.unique(groups, return_index=True, return_inverse=True)
    groups = np.argsort(np.argsort(first))[groups]
    event_times = np.unique(time[died])
    last_at_risk = np.searchsorted(event_times, time, side="right")
    statistic = float(chi_squares(last_at_risk[None], died[None], groups, len(event_times))[0])
    df = max(len(set(groups[last_at_risk > 0])) - 1, 1)

    most = most_permutations or int(np.clip(WORK_BUDGET / len(time), FEWEST_PERMUTATIONS, MOST_PERMUTATIONS))
    batch = int(np.clip(CELLS_PER_BATCH // len(time), 2 * DRAWS_PER_PATIENT, 500))
    scheme, rng = _Permutations(time, died, groups, event_times), np.random.default_rng(seed)
    done = extremes = 0
    with ThreadPoolExecutor(BATCHES_PER_ROUND) as pool:
        for start in track(range(0, most, batch * BATCHES_PER_ROUND), "Permuting survival"):
            counts = np.diff(np.minimum(start + batch * np.arange(BATCHES_PER_ROUND + 1), most))
            counts = counts[counts > 0]
            drawn = np.concatenate(list(pool.map(scheme.chi_squares, counts, rng.spawn(len(counts)))))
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
