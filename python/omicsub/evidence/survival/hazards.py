"""Hazard ratios of subtypes, adjusted for covariates."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from omicsub.aliases import Clinical, Subtypes
from omicsub.clinical.columns import column_names, require_columns
from omicsub.clinical.levels import in_level_order
from omicsub.clinical.survival import Survival, find_survival, refuse_outcomes
from omicsub.clinical.variables import one_row_each, tidy_column
from omicsub.docstrings import documented
from omicsub.errors import InputError, listing, warn
from omicsub.evidence.adjustment import holm
from omicsub.evidence.subjects import Subjects
from omicsub.evidence.survival.cox import CoxFit, concordance, fit_cox, schoenfeld_tests
from omicsub.evidence.survival.two_groups import has_finite_ratio
from omicsub.io.inputs import as_clinical

MOST_LEVELS = 20
COX_TERMS = """
    covariates : str or sequence of str
        Columns of `clinical`, such as age and stage. Patients who lack one are left out.
    reference : int or str, optional
        The subtype that the others are compared with. By default, as for a covariate's categories, the first against
        which a ratio can be estimated."""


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
    """A number as it is; a categorical as one indicator for each level but the reference."""
    if column.dtype.kind == "M":
        raise InputError(f"Covariate {column.name!r} holds dates: give it as a number, such as the year.")
    if column.dtype.kind in "iuf":
        if len(infinite := column.index[np.isinf(column.astype(float))]):
            raise InputError(f"Covariate {column.name!r} is infinite for {listing(infinite)}.")
        return column.to_frame()
    levels = column.cat.categories
    if reference is None:
        reference = _first_reference(column, survival)
    indicators = {f"{column.name}: {level} vs {reference}": column == level for level in levels if level != reference}
    return pd.DataFrame(indicators, column.index)


def _first_reference(column: pd.Series, survival: Survival) -> Hashable:
    levels: list[Hashable] = list(column.cat.categories)
    return next((level for level in levels if has_finite_ratio(np.asarray(column == level), survival)), levels[0])


def _covariate_terms(column: pd.Series, survival: Survival) -> pd.DataFrame:
    if column.dtype.kind not in "iufM" and column.nunique() > MOST_LEVELS:
        levels = column.astype(str).value_counts().index
        words = levels[pd.to_numeric(levels, errors="coerce").isna()]
        cause = f"numbers, but also {listing(words)}" if 0 < len(words) < len(levels) / 2 else listing(levels)
        raise InputError(f"Covariate {column.name!r} has {len(levels)} categories ({cause}): too many.")
    return design_terms(column if column.dtype.kind in "iufM" else in_level_order(column), survival)


def require_subtype(subjects: Subjects, reference: Hashable) -> Hashable:
    """The subtype, whether it was typed as text or as a number."""
    by_name: dict[str, Hashable] = {str(subtype): subtype for subtype in subjects.subtypes}
    if str(reference) not in by_name:
        raise InputError(f"The reference {reference!r} is not one of the subtypes, {listing(by_name, 20)}.")
    return by_name[str(reference)]


@dataclass(frozen=True)
class SubtypeCox:
    """The Cox model of the subtypes and any covariates."""

    survival: Survival
    design: pd.DataFrame
    variables: list[str]  # of each term
    subtypes: pd.Categorical  # of each term; missing for a covariate
    fit: CoxFit

    @classmethod
    def of(
        cls,
        subjects: Subjects,
        survival: Survival,
        clinical: pd.DataFrame,
        covariates: list[str],
        reference: Hashable = None,
    ) -> SubtypeCox:
        refuse_outcomes(survival, covariates, "covariates")
        if both := [name for name in covariates if name in survival.stratified_by]:
            raise InputError(f"{listing(both)} can be one of the `covariates` or of the `strata`, but not of both.")
        survival, values = with_columns(subjects, survival, clinical, covariates)
        labels = subjects.labels
        reference = _first_reference(labels, survival) if reference is None else require_subtype(subjects, reference)
        parts = [("subtype", design_terms(labels, survival, reference))]
        parts += [(name, _covariate_terms(values[name], survival)) for name in covariates]
        design = pd.concat([terms for _, terms in parts], axis=1)
        fit = fit_cox(survival, design)
        if len(unbounded := fit.terms["term"][fit.terms["coefficient"].isna()]):
            warn(f"{listing(unbounded)} can't be estimated: a group has no events, or the term repeats another.")
        codes = [code for code, subtype in enumerate(subjects.subtypes) if subtype != reference]
        subtypes = pd.Categorical.from_codes(codes + [-1] * (design.shape[1] - len(codes)), dtype=labels.dtype)
        return cls(survival, design, [name for name, terms in parts for _ in terms.columns], subtypes, fit)

    def _by_term(self, table: pd.DataFrame) -> pd.DataFrame:
        table = table.assign(subtype=self.subtypes, n=len(self.design), events=int(self.survival.event.sum()))
        table.insert(0, "variable", self.variables)
        return table

    def ratios(self) -> pd.DataFrame:
        without = fit_cox(self.survival, self.design.loc[:, self.subtypes.isna()])
        agreement = concordance(self.survival, self.fit.risk)
        return self._by_term(self.fit.terms).assign(
            concordance=agreement,
            concordance_added=agreement - concordance(self.survival, without.risk),
            p_subtype=self.fit.p_against(without),
            **self.survival.source,
        )

    def proportionality(self) -> pd.DataFrame:
        tests = self.fit.terms[["term"]].join(schoenfeld_tests(self.fit))
        return self._by_term(tests.assign(p_adjusted=holm(tests["p_value"]))).assign(**self.survival.source)


@documented(cox_terms=COX_TERMS)
def hazard_ratios(
    subtypes: Subtypes,
    clinical: Clinical,
    covariates: Sequence[str] | str = (),
    *,
    reference: Hashable = None,
    endpoint: str | None = None,
    time: str | None = None,
    event: str | None = None,
    time_unit: str | None = None,
    horizon: float | None = None,
    strata: Sequence[str] | str | None = None,
) -> pd.DataFrame:
    """A Cox model of the subtypes and any covariates.

    Parameters
    ----------
    {subtypes}
    {clinical}
    {cox_terms}
    {survival_columns}
    {time_unit}
    {horizon}
    {strata}

    Returns
    -------
    DataFrame
        One row per term: `variable`, `term`, `hazard_ratio` with its 95% interval, Wald's `p_value`, `coefficient`,
        `standard_error`, and the term's `subtype`, which is missing for a covariate. For the whole model, on every row:
        `n`, `events`, `concordance`, `concordance_added` by the subtypes to the covariates alone, `p_subtype`, the
        likelihood-ratio test of that addition, and the `endpoint`, `time_column` and `event_column` that were used.

    Examples
    --------
    >>> import omicsub
    >>> _, clinical = omicsub.simulate_cohort(60, (20,), 3)
    >>> omicsub.hazard_ratios(clinical["subtype"], clinical, reference=2)["term"].tolist()
    ['subtype: 1 vs 2', 'subtype: 3 vs 2']
    """
    subjects, table = Subjects.of(subtypes), as_clinical(clinical)
    survival = find_survival(table, endpoint, time, event, time_unit, horizon, strata)
    return subjects.report(SubtypeCox.of(subjects, survival, table, column_names(covariates), reference).ratios())


@documented(cox_terms=COX_TERMS)
def proportional_hazards(
    subtypes: Subtypes,
    clinical: Clinical,
    covariates: Sequence[str] | str = (),
    *,
    reference: Hashable = None,
    endpoint: str | None = None,
    time: str | None = None,
    event: str | None = None,
    time_unit: str | None = None,
    horizon: float | None = None,
    strata: Sequence[str] | str | None = None,
) -> pd.DataFrame:
    """Test whether each hazard ratio of `hazard_ratios` stays the same over time.

    This is Grambsch and Therneau's test of scaled Schoenfeld residuals against Kaplan-Meier time, from lifelines. It
    approximates the score test of R's `cox.zph`, and its p-values are not the same.

    Parameters
    ----------
    {subtypes}
    {clinical}
    {cox_terms}
    {survival_columns}
    {time_unit}
    {horizon}
    {strata}

    Returns
    -------
    DataFrame
        One row per term: `variable`, `term`, the chi-square `statistic` with one degree of freedom, `p_value`, Holm's
        `p_adjusted`, `subtype`, `n`, `events`, and the `endpoint`, `time_column` and `event_column` that were used.
        A small p-value means that the ratio changes; `restricted_mean_survival` does not assume otherwise.

    Examples
    --------
    >>> import omicsub
    >>> _, clinical = omicsub.simulate_cohort(60, (20,), 3)
    >>> omicsub.proportional_hazards(clinical["subtype"], clinical)["term"].tolist()
    ['subtype: 2 vs 1', 'subtype: 3 vs 1']
    """
    subjects, table = Subjects.of(subtypes), as_clinical(clinical)
    survival = find_survival(table, endpoint, time, event, time_unit, horizon, strata)
    model = SubtypeCox.of(subjects, survival, table, column_names(covariates), reference)
    return subjects.report(model.proportionality())
