"""One regression for each feature, on a subtype against the rest and any covariates. Missing cells are left out."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from scipy import linalg, special, stats

from omicsub.evidence.features.measurements import Measured
from omicsub.parallel import blocks, in_parallel

CELLS_PER_BLOCK = 2**18  # small enough for the processor's cache
RIDGE = 1e-9  # keeps the equations solvable
ALIASED = 1e4  # a larger unscaled variance means that the covariates or the missing cells leave nothing to compare
NEWTON_STEPS = 25
FEWEST_MUTATED = 3

Model = Callable[[np.ndarray, np.ndarray, np.ndarray, np.ndarray], np.ndarray]


def _information(weights: np.ndarray, design: np.ndarray) -> np.ndarray:
    """X'WX for each feature."""
    terms = design.shape[1]
    products = (design[:, :, None] * design[:, None, :]).reshape(len(design), -1)
    return np.asarray((weights.T @ products).reshape(-1, terms, terms) + RIDGE * np.eye(terms))


def linear(values: np.ndarray, known: np.ndarray, basis: np.ndarray, members: np.ndarray) -> np.ndarray:
    """Least squares: the coefficient, t and its p-value."""
    n = np.count_nonzero(known, axis=0)
    values = values - values.sum(axis=0) / n
    values[~known] = 0
    squares, freedom, results = np.einsum("ij,ij->j", values, values), n - basis.shape[1] - 1, []
    # The complete features share one set of equations, which is the first.
    gaps = n < len(values)
    patterns, own = np.hstack([np.ones((len(values), 1)), known[:, gaps]]), gaps * gaps.cumsum()
    on_basis = values.T @ basis
    for member, on_member in zip(members.T, members.T @ values, strict=True):
        inverse = np.linalg.inv(_information(patterns, np.column_stack([basis, member])))[own]
        moments = np.column_stack([on_basis, on_member])
        slopes = np.einsum("fij,fj->fi", inverse, moments)
        variance = np.maximum(squares - (slopes * moments).sum(axis=1), RIDGE * squares) / freedom
        slope = np.where(inverse[:, -1, -1] < ALIASED, slopes[:, -1], np.nan)
        t = np.where(freedom > 0, slope / np.sqrt(variance * inverse[:, -1, -1]), np.nan)
        results.append([slope, t, 2 * special.stdtr(freedom, -np.abs(t))])
    return np.transpose(results, (1, 2, 0))


def _logit_fit(calls: np.ndarray, known: np.ndarray, design: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The last coefficient and the deviance. Under separation the first runs off, and the second still converges."""
    slopes = np.zeros((calls.shape[1], design.shape[1]))
    deviance, active = np.full(len(slopes), np.inf), np.arange(len(slopes))
    for _ in range(NEWTON_STEPS):
        y, seen = calls[:, active], known[:, active]
        chance = special.expit(design @ slopes[active].T).clip(1e-12, 1 - 1e-12)
        current = -2 * (seen * np.log(np.where(y > 0, chance, 1 - chance))).sum(axis=0)
        moving, deviance[active] = deviance[active] - current > 1e-6, np.minimum(current, deviance[active])
        gradient = (seen * (y - chance)).T @ design
        step = np.linalg.solve(_information(seen * chance * (1 - chance), design), gradient[..., None])[..., 0]
        slopes[active[moving]] += step[moving]
        if not len(active := active[moving]):
            break
    return slopes[:, -1], deviance


def logistic(calls: np.ndarray, known: np.ndarray, basis: np.ndarray, members: np.ndarray) -> np.ndarray:
    """Logistic regression: the log odds ratio, the signed root of the likelihood ratio, and its p-value."""
    results, hits = np.full((3, calls.shape[1], members.shape[1]), np.nan), calls.sum(axis=0)
    tested = np.minimum(hits, known.sum(axis=0) - hits) >= FEWEST_MUTATED
    calls, known = calls[:, tested], known[:, tested].astype(float)
    null = _logit_fit(calls, known, basis)[1]
    for subtype, member in enumerate(members.T):
        design = np.column_stack([basis, member])
        slope, deviance = _logit_fit(calls, known, design)
        slope[np.linalg.inv(_information(known, design))[:, -1, -1] >= ALIASED] = np.nan
        z = np.sign(slope) * np.sqrt(np.maximum(null - deviance, 0))
        results[:, tested, subtype] = slope, z, 2 * stats.norm.sf(np.abs(z))
    return results


@np.errstate(divide="ignore", invalid="ignore")
def regress(model: Model, omic: Measured, members: np.ndarray, covariates: np.ndarray | None = None) -> np.ndarray:
    """The coefficient, statistic and p-value, each as features by subtypes. `members` is patients by subtypes."""
    intercept = np.ones((len(members), 1))
    basis = linalg.orth(intercept if covariates is None else np.hstack([intercept, covariates])) * np.sqrt(len(members))

    def fit(part: slice) -> np.ndarray:
        values = omic.columns(part)
        known = ~np.isnan(values)
        results = model(np.where(known, values, 0).astype(float), known, basis, members)
        results[:, ~(np.fmax.reduce(values) > np.fmin.reduce(values))] = np.nan
        return results

    return np.hstack(in_parallel(fit, blocks(len(omic.features), len(omic.patients), CELLS_PER_BLOCK)))
