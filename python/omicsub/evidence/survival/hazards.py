"""Hazard ratios of subtypes, adjusted for covariates, and of any two groups."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from omicsub.clinical.columns import require_columns
from omicsub.clinical.variables import one_row_each, tidy_column
from omicsub.errors import InputError, listing, warn
from omicsub.evidence.subjects import Subjects
from omicsub.evidence.survival.cox import concordance, fit_cox
from omicsub.evidence.survival.logrank import compare_groups

MOST_LEVELS = 20


def with_columns(
    subtypes: Any, clinical: Any, columns: list[str], time: str | None, event: str | None
) -> tuple[Subjects, pd.DataFrame, pd.DataFrame]:
    subjects = Subjects.of(subtypes)
    table = subjects.clinical(clinical)
    require_columns(table, columns)
    values = one_row_each(pd.DataFrame({name: tidy_column(table[name]).array for name in columns}, table.index))
    for name in columns:
        subjects.keep(values.index[values[name].notna()], f"no value for {name!r}")
    survival = subjects.survival(table[table.index.isin(subjects.labels.index)], time, event)
    return subjects, survival, values.loc[survival.index]


def design_terms(column: pd.Series, reference: Any = None) -> pd.DataFrame:
    """A number as it is; a category as one indicator for each level but the reference."""
    if column.dtype.kind in "iuf":
        return column.to_frame()
    levels = list(column.astype("category").cat.remove_unused_categories().cat.categories)
    if len(levels) > MOST_LEVELS and reference is None:
        raise InputError(f"Covariate {column.name!r} has {len(levels)} categories ({listing(levels)}): too many.")
    reference = levels[0] if reference is None else reference
    indicators = {f"{column.name}: {level} vs {reference}": column == level for level in levels if level != reference}
    return pd.DataFrame(indicators, column.index)


def hazard_ratios(
    subtypes: Any,
    clinical: Any,
    covariates: Sequence[str] | str = (),
    *,
    reference: Any = None,
    time: str | None = None,
    event: str | None = None,
) -> pd.DataFrame:
    """A Cox model of the subtypes and any covariates.

    Parameters
    ----------
    subtypes, clinical, time, event
        As for `survival_test`.
    covariates : sequence of str
        Columns of `clinical`, such as age and stage. Patients who lack one are left out.
    reference : optional
        The subtype that the others are compared with; by default the first.

    Returns
    -------
    DataFrame
        One row per term: `variable`, `term`, `hazard_ratio` with its 95% interval, Wald's `p_value`, `coefficient`
        and `standard_error`. For the whole model, on every row: `n`, `events`, `concordance`, `concordance_added` by
        the subtypes to the covariates alone, and `p_subtype`, the likelihood-ratio test of that addition.
    """
    names = [covariates] if isinstance(covariates, str) else list(covariates)
    subjects, survival, values = with_columns(subtypes, clinical, names, time, event)
    by_name = {str(subtype): subtype for subtype in subjects.subtypes}
    if reference is not None and str(reference) not in by_name:
        raise InputError(f"The reference {reference!r} is not one of the subtypes, {listing(by_name, 20)}.")
    parts = [("subtype", design_terms(subjects.labels, by_name.get(str(reference), subjects.subtypes[0])))]
    parts += [(name, design_terms(values[name])) for name in names]
    design = pd.concat([terms for _, terms in parts], axis=1)
    full, without = fit_cox(survival, design), fit_cox(survival, design.iloc[:, parts[0][1].shape[1] :])
    if len(unbounded := full.terms["term"][full.terms["coefficient"].isna()]):
        warn(f"{listing(unbounded)} can't be estimated: a group has no events, or the term repeats another.")
    full.terms.insert(0, "variable", [name for name, terms in parts for _ in terms.columns])
    agreement = concordance(survival, full.risk)
    return subjects.report(
        full.terms.assign(
            n=len(survival),
            events=int(survival["event"].sum()),
            concordance=agreement,
            concordance_added=agreement - concordance(survival, without.risk),
            p_subtype=full.p_against(without),
        )
    )


def two_groups(survival: pd.DataFrame, exposed: np.ndarray, seed: int) -> dict[str, float]:
    """The hazard ratio of the exposed, and the permutation log-rank p-value."""
    p_value = compare_groups(survival, exposed, 20_000, seed)["p_value"]
    if np.isnan(p_value):
        return dict.fromkeys(["hazard_ratio", "lower", "upper", "p_value"], np.nan)
    ratio = fit_cox(survival, pd.DataFrame({"exposed": exposed})).terms.loc[0, ["hazard_ratio", "lower", "upper"]]
    return {**ratio, "p_value": p_value}
