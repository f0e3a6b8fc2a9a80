"""The features that set each subtype apart from the rest."""

from __future__ import annotations

import numpy as np
import pandas as pd
from scipy import sparse, special, stats

from omicsub.aliases import Kinds, Omics, PerPatient, Subtypes
from omicsub.docstrings import documented
from omicsub.evidence.adjustment import benjamini_hochberg
from omicsub.evidence.features.measurements import Measured, measure_subtypes
from omicsub.evidence.subjects import Subjects
from omicsub.parallel import blocks, in_parallel

CELLS_PER_BLOCK = 2**18  # small enough for the processor's cache


def _sums(values: np.ndarray, members: np.ndarray) -> np.ndarray:
    """For each feature and subtype: patients measured, their sum, their rank sum, and the feature's tie term."""
    rows = np.ascontiguousarray(values.T)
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
    ties = np.bincount(starts[tied] // rows.shape[1], lengths[tied] ** 3.0 - lengths[tied], len(rows))
    totals = [measured @ members, np.where(measured, rows, 0) @ members, ranks @ members]
    return np.stack([*totals, np.broadcast_to(ties[:, None], totals[0].shape)])


def _sums_of_calls(calls: sparse.csc_array, members: np.ndarray) -> np.ndarray:
    """The same for 0s and 1s, whose ranks follow from their numbers."""
    size, hits = members.sum(axis=0), calls.T @ members
    ones = hits.sum(axis=1, keepdims=True)
    zeros = len(members) - ones
    rank_sum = size * (zeros + 1) / 2 + hits * len(members) / 2
    return np.stack(np.broadcast_arrays(size, hits, rank_sum, zeros**3 - zeros + ones**3 - ones))


def _fisher(hits: np.ndarray, size: np.ndarray, all_hits: np.ndarray, everyone: np.ndarray) -> np.ndarray:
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


def omic_markers(omic: Measured, subjects: Subjects) -> pd.DataFrame:
    k = len(subjects.subtypes)
    members = np.eye(k)[subjects.codes[subjects.labels.index.get_indexer(omic.patients)]]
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
        if omic.kind == "mutation":
            p_value = _fisher(total.round(), size, grand_total.round(), everyone)
        else:
            p_value = 2 * stats.norm.sf(np.maximum(np.abs(wins - size * rest / 2) - 0.5, 0) / np.sqrt(variance))
    p_value[~(variance > 1e-9)] = np.nan
    numbers = {"n": size.astype(int), "mean": mean, "mean_rest": mean_rest, "effect_size": mean - mean_rest}
    numbers |= {"auc": auc, "p_value": p_value}
    order = np.lexsort((-np.abs(auc.T - 0.5), p_value.T), axis=1)
    table = pd.DataFrame(
        {
            "subtype": subjects.labels.cat.categories.repeat(len(omic.features)),
            "omic": omic.name,
            "feature": omic.features[order.ravel()],
            "test": "Fisher" if omic.kind == "mutation" else "Wilcoxon",
            **{name: np.take_along_axis(column.T, order, axis=1).ravel() for name, column in numbers.items()},
        }
    )
    return table.assign(p_adjusted=benjamini_hochberg(table["p_value"]))


@documented()
def subtype_markers(
    subtypes: Subtypes, omics: Omics, *, kinds: Kinds | None = None, batch: PerPatient | None = None
) -> pd.DataFrame:
    """Compare each subtype with the rest, feature by feature.

    Where the subtypes were found in these same omics, the p-values describe the clusters and can't confirm them.

    Parameters
    ----------
    {subtypes}
    {omics}
    {kinds_and_batch_of_fit}

    Returns
    -------
    DataFrame
        One row per omic, subtype and feature, strongest first: the `test` (Fisher's for mutations, else
        Wilcoxon's), `n`, `mean`, `mean_rest`, their difference `effect_size` (a log2 fold change for counts), `auc`,
        `p_value`, and `p_adjusted`, the false discovery rate within the omic.

    Examples
    --------
    >>> import omicsub
    >>> omics, clinical = omicsub.simulate_cohort(60, (50, 20), effect=(3, 0))
    >>> len(omicsub.subtype_markers(clinical["subtype"], omics))
    210
    """
    subjects, measured = measure_subtypes(subtypes, omics, kinds, batch)
    tables = [omic_markers(omic, subjects) for omic in measured]
    return subjects.report(pd.concat(tables, ignore_index=True))
