"""The hazard ratio and the log-rank test of one group against the rest."""

from __future__ import annotations

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, logit

from omicsub.clinical.survival import Survival
from omicsub.evidence.survival.kaplan_meier import Z_95
from omicsub.evidence.survival.logrank import MOST_FOR_A_PAIR, compare_groups

LARGEST_LOG_RATIO = 40


def has_finite_ratio(members: np.ndarray, survival: Survival) -> bool:
    """A ratio to a group is finite only if it and the rest each have an event while the other is at risk."""
    time, event, strata = survival.time, survival.event, survival.strata

    def meets_the_rest(side: np.ndarray) -> bool:
        last_of_rest = np.full(strata.max() + 1, -1.0)
        np.maximum.at(last_of_rest, strata[~side], time[~side])
        return bool((time <= last_of_rest[strata])[side & event].any())

    return meets_the_rest(members) and meets_the_rest(~members)


def _exposed_shares(time: np.ndarray, event: np.ndarray, exposed: np.ndarray) -> np.ndarray:
    """For each event, the exposed share of its risk set, from which tied events leave by degrees (Efron)."""
    times, tie, ties = np.unique(np.sort(time[event]), return_inverse=True, return_counts=True)
    gone = np.arange(len(tie)) - np.searchsorted(tie, tie)
    exposed_events = np.bincount(np.searchsorted(times, time[event & exposed]), minlength=len(times))
    everyone, own = (len(t) - np.searchsorted(np.sort(t), times) for t in (time, time[exposed]))
    return np.asarray((own[tie] - gone * exposed_events[tie] / ties[tie]) / (everyone[tie] - gone))


def _hazard_ratio(survival: Survival, exposed: np.ndarray) -> np.ndarray:
    """Cox's estimate and its 95% interval. lifelines takes as long for 50 of them as a forest does for a cohort."""
    time, event, strata = survival.time, survival.event, survival.strata
    members = (strata == stratum for stratum in np.unique(strata[event]))
    log_odds = logit(np.concatenate([_exposed_shares(time[own], event[own], exposed[own]) for own in members]))
    observed = (event & exposed).sum()
    estimate = brentq(lambda beta: expit(log_odds + beta).sum() - observed, -LARGEST_LOG_RATIO, LARGEST_LOG_RATIO)
    chances = expit(log_odds + estimate)
    return np.asarray(np.exp(estimate + Z_95 * np.array([0, -1, 1]) / np.sqrt(chances @ (1 - chances))))


def two_groups(
    survival: Survival, exposed: np.ndarray, seed: int, most_permutations: int = MOST_FOR_A_PAIR
) -> dict[str, float]:
    """The hazard ratio of the exposed, and the permutation log-rank p-value."""
    p_value = compare_groups(survival, exposed, most_permutations, seed)["p_value"]
    ratio, lower, upper = _hazard_ratio(survival, exposed) if has_finite_ratio(exposed, survival) else [np.nan] * 3
    return {"hazard_ratio": ratio, "lower": lower, "upper": upper, "p_value": p_value}
