"""The features that set each subtype apart from the rest."""

from __future__ import annotations

import numpy as np
import pandas as pd
from scipy import sparse, special, stats

from omicsub.aliases import Covariates, Kinds, Omics, PerPatient, Subtypes
from omicsub.clinical.variables import one_row_each, tidy_column
from omicsub.docstrings import documented
from omicsub.errors import InputError, listing
from omicsub.evidence.adjustment import benjamini_hochberg
from omicsub.evidence.features.measurements import Measured, measure, prepare_like_fit
from omicsub.evidence.features.regression import CELLS_PER_BLOCK, linear, logistic, regress
from omicsub.evidence.subjects import Subjects
from omicsub.io.inputs import as_clinical
from omicsub.parallel import blocks, in_parallel
from omicsub.record.fit import Fit

COVARIATES = """
    covariates : DataFrame or Series, optional
        Variables by sample to adjust for, such as purity or age. The test is then the t-test of the subtype in a
        linear model, or for mutations the likelihood-ratio test in a logistic one."""


def row_ranks(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Average ranks within each row, 0 where a value is missing; and each row's tie term."""
    measured = ~np.isnan(rows)
    # NumPy's vectorised sort is used only without NaN. As the largest values, missing ones leave the others' ranks.
    filled = np.where(measured, rows, np.float32(np.inf))
    order = np.argsort(filled, axis=1) + np.arange(len(rows))[:, None] * rows.shape[1]
    ascending = filled.ravel()[order]
    opens_run = np.ones(rows.shape, bool)
    opens_run[:, 1:] = ascending[:, 1:] != ascending[:, :-1]
    starts = np.flatnonzero(opens_run)
    lengths = np.diff(starts, append=rows.size)
    ranks = np.empty(rows.size)
    ranks[order.ravel()] = np.repeat(starts + (lengths + 1) / 2, lengths)
    ranks = (ranks.reshape(rows.shape) - np.arange(len(rows))[:, None] * rows.shape[1]) * measured
    tied = np.flatnonzero(lengths > 1)
    tied = tied[np.isfinite(ascending.ravel()[starts[tied]])]
    return ranks, np.bincount(starts[tied] // rows.shape[1], lengths[tied] ** 3.0 - lengths[tied], len(rows))


def _sums(values: np.ndarray, members: np.ndarray) -> np.ndarray:
    """For each feature and subtype: patients measured, their sum, their rank sum, and the feature's tie term."""
    rows = np.ascontiguousarray(values.T)
    measured, (ranks, ties) = ~np.isnan(rows), row_ranks(rows)
    totals = [measured @ members, np.where(measured, rows, 0) @ members, ranks @ members]
    return np.stack([*totals, np.broadcast_to(ties[:, None], totals[0].shape)])


def _sums_of_calls(calls: sparse.csc_array, members: np.ndarray) -> np.ndarray:
    """The same for 0s and 1s, whose ranks follow from their numbers."""
    size, hits = members.sum(axis=0), calls.T @ members
    ones = hits.sum(axis=1, keepdims=True)
    zeros = len(members) - ones
    rank_sum = size * (zeros + 1) / 2 + hits * len(members) / 2
    return np.stack(np.broadcast_arrays(size, hits, rank_sum, zeros**3 - zeros + ones**3 - ones))


def fisher_p_values(hits: np.ndarray, size: np.ndarray, all_hits: np.ndarray, everyone: np.ndarray) -> np.ndarray:
    """Two-sided p-values, worked out once for each distinct table."""
    tables = pd.DataFrame({"hits": hits.ravel(), "size": size.ravel(), "all": all_hits.ravel(), "n": everyone.ravel()})
    p_values = np.empty(len(tables))
    observed = tables["hits"].to_numpy().astype(int)
    for (group, marked, total), rows in tables.groupby(["size", "all", "n"]).indices.items():
        counts = np.arange(int(min(group, marked)) + 1)
        ways = [counts, group - counts, marked - counts, total - group - marked + counts]
        chances = special.softmax(-special.gammaln(np.add(ways, 1)).sum(axis=0))
        ascending = np.sort(chances)
        p_values[rows] = ascending.cumsum()[
            np.searchsorted(ascending, chances[observed[rows]] * (1 + 1e-7), "right") - 1
        ]
    return np.minimum(p_values, 1).reshape(hits.shape)


def membership(omic: Measured, subjects: Subjects) -> np.ndarray:
    """The omic's patients by subtypes, 0 or 1."""
    return np.asarray(np.eye(len(subjects.subtypes))[subjects.codes[subjects.labels.index.get_indexer(omic.patients)]])


def omic_markers(omic: Measured, subjects: Subjects, covariates: pd.DataFrame | None = None) -> pd.DataFrame:
    members, mutations = membership(omic, subjects), omic.kind == "mutation"
    if sparse.issparse(omic.values):
        size, total, rank_sum, ties = _sums_of_calls(omic.values, members)
    else:
        parts = blocks(len(omic.features), len(omic.patients), CELLS_PER_BLOCK)
        size, total, rank_sum, ties = np.hstack(in_parallel(lambda part: _sums(omic.columns(part), members), parts))
    everyone, grand_total = (np.broadcast_to(x.sum(axis=1, keepdims=True), size.shape) for x in (size, total))
    rest = everyone - size
    with np.errstate(divide="ignore", invalid="ignore"):
        mean, mean_rest = total / size, (grand_total - total) / rest
        wins = rank_sum - size * (size + 1) / 2
        auc = wins / (size * rest)
        variance = size * rest / 12 * (everyone + 1 - ties / (everyone * (everyone - 1)))
        test, effect = "Fisher" if mutations else "Wilcoxon", mean - mean_rest
        if covariates is not None:
            test, model = ("logistic regression", logistic) if mutations else ("linear model", linear)
            effect, _, p_value = regress(model, omic, members, covariates.loc[omic.patients].to_numpy())
        elif mutations:
            p_value = fisher_p_values(total.round(), size, grand_total.round(), everyone)
        else:
            p_value = 2 * stats.norm.sf(np.maximum(np.abs(wins - size * rest / 2) - 0.5, 0) / np.sqrt(variance))
    p_value[~(variance > 1e-9)] = np.nan
    numbers = {"n": size.astype(int), "mean": mean, "mean_rest": mean_rest, "effect_size": effect}
    numbers |= {"auc": auc, "p_value": p_value}
    order = np.lexsort((-np.abs(auc.T - 0.5), p_value.T), axis=1)
    table = pd.DataFrame(
        {
            "subtype": subjects.labels.cat.categories.repeat(len(omic.features)),
            "omic": omic.name,
            "feature": omic.features[order.ravel()],
            "test": test,
            **{name: np.take_along_axis(column.T, order, axis=1).ravel() for name, column in numbers.items()},
        }
    )
    return subjects.in_named_order(table.assign(p_adjusted=benjamini_hochberg(table["p_value"])))


def _covariate_terms(covariates: Covariates, subjects: Subjects) -> pd.DataFrame:
    """Standardised, with a column for each level of a category. Patients who lack a covariate are left out."""
    if isinstance(covariates, pd.Series):
        covariates = covariates.to_frame(covariates.name or "covariate")
    if not isinstance(covariates, pd.DataFrame) or covariates.columns.empty:
        raise InputError("`covariates` must be a table by sample, such as clinical[['age', 'purity']].")
    table = one_row_each(subjects.rows(as_clinical(covariates)).apply(tidy_column))
    if dates := list(table.select_dtypes(["datetime", "datetimetz"])):
        raise InputError(f"`covariates` has dates in {listing(dates)}: give a number, such as the year.")
    subjects.keep(table.index[(table.notna() & ~table.isin([np.inf, -np.inf])).all(axis=1)], "a missing covariate")
    terms = pd.get_dummies(table.loc[subjects.labels.index], drop_first=True).astype(float)
    terms = terms.loc[:, terms.nunique() > 1]
    if terms.shape[1] > len(terms) / 3:
        raise InputError(f"`covariates` makes {terms.shape[1]} terms, too many for {len(terms)} patients: give fewer.")
    return (terms - terms.mean()) / terms.std()


@documented(covariates=COVARIATES)
def subtype_markers(
    subtypes: Subtypes,
    omics: Omics,
    *,
    covariates: Covariates | None = None,
    kinds: Kinds | None = None,
    batch: PerPatient | None = None,
) -> pd.DataFrame:
    """Compare each subtype with the rest, feature by feature.

    Where the subtypes were found in these same omics, the p-values describe the clusters and can't confirm them.

    Parameters
    ----------
    {subtypes}
    {omics}
    {covariates}
    {kinds_and_batch_of_fit}

    Returns
    -------
    DataFrame
        One row per omic, subtype and feature, strongest first: the `test` (Fisher's for mutations, else
        Wilcoxon's), `n`, `mean`, `mean_rest`, their difference `effect_size` (a log2 fold change for counts), `auc`,
        `p_value`, and `p_adjusted`, the false discovery rate within the omic. With covariates, `effect_size` is the
        adjusted difference, or for mutations the log odds ratio; the means and `auc` stay unadjusted.

    Examples
    --------
    >>> import omicsub
    >>> omics, clinical = omicsub.simulate_cohort(60, (50, 20), effect=(3, 0))
    >>> len(omicsub.subtype_markers(clinical["subtype"], omics))
    210
    """
    fit = Fit.of(subtypes)
    subjects = Subjects.of(fit)
    terms = None if covariates is None else _covariate_terms(covariates, subjects)
    measured = measure(prepare_like_fit(fit, subjects, omics, kinds, batch), subjects)
    return subjects.report(pd.concat([omic_markers(omic, subjects, terms) for omic in measured], ignore_index=True))
