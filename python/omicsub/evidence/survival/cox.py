"""Cox's proportional hazards model with Efron's ties, as R's coxph fits it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import linalg, stats

from omicsub.clinical.survival import Survival
from omicsub.evidence.survival.kaplan_meier import Z_95

MOST_STEPS = 40
UNBOUNDED_STEP = 0.01  # a coefficient that still moves this far when the likelihood is flat is on its way to infinity


@dataclass
class CoxFit:
    terms: pd.DataFrame
    log_likelihood: float
    rank: int
    risk: np.ndarray

    def p_against(self, simpler: CoxFit) -> float:
        """The likelihood-ratio test."""
        df = self.rank - simpler.rank
        return float(stats.chi2.sf(2 * (self.log_likelihood - simpler.log_likelihood), df)) if df else np.nan


class _Likelihood:
    def __init__(self, time: np.ndarray, died: np.ndarray, design: np.ndarray) -> None:
        order = np.lexsort((~died, time))
        time, self.design, self.dead = time[order], design[order], np.flatnonzero(died[order])
        # Each death's ties are a run of patients, from `first` to just before `after`.
        self.first = np.searchsorted(time, time[self.dead])
        ties = np.bincount(self.first)[self.first]
        self.after, self.gone = self.first + ties, (self.dead - self.first) / ties

    def _risk_sums(self, values: np.ndarray) -> np.ndarray:
        tails = np.vstack([values[::-1].cumsum(axis=0)[::-1], np.zeros(values.shape[1])])
        return np.asarray(tails[self.first] * (1 - self.gone[:, None]) + tails[self.after] * self.gone[:, None])

    def __call__(self, coefficients: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        """The log partial likelihood, its gradient, and the information."""
        predictor = self.design @ coefficients
        predictor = np.maximum(predictor - predictor.max(), -600)
        risk = np.exp(predictor)[:, None]
        totals = self._risk_sums(risk)[:, 0]
        means = self._risk_sums(risk * self.design) / totals[:, None]
        size = len(risk) + 1
        exposure = np.bincount(self.first, (1 - self.gone) / totals, size) + np.bincount(
            self.after, self.gone / totals, size
        )
        information = (self.design * risk * exposure.cumsum()[:-1, None]).T @ self.design - means.T @ means
        gradient = (self.design[self.dead] - means).sum(axis=0)
        return float((predictor[self.dead] - np.log(totals)).sum()), gradient, information


def fit_cox(survival: Survival, design: pd.DataFrame) -> CoxFit:
    """A term that repeats others, or has no finite estimate (a group without events), gets missing values."""
    values = design.to_numpy(np.float64)
    scale = np.where(values.std(axis=0) > 0, values.std(axis=0), 1) if values.size else np.ones(0)
    values = (values - values.mean(axis=0)) / scale
    free = np.zeros(values.shape[1], bool)
    for column in range(len(free)):
        free[column] = True
        free[column] = np.linalg.matrix_rank(values[:, free]) == free.sum()
    likelihood = _Likelihood(survival.time, survival.event, values[:, free])
    estimate = np.zeros(free.sum())
    value, gradient, information = likelihood(estimate)
    step = np.zeros_like(estimate)
    for _ in range(MOST_STEPS if free.any() else 0):
        step = linalg.pinvh(information) @ gradient
        while (trial := likelihood(estimate + step))[0] < value - 1e-12:
            step /= 2
        estimate, gain = estimate + step, trial[0] - value
        value, gradient, information = trial
        if gain < 1e-10:
            break
    coefficient, error = np.full((2, len(free)), np.nan)
    variance = np.diag(np.linalg.pinv(information, hermitian=True))
    finite = (np.abs(step) < UNBOUNDED_STEP) & (variance > 0)
    coefficient[free], error[free] = np.where(finite, [estimate, np.sqrt(np.abs(variance))], np.nan) / scale[free]
    terms = {
        "term": design.columns,
        "hazard_ratio": np.exp(coefficient),
        "lower": np.exp(coefficient - Z_95 * error),
        "upper": np.exp(np.minimum(coefficient + Z_95 * error, 700)),
        "p_value": 2 * stats.norm.sf(np.abs(coefficient / error)),
        "coefficient": coefficient,
        "standard_error": error,
    }
    return CoxFit(pd.DataFrame(terms), value, int(free.sum()), values[:, free] @ estimate)


def concordance(survival: Survival, risk: np.ndarray) -> float:
    """Harrell's C: of the pairs whose order of death is known, the share in which the higher risk died first."""
    time, died, risk = survival.time, survival.event, risk.round(10)
    pairs, balance = 0, 0.0
    for patient in np.flatnonzero(died):
        outlived_by = risk[(time > time[patient]) | ((time == time[patient]) & ~died)]
        pairs, balance = pairs + len(outlived_by), balance + np.sign(risk[patient] - outlived_by).sum()
    return 0.5 + balance / pairs / 2 if pairs else np.nan
