"""Covariates as a design matrix, and their linear effects on an omic."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from omicsub.cohort.sparse import CentredSparse, Values
from omicsub.errors import InputError, listing
from omicsub.parallel import blocks, in_parallel

RIDGE = 1e-3  # lets a covariate that repeats another, or the batches, add nothing


@dataclass(frozen=True)
class Term:
    """One column of the design: a number, or one level of a category. Stored in model files."""

    covariate: str
    level: str | None
    mean: float
    sd: float


def _column(covariates: pd.DataFrame, name: str, level: str | None) -> pd.Series:
    column = covariates[name]
    if level is None and column.dtype.kind not in "biuf" and column.notna().any():
        raise InputError(f"The covariate {name!r} must be numbers, as in the fit, not {listing(column.dropna(), 3)}.")
    return column.astype(float) if level is None else (column.astype(str) == level).astype(float).where(column.notna())


def fit_terms(covariates: pd.DataFrame) -> list[Term]:
    terms = []
    for name, column in covariates.items():
        levels = sorted(column.dropna().astype(str).unique())
        if len(levels) < 2 or (column.dtype.kind == "f" and np.isinf(column).any()):
            raise InputError(f"The covariate {name!r} in `adjust` must be finite and differ between the patients.")
        for level in [None] if column.dtype.kind in "biuf" else levels[1:]:
            values = _column(covariates, name, level)
            terms.append(Term(name, level, float(values.mean()), float(values.std())))
    if len(terms) > (complete := len(covariates.dropna())) / 5:
        raise InputError(
            f"`adjust` makes {len(terms)} terms, too many for the {complete} patients who have every covariate: give "
            "fewer, or give a category with many levels as `batch`."
        )
    return terms


def design_matrix(terms: list[Term], covariates: pd.DataFrame) -> pd.DataFrame:
    """Standardised as in training, and NaN where a covariate is not known."""
    covariates = covariates.reindex(columns=list(dict.fromkeys(term.covariate for term in terms)))
    columns = [(_column(covariates, term.covariate, term.level) - term.mean) / term.sd for term in terms]
    return pd.DataFrame(dict(enumerate(columns)), covariates.index, dtype=np.float32)


def fit_slopes(values: np.ndarray | sparse.csr_array, design: np.ndarray, batches: np.ndarray) -> np.ndarray:
    """Terms by features: least squares within batches, on the patients who have every covariate."""
    known = np.flatnonzero(~np.isnan(design).any(axis=1))
    if not len(known):
        return np.zeros((design.shape[1], values.shape[1]), np.float32)
    frame = pd.DataFrame(design[known])
    within = (frame - frame.groupby(batches[known]).transform("mean")).to_numpy(np.float32)
    solver = np.linalg.solve(within.T @ within + RIDGE * np.eye(design.shape[1]), within.T).astype(np.float32)
    if sparse.issparse(values):  # no cell is missing, and the solver's rows sum to 0, so the means drop out
        return np.asarray(solver @ values[known])

    def fit_columns(columns: slice) -> np.ndarray:
        block = values[known, columns]
        measured = ~np.isnan(block)
        count = np.maximum(measured.sum(axis=0, dtype=np.float32), 1)
        return np.asarray(solver @ np.nan_to_num(block - np.nansum(block, axis=0) / count) * (len(block) / count))

    return np.hstack(in_parallel(fit_columns, blocks(values.shape[1], len(known))))


def subtract_effects(values: np.ndarray, design: np.ndarray, slopes: np.ndarray) -> None:
    """In place, for the covariates that are known."""
    for rows in blocks(*values.shape):
        values[rows] -= np.nan_to_num(design[rows]) @ slopes


def subtract_estimated_effects(centred: Values, design: np.ndarray, slopes: np.ndarray, sd: np.ndarray) -> None:
    """In place. A covariate that is not known is estimated from the patient's own features."""
    for row in np.flatnonzero(np.isnan(design).any(axis=1)):
        unknown, profile = np.isnan(design[row]), centred[row : row + 1][0]
        own, measured = slopes[unknown], ~np.isnan(profile) & (sd > 0)
        estimate = np.linalg.lstsq((own[:, measured] / sd[measured]).T, profile[measured] / sd[measured])[0]
        if isinstance(centred, CentredSparse):
            centred.design[row, unknown] = estimate
        else:
            profile -= estimate @ own
