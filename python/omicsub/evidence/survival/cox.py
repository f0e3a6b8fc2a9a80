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
LARGEST_GAIN = 1e-6  # in log likelihood, that one more Newton step may promise at a maximum
LARGEST_ERROR = 50  # per standard deviation of a term: beyond it, the likelihood is flat and the estimate infinite


@dataclass
class CoxFit:
    terms: pd.DataFrame
    log_likelihood: float
    rank: int
    risk: np.ndarray
    model: CoxPHFitter | None  # None where no term varies
    table: pd.DataFrame  # what `model` was fitted to; each term is named by its position

    def p_against(self, simpler: CoxFit) -> float:
        """The likelihood-ratio test."""
        df = self.rank - simpler.rank
        return float(stats.chi2.sf(2 * (self.log_likelihood - simpler.log_likelihood), df)) if df else np.nan


def _independent(values: np.ndarray, strata: np.ndarray) -> np.ndarray:
    """The columns that are not constant within the strata, nor a combination of earlier ones."""
    means = pd.DataFrame(values).groupby(strata).transform("mean").to_numpy()
    scaled = (values - means) / np.where(np.ptp(values, axis=0) > 0, values.std(axis=0), np.inf)
    free = np.zeros(values.shape[1], bool)
    for column in range(len(free)):
        free[column] = True
        free[column] = np.linalg.matrix_rank(scaled[:, free], 1e-6 * len(values) ** 0.5) == free.sum()
    return free


def _is_at_maximum(model: CoxPHFitter, table: pd.DataFrame) -> bool:
    """The Schoenfeld residuals add up to the gradient of the log likelihood."""
    gradient = model.compute_residuals(table, "schoenfeld").to_numpy().sum(axis=0)
    return bool(abs(gradient @ model.variance_matrix_.to_numpy() @ gradient) / 2 < LARGEST_GAIN)


def _fit_along(table: pd.DataFrame, terms: pd.Index, ridges: Sequence[float]) -> CoxPHFitter | None:
    """Each fit starts where the one before ended. None, if the last does not end at the maximum."""
    from lifelines import CoxPHFitter  # slow to import
    from lifelines.exceptions import ConvergenceError, ConvergenceWarning

    start, spread = None, table[terms].std()
    with collecting() as caught:
        warnings.simplefilter("always")
        try:
            for ridge in ridges:
                caught.clear()
                model = CoxPHFitter(penalizer=ridge / len(table), strata="strata" if "strata" in table else None)
                # Its batch mode takes time in proportion to patients times distinct times.
                model.fit(table, "time", "event", initial_point=start, batch_mode=False, fit_options=CONVERGENCE)
                start = np.array(model.params_ * spread)
        except (ConvergenceError, np.linalg.LinAlgError):
            return None
        # lifelines also warns of a term with little variance or no finite estimate, so a warning only casts doubt.
        in_doubt = any(issubclass(warning.category, ConvergenceWarning) for warning in caught)
        return None if in_doubt and not _is_at_maximum(model, table) else model


def _null_likelihood(survival: Survival) -> float:
    """Without terms, each event had the same chance as anyone else still at risk in its stratum."""
    order = np.lexsort((~survival.event, survival.time))
    at_risk = pd.Series(order).groupby(survival.strata[order]).cumcount(ascending=False).to_numpy() + 1
    return -float(np.log(at_risk[survival.event[order]]).sum())


def fit_cox(survival: Survival, design: pd.DataFrame) -> CoxFit:
    """Efron's ties. A term that repeats others, or has no finite estimate (a group without events), is missing."""
    values = design.to_numpy(np.float64)
    first_event = pd.Series(survival.time).where(survival.event).groupby(survival.strata).transform("min")
    at_risk = survival.time >= first_event.to_numpy()  # the others are in no risk set
    free = _independent(values[at_risk], survival.strata[at_risk])
    coefficient, error = np.full((2, len(free)), np.nan)
    varying = pd.DataFrame(values[at_risk]).loc[:, free].rename(columns=str)
    table = varying.assign(time=survival.time[at_risk], event=survival.event[at_risk])
    if survival.stratified_by:
        table["strata"] = survival.strata[at_risk]
    model, likelihood = None, _null_likelihood(survival)
    if free.any():
        # lifelines' Newton steps overshoot on a tiny group or a skewed covariate. A fading penalty keeps them short.
        fading = list(np.geomspace(100 * len(table), FAINTEST_RIDGE, 26))
        model = _fit_along(table, varying.columns, [0]) or _fit_along(table, varying.columns, fading)
        if model is None:
            raise InputError(
                f"The Cox model of {listing(design.columns[free], 10)} does not converge. With {survival.event.sum()} "
                "events, its terms may predict their order perfectly, or a covariate has extreme values: use fewer, or "
                "logarithms."
            )
        coefficient[free], error[free], likelihood = model.params_, model.standard_errors_, float(model.log_likelihood_)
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
    return CoxFit(pd.DataFrame(terms), likelihood, int(free.sum()), risk, model, table)


def concordance(survival: Survival, risk: np.ndarray) -> float:
    """Harrell's C: of the pairs in a stratum whose order of events is known, the share with the higher risk first."""
    from lifelines.utils import concordance_index  # slow to import

    concordant = pairs = 0.0
    for stratum in np.unique(survival.strata):
        time, event, own = (values[survival.strata == stratum] for values in (survival.time, survival.event, risk))
        later_events = event.sum() - np.searchsorted(np.sort(time[event]), time[event], side="right")
        later_censored = (~event).sum() - np.searchsorted(np.sort(time[~event]), time[event])
        if count := (later_events + later_censored).sum():
            concordant, pairs = concordant + count * concordance_index(time, -own.round(10), event), pairs + count
    return float(concordant / pairs) if pairs else np.nan


def schoenfeld_tests(fit: CoxFit) -> pd.DataFrame:
    """For each term with an estimate, whether its scaled Schoenfeld residuals drift with Kaplan-Meier time."""
    from lifelines.statistics import proportional_hazard_test  # slow to import

    tests = pd.DataFrame(np.nan, fit.terms.index, ["statistic", "p_value"])
    if fit.model is not None:
        with collecting():  # of terms without an estimate, which the caller names
            test = proportional_hazard_test(fit.model, fit.table, time_transform="km")
        tests.loc[list(map(int, test.name))] = np.column_stack([test.test_statistic, test.p_value])
    return tests.where(fit.terms["coefficient"].notna() & np.isfinite(tests["statistic"]), axis=0)
