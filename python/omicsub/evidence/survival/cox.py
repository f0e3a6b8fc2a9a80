"""Cox models and concordance from lifelines, set up to give the answers of R's coxph."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy import stats

from omicsub.clinical.survival import Survival
from omicsub.errors import InputError, collecting, listing
from omicsub.evidence.survival.kaplan_meier import Z_95

if TYPE_CHECKING:
    from lifelines import CoxPHFitter

# With lifelines' own tolerances, a hazard ratio differs from coxph's in the fourth digit.
CONVERGENCE = {"step_size": 1, "precision": 1e-12, "r_precision": 1e-14, "max_steps": 60}
FAINTEST_RIDGE = 1e-9  # too small to show in an estimate, but it lets a fit end when a coefficient is infinite
LARGEST_ERROR = 50  # per standard deviation of a term: beyond it, the likelihood is flat and the estimate infinite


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


def _independent(values: np.ndarray) -> np.ndarray:
    """The columns that are not constant, nor a combination of earlier ones."""
    scaled = (values - values.mean(axis=0)) / np.where(np.ptp(values, axis=0) > 0, values.std(axis=0), np.inf)
    free = np.zeros(values.shape[1], bool)
    for column in range(len(free)):
        free[column] = True
        free[column] = np.linalg.matrix_rank(scaled[:, free], 1e-6 * len(values) ** 0.5) == free.sum()
    return free


def _fit_along(table: pd.DataFrame, ridges: Sequence[float]) -> CoxPHFitter | None:
    """Each fit starts where the one before ended. None, if any of them fails to converge."""
    from lifelines import CoxPHFitter  # slow to import
    from lifelines.exceptions import ConvergenceError

    start, spread = None, table.drop(columns=["time", "event"]).std()
    for ridge in ridges:
        with collecting() as caught:  # lifelines also warns of terms without an estimate, which our callers name
            warnings.simplefilter("always")
            try:
                # Its batch mode takes time in proportion to patients times distinct times.
                model = CoxPHFitter(penalizer=ridge / len(table)).fit(
                    table, "time", "event", initial_point=start, batch_mode=False, fit_options=CONVERGENCE
                )
            except (ConvergenceError, np.linalg.LinAlgError):
                return None
        if any("failed to converge" in str(warning.message) for warning in caught):
            return None
        start = np.array(model.params_ * spread)
    return model


def _estimate(survival: Survival, terms: pd.DataFrame) -> tuple[np.ndarray, np.ndarray, float]:
    """The coefficients, their standard errors and the log partial likelihood."""
    table = pd.DataFrame(terms.to_numpy(float)).add_prefix("x").assign(time=survival.time, event=survival.event)
    # lifelines' Newton steps overshoot on a tiny group or a skewed covariate. A fading penalty keeps them short.
    fading = np.geomspace(100 * len(table), 1e-2, 12)
    model = _fit_along(table, [0]) or _fit_along(table, [*fading, FAINTEST_RIDGE])
    if model is None:
        raise InputError(
            f"The Cox model of {listing(terms.columns, 10)} does not converge. With {survival.event.sum()} events, its "
            "terms may predict their order perfectly, or a covariate has extreme values: use fewer, or logarithms."
        )
    return model.params_.to_numpy(), model.standard_errors_.to_numpy(), float(model.log_likelihood_)


def fit_cox(survival: Survival, design: pd.DataFrame) -> CoxFit:
    """Efron's ties. A term that repeats others, or has no finite estimate (a group without events), is missing."""
    values = design.to_numpy(np.float64)
    at_risk = survival.time >= survival.time[survival.event].min()  # the others are in no risk set
    free = _independent(values[at_risk])
    coefficient, error = np.full((2, len(free)), np.nan)
    # Without terms, each event had the same chance as anyone else still at risk.
    in_order = survival.event[np.lexsort((~survival.event, survival.time))]
    likelihood = -float(np.log(np.arange(len(in_order), 0, -1)[in_order]).sum())
    if free.any():
        coefficient[free], error[free], likelihood = _estimate(survival.rows(at_risk), design.loc[at_risk, free])
    risk = values[:, free] @ coefficient[free]
    finite = error * values[at_risk].std(axis=0) < LARGEST_ERROR
    coefficient, error = np.where(finite, [coefficient, error], np.nan)
    terms = {
        "term": design.columns,
        "hazard_ratio": np.exp(coefficient),
        "lower": np.exp(coefficient - Z_95 * error),
        "upper": np.exp(np.minimum(coefficient + Z_95 * error, 700)),
        "p_value": 2 * stats.norm.sf(np.abs(coefficient / error)),
        "coefficient": coefficient,
        "standard_error": error,
    }
    return CoxFit(pd.DataFrame(terms), likelihood, int(free.sum()), risk)


def concordance(survival: Survival, risk: np.ndarray) -> float:
    """Harrell's C: of the pairs whose order of events is known, the share in which the higher risk came first."""
    from lifelines.utils import concordance_index  # slow to import

    try:
        return float(concordance_index(survival.time, -risk.round(10), survival.event))
    except ZeroDivisionError:  # no such pair
        return np.nan
