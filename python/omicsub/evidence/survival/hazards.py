"""Hazard ratios of subtypes, adjusted for covariates, and of any two groups."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

import numpy as np
import pandas as pd

from omicsub.aliases import Clinical, Subtypes
from omicsub.clinical.columns import column_names, require_columns
from omicsub.clinical.survival import Survival, find_survival
from omicsub.clinical.variables import one_row_each, tidy_column
from omicsub.docstrings import documented
from omicsub.errors import InputError, listing, warn
from omicsub.evidence.subjects import Subjects
from omicsub.evidence.survival.cox import concordance, fit_cox
from omicsub.evidence.survival.logrank import MOST_FOR_A_PAIR, compare_groups
from omicsub.io.inputs import as_clinical

MOST_LEVELS = 20


def with_columns(
    subjects: Subjects, survival: Survival, clinical: pd.DataFrame, names: list[str]
) -> tuple[Survival, pd.DataFrame]:
    """Keep the subjects who have survival and a value in each of the columns, and return both in their order."""
    require_columns(clinical, names)
    tidy = pd.DataFrame({name: tidy_column(clinical[name]).array for name in names}, clinical.index)
    values = one_row_each(subjects.rows(tidy))
    for name in names:
        subjects.keep(values.index[values[name].notna()], f"no value for {name!r}")
    followed = subjects.follow(survival)
    return followed, values.loc[followed.patients]


def design_terms(column: pd.Series, survival: Survival, reference: Hashable = None) -> pd.DataFrame:
    """A number as it is; a category as one indicator for each level but the reference."""
    if column.dtype.kind == "M":
        raise InputError(f"Covariate {column.name!r} holds dates: give it as a number, such as the year.")
    if column.dtype.kind in "iuf":
        if len(infinite := column.index[np.isinf(column.astype(float))]):
            raise InputError(f"Covariate {column.name!r} is infinite for {listing(infinite)}.")
        return column.to_frame()
    levels = list(column.astype("category").cat.remove_unused_categories().cat.categories)
    if reference is None:
        reference = next(
            (level for level in levels if _has_finite_ratio(np.asarray(column == level), survival)), levels[0]
        )
    indicators = {f"{column.name}: {level} vs {reference}": column == level for level in levels if level != reference}
    return pd.DataFrame(indicators, column.index)


def _has_finite_ratio(members: np.ndarray, survival: Survival) -> bool:
    """A ratio to a group is finite only if it and the rest each have an event while the other is at risk."""
    time, event = survival.time, survival.event
    return all((time[side & event] <= time[~side].max(initial=-1)).any() for side in (members, ~members))


def _covariate_terms(column: pd.Series, survival: Survival) -> pd.DataFrame:
    if column.dtype.kind not in "iufM" and column.nunique() > MOST_LEVELS:
        levels = column.astype(str).value_counts().index
        words = levels[pd.to_numeric(levels, errors="coerce").isna()]
        cause = f"numbers, but also {listing(words)}" if 0 < len(words) < len(levels) / 2 else listing(levels)
        raise InputError(f"Covariate {column.name!r} has {len(levels)} categories ({cause}): too many.")
    return design_terms(column, survival)


def cox_table(
    subjects: Subjects, survival: Survival, clinical: pd.DataFrame, covariates: list[str], reference: Hashable = None
) -> pd.DataFrame:
    if own := [name for name in covariates if name in (survival.columns.event, *survival.columns.times)]:
        raise InputError(f"{listing(own)} is the outcome itself, and can't be one of the covariates.")
    survival, values = with_columns(subjects, survival, clinical, covariates)
    by_name = {str(subtype): subtype for subtype in subjects.subtypes}
    if reference is not None and str(reference) not in by_name:
        raise InputError(f"The reference {reference!r} is not one of the subtypes, {listing(by_name, 20)}.")
    chosen = None if reference is None else by_name[str(reference)]
    parts = [("subtype", design_terms(subjects.labels, survival, chosen))]
    parts += [(name, _covariate_terms(values[name], survival)) for name in covariates]
    design = pd.concat([terms for _, terms in parts], axis=1)
    full, without = fit_cox(survival, design), fit_cox(survival, design.iloc[:, parts[0][1].shape[1] :])
    if len(unbounded := full.terms["term"][full.terms["coefficient"].isna()]):
        warn(f"{listing(unbounded)} can't be estimated: a group has no events, or the term repeats another.")
    full.terms.insert(0, "variable", [name for name, terms in parts for _ in terms.columns])
    agreement = concordance(survival, full.risk)
    return full.terms.assign(
        n=len(values),
        events=int(survival.event.sum()),
        concordance=agreement,
        concordance_added=agreement - concordance(survival, without.risk),
        p_subtype=full.p_against(without),
        **survival.source,
    )


@documented()
def hazard_ratios(
    subtypes: Subtypes,
    clinical: Clinical,
    covariates: Sequence[str] | str = (),
    *,
    reference: Hashable = None,
    endpoint: str | None = None,
    time: str | None = None,
    event: str | None = None,
) -> pd.DataFrame:
    """A Cox model of the subtypes and any covariates.

    Parameters
    ----------
    {subtypes}
    {clinical}
    covariates : str or sequence of str
        Columns of `clinical`, such as age and stage. Patients who lack one are left out.
    reference : int or str, optional
        The subtype that the others are compared with. By default, as for a covariate's categories, the first against
        which a ratio can be estimated.
    {survival_columns}

    Returns
    -------
    DataFrame
        One row per term: `variable`, `term`, `hazard_ratio` with its 95% interval, Wald's `p_value`, `coefficient`
        and `standard_error`. For the whole model, on every row: `n`, `events`, `concordance`, `concordance_added` by
        the subtypes to the covariates alone, `p_subtype`, the likelihood-ratio test of that addition, and the
        `endpoint`, `time_column` and `event_column` that were used.

    Examples
    --------
    >>> import omicsub
    >>> _, clinical = omicsub.simulate_cohort(60, (20,), 3)
    >>> omicsub.hazard_ratios(clinical["subtype"], clinical, reference=2)["term"].tolist()
    ['subtype: 1 vs 2', 'subtype: 3 vs 2']
    """
    subjects, table = Subjects.of(subtypes), as_clinical(clinical)
    survival = find_survival(table, endpoint, time, event)
    return subjects.report(cox_table(subjects, survival, table, column_names(covariates), reference))


def two_groups(survival: Survival, exposed: np.ndarray, seed: int) -> dict[str, float]:
    """The hazard ratio of the exposed, and the permutation log-rank p-value."""
    p_value = compare_groups(survival, exposed, MOST_FOR_A_PAIR, seed)["p_value"]
    if not _has_finite_ratio(exposed, survival):
        return {"hazard_ratio": np.nan, "lower": np.nan, "upper": np.nan, "p_value": p_value}
    ratio = fit_cox(survival, pd.DataFrame({"exposed": exposed})).terms.loc[0, ["hazard_ratio", "lower", "upper"]]
    return {**ratio, "p_value": p_value}
