"""The features that set each subtype apart from the rest."""

from __future__ import annotations

import numpy as np
import pandas as pd
from scipy import sparse, special

from omicsub.aliases import Covariates, Kinds, Omics, PerPatient, Subtypes
from omicsub.clinical.variables import one_row_each, tidy_column
from omicsub.docstrings import documented
from omicsub.errors import InputError, listing
from omicsub.evidence.adjustment import benjamini_hochberg
from omicsub.evidence.features.measurements import Measured, measure, prepare_like_fit
from omicsub.evidence.features.ranks import sorted_ranks
from omicsub.evidence.features.regression import CELLS_PER_BLOCK, linear, logistic, regress
from omicsub.evidence.subjects import Subjects
from omicsub.io.inputs import as_clinical
from omicsub.parallel import blocks, in_parallel
from omicsub.progress import reporting, track
from omicsub.record.fit import Fit

COVARIATES = """
    covariates : DataFrame or Series, optional
        Variables by sample to adjust for, such as purity or age. The test is then the t-test of the subtype in a
        linear model, or for mutations the likelihood-ratio test in a logistic one."""


def _sums(values: np.ndarray, members: np.ndarray) -> np.ndarray:
    """For each feature and subtype: patients measured, their sum, their rank sum, and the feature's tie term."""
    rows = values.T.copy()
    codes, ranks, ties = sorted_ranks(rows, members.argmax(axis=1))
    shape = len(rows), members.shape[1]
    codes += np.arange(shape[0])[:, None] * shape[1]
    rank_sums = np.bincount(codes.ravel(), ranks.ravel(), shape[0] * shape[1]).reshape(shape)
    rows[missing := np.isnan(rows)] = 0
    sizes = members.sum(axis=0) - missing @ members.astype(np.float32)
    return np.stack(np.broadcast_arrays(sizes, rows @ members, rank_sums, ties[:, None]))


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


def omic_markers(
    omic: Measured, subjects: Subjects, covariates: pd.DataFrame | None = None, most: int | None = None
) -> pd.DataFrame:
    """Each subtype's features, strongest first: all of them, or the `most` raised and the `most` others."""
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
            p_value = 2 * special.ndtr(-np.maximum(np.abs(wins - size * rest / 2) - 0.5, 0) / np.sqrt(variance))
    p_value[~(variance > 1e-9)] = np.nan
    numbers = {"n": size.astype(int), "mean": mean, "mean_rest": mean_rest, "effect_size": effect}
    numbers |= {"auc": auc, "p_value": p_value, "p_adjusted": benjamini_hochberg(p_value)}
    orders = [_strongest_first(*own, most) for own in zip(p_value.T, auc.T, strict=True)]
    features, subtypes = np.concatenate(orders), np.arange(len(orders)).repeat(list(map(len, orders)))
    names = {"subtype": subjects.labels.cat.categories[subtypes], "omic": omic.name, "feature": omic.features[features]}
    columns = {name: column[features, subtypes] for name, column in numbers.items()}
    return subjects.in_named_order(pd.DataFrame(names | {"test": test} | columns, copy=False))


def _strongest_first(p_value: np.ndarray, auc: np.ndarray, most: int | None) -> np.ndarray:
    order = np.lexsort((-np.abs(auc - 0.5), p_value))
    if most is None:
        return order
    raised = (auc > 0.5)[order]
    return order[np.where(raised, raised.cumsum(), (~raised).cumsum()) <= most]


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


@reporting()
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
    tables = [omic_markers(omic, subjects, terms) for omic in track(measured, "Testing features")]
    return subjects.report(pd.concat(tables, ignore_index=True))
