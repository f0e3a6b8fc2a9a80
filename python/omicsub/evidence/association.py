"""Which clinical variables differ between subtypes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from omicsub.aliases import Clinical, Subtypes
from omicsub.clinical.columns import column_names, require_columns
from omicsub.clinical.endpoints import outcome_columns
from omicsub.clinical.survival import Survival
from omicsub.clinical.variables import one_row_each, tidy_column
from omicsub.docstrings import documented
from omicsub.errors import InputError, require_seed
from omicsub.evidence.adjustment import benjamini_hochberg
from omicsub.evidence.subjects import Subjects
from omicsub.io.inputs import as_clinical

COLUMNS = ["variable", "test", "n", "statistic", "effect_size", "p_value", "p_adjusted", "note"]
LEAST_EXPECTED = 5
RANDOM_TABLES = 20_000
MOST_CATEGORIES = 50


def _ranks(values: pd.Series, groups: np.ndarray) -> dict[str, Any]:
    test = stats.kruskal(*(group.to_numpy(float) for _, group in values.groupby(groups)))
    effect = test.statistic / (len(values) - 1)
    return {"test": "Kruskal-Wallis", "statistic": test.statistic, "effect_size": effect, "p_value": test.pvalue}


def _counts(values: pd.Series, groups: np.ndarray, seed: int) -> dict[str, Any]:
    table = stats.contingency.crosstab(pd.factorize(values)[0], groups).count
    test = stats.chi2_contingency(table, correction=False)
    name, p_value = "chi-square", test.pvalue
    if table.shape == (2, 2):
        name, p_value = "Fisher", stats.fisher_exact(table).pvalue
    elif test.expected_freq.min() < LEAST_EXPECTED:
        drawn = stats.random_table(table.sum(axis=1), table.sum(axis=0), seed=seed).rvs(RANDOM_TABLES)
        statistics = ((drawn - test.expected_freq) ** 2 / test.expected_freq).sum(axis=(1, 2))
        name = "chi-square by permutation"
        p_value = ((statistics >= test.statistic - 1e-9).sum() + 1) / (RANDOM_TABLES + 1)
    effect = np.sqrt(test.statistic / len(values) / (min(table.shape) - 1))
    return {"test": name, "statistic": test.statistic, "effect_size": effect, "p_value": p_value}


def values_of(column: pd.Series, subjects: Subjects) -> pd.Series:
    """A column of `subjects.rows`, tidied, with one value for each subject."""
    return one_row_each(tidy_column(column).to_frame()).iloc[:, 0].reindex(subjects.labels.index)


def _test(column: pd.Series, subjects: Subjects, seed: int) -> dict[str, Any]:
    values = values_of(column, subjects)
    groups, values = subjects.codes[values.notna()], values.dropna()
    distinct = values.nunique()
    if distinct < 2 or len(set(groups)) < 2:
        return {"n": len(values), "note": "not tested: no variation, or known in one subtype only"}
    if values.dtype.kind == "M":
        return {"n": len(values), "note": "not tested: dates"}
    if values.dtype.kind in "iuf" and distinct > 2:
        return {"n": len(values), **_ranks(values, groups)}
    if distinct > min(MOST_CATEGORIES, max(len(values) / 2, 2)):
        return {"n": len(values), "note": f"not tested: {distinct} categories, as in names, dates or free text"}
    return {"n": len(values), **_counts(values, groups, seed)}


def variables_of(clinical: pd.DataFrame, survival: Survival | None = None) -> list[str]:
    """All columns but those of survival, whose censored times need the log-rank test."""
    used = [] if survival is None else [survival.columns.event, *survival.columns.times]
    outcomes = {*outcome_columns(clinical.columns), *used}
    return [name for name in clinical.columns if name not in outcomes]


def association_table(subjects: Subjects, clinical: pd.DataFrame, names: list[str], seed: int) -> pd.DataFrame:
    table = subjects.rows(clinical)
    require_columns(table, names)
    rows = []
    for name in names:
        try:
            rows.append({"variable": name, **_test(table[name], subjects, seed)})
        except InputError as conflict:
            rows.append({"variable": name, "n": 0, "note": f"not tested: {conflict}"})
    tests = pd.DataFrame(rows, columns=COLUMNS).astype({"p_value": float, "test": object, "note": object})
    tests["p_adjusted"] = benjamini_hochberg(tests["p_value"])
    return tests.sort_values("p_value", kind="stable", ignore_index=True)


@documented()
def clinical_association(
    subtypes: Subtypes, clinical: Clinical, columns: Sequence[str] | str | None = None, *, seed: int = 0
) -> pd.DataFrame:
    """Test every clinical column against the subtypes.

    Numbers get the Kruskal-Wallis test. Categories get Fisher's test in a 2 x 2 table, and otherwise the chi-square
    test, by permutation where an expected count is below 5.

    Parameters
    ----------
    {subtypes}
    {clinical}
    columns : str or sequence of str, optional
        By default all but survival, whose censored times need `survival_test`.
    {seed}

    Returns
    -------
    DataFrame
        `variable`, `test`, `n`, `statistic`, `effect_size` (epsilon squared, or Cramer's V), `p_value`,
        Benjamini and Hochberg's `p_adjusted`, and a `note` on columns that were not tested.

    Examples
    --------
    >>> import omicsub
    >>> _, clinical = omicsub.example_cohort()
    >>> omicsub.clinical_association(clinical["sex"], clinical, "age")[["variable", "test", "n"]]
      variable            test   n
    0      age  Kruskal-Wallis  92
    """
    subjects, table, seed = Subjects.of(subtypes), as_clinical(clinical), require_seed(seed)
    names = variables_of(table) if columns is None else column_names(columns)
    return subjects.report(association_table(subjects, table, names, seed))
