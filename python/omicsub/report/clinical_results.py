"""The report's clinical inputs, and what follows from them for the subtypes, each computed once."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd

from omicsub.aliases import Clinical
from omicsub.clinical.columns import bare_name, column_names, require_columns
from omicsub.clinical.endpoints import endpoint_code
from omicsub.clinical.levels import in_level_order
from omicsub.clinical.survival import Survival, find_survival
from omicsub.errors import InputError, listing, warn
from omicsub.evidence.adjustment import significant
from omicsub.evidence.association import association_table, values_of, variables_of
from omicsub.evidence.characteristics import characteristics
from omicsub.evidence.subjects import Subjects
from omicsub.evidence.survival.hazards import SubtypeCox
from omicsub.evidence.survival.kaplan_meier import YEARS, curves, summarise
from omicsub.evidence.survival.logrank import MOST_FOR_A_PAIR, overall_test, pairwise_tests
from omicsub.evidence.survival.restricted_mean import restricted_means
from omicsub.evidence.survival.treatment import treated_value, treatment_table
from omicsub.figures.style import p_text
from omicsub.io.inputs import as_clinical
from omicsub.record.methods_text import in_words
from omicsub.report.skipping import SectionSkipped, skipping

NO_TABLE = "No clinical table was given."
USUAL_COVARIATES = (
    ("age", "ageatdiagnosis", "ageatindex", "ageatinitialpathologicdiagnosis", "yearstobirth"),
    ("stage", "pathologicstage", "ajccpathologicstage", "ajccpathologictumorstage", "tumorstage"),
)
LEAST_KNOWN = 0.8  # the share of patients who must have a usual covariate for it to be used
VARIABLES_NAMED = 6


@dataclass(frozen=True)
class ClinicalInputs:
    """Needs no subtypes, so that a mistyped option can be refused before the fit."""

    table: pd.DataFrame | None
    survival: Survival | None  # of the whole table
    why_no_survival: str
    asked_for: bool  # whether any option that needs survival was given
    covariates: list[str] | None
    treatment: str | None
    treated: Hashable
    further_endpoints: tuple[Survival, ...] = ()

    @classmethod
    def of(
        cls,
        clinical: Clinical | None,
        *,
        endpoint: Sequence[str] | str | None = None,
        time: str | None = None,
        event: str | None = None,
        time_unit: str | None = None,
        horizon: float | None = None,
        strata: Sequence[str] | str | None = None,
        covariates: Sequence[str] | str | None = None,
        treatment: str | None = None,
        treated: Hashable = None,
    ) -> ClinicalInputs:
        table = None if clinical is None else as_clinical(clinical)
        names = None if covariates is None else column_names(covariates)
        require_columns(table, [treatment, *(names or [])])
        if table is not None and treatment is not None:
            treated_value(table[treatment], treated)
        elif treated is not None:
            raise InputError(f"`treated` is {treated!r}, but no `treatment` column was named.")
        endpoints = [] if endpoint is None else list(dict.fromkeys(map(endpoint_code, column_names(endpoint))))
        if len(endpoints) > 1 and (time or event):
            raise InputError("`time` and `event` name the columns of one `endpoint`, but several were given.")
        options = (time, event, time_unit, horizon, strata)
        given = [option for option in (*endpoints, *options, names or None, treatment) if option is not None]
        if table is None:
            if given:
                raise InputError(f"{given[0]!r} was given for survival, but no `clinical` table.")
            return cls(None, None, NO_TABLE, False, names, treatment, treated)
        try:
            first = find_survival(table, next(iter(endpoints), None), *options)
            further = tuple(find_survival(table, code, *options) for code in endpoints[1:])
        except InputError as reason:
            if given:
                raise
            return cls(table, None, str(reason), False, names, treatment, treated)
        return cls(table, first, "", bool(given), names, treatment, treated, further)


@dataclass
class ClinicalResults:
    """A result that the inputs don't support raises SectionSkipped. Times are in years, where their unit is known."""

    inputs: ClinicalInputs
    subjects: Subjects
    seed: int
    suffix: str = ""  # of the files of a further endpoint

    @cached_property
    def endpoints(self) -> list[ClinicalResults]:
        """These results, and those of each further endpoint."""
        return [self] + [
            replace(self, inputs=replace(self.inputs, survival=survival), suffix=f"_{survival.endpoint.lower()}")
            for survival in self.inputs.further_endpoints
        ]

    @property
    def table(self) -> pd.DataFrame:
        if self.inputs.table is None:
            raise SectionSkipped(NO_TABLE)
        return self.inputs.table

    @cached_property
    def survival(self) -> Survival:
        """Of everyone in the clinical table."""
        if self.inputs.survival is None:
            raise SectionSkipped(self.inputs.why_no_survival)
        return self.inputs.survival.in_unit("years")

    @cached_property
    def followed(self) -> tuple[Subjects, Survival]:
        """The patients who have both a subtype and survival."""
        subjects = self.subjects.copy()
        with skipping(unless=self.inputs.asked_for):
            return subjects, subjects.follow(self.survival)

    @property
    def in_years(self) -> bool:
        return self.survival.unit is not None

    @property
    def years(self) -> list[float]:
        """At which survival is read off."""
        horizon = self.survival.horizon
        years: list[float] = [*(year for year in YEARS if year < horizon), horizon] if horizon else list(YEARS)
        return years if self.in_years else []

    @property
    def strata_text(self) -> str:
        names = [str(name) for name in self.survival.stratified_by]
        return f", stratified by {in_words(names)}" if names else ""

    @property
    def source_text(self) -> str:
        """As in "overall survival (columns 'OS_MONTHS', 'OS_STATUS')"."""
        columns = self.survival.columns
        return f"{self.survival.name} (columns {listing([*columns.times, columns.event])})"

    @cached_property
    def curves(self) -> pd.DataFrame:
        subjects, survival = self.followed
        return subjects.in_named_order(curves(subjects.labels, survival))

    @cached_property
    def summary(self) -> pd.DataFrame:
        return summarise(self.curves, self.survival, self.years)

    @cached_property
    def restricted_means(self) -> pd.DataFrame:
        return restricted_means(self.curves, self.survival)

    @cached_property
    def log_rank(self) -> pd.DataFrame:
        subjects, survival = self.followed
        return subjects.report(overall_test(subjects, survival, None, self.seed))

    @cached_property
    def pairwise(self) -> pd.DataFrame:
        return pairwise_tests(*self.followed, MOST_FOR_A_PAIR, self.seed)

    @cached_property
    def covariates(self) -> list[str]:
        """Those that were named, or else age and stage."""
        if self.inputs.covariates is not None:
            return self.inputs.covariates
        own = {bare_name(column): column for column in reversed(self.table.columns)}
        found = (next((own[name] for name in names if name in own), None) for names in USUAL_COVARIATES)
        return [name for name in found if name and name not in self.survival.stratified_by and self._is_usable(name)]

    def _is_usable(self, name: str) -> bool:
        """As a covariate that nobody asked for."""
        subjects = self.followed[0].copy()
        try:
            return bool(values_of(subjects.rows(self.table[[name]])[name], subjects).notna().mean() >= LEAST_KNOWN)
        except InputError as conflict:
            warn(f"The hazard ratios are not adjusted for {name!r}. {conflict}")
            return False

    @cached_property
    def _cox(self) -> tuple[Subjects, SubtypeCox]:
        subjects = self.subjects.copy()
        with skipping(unless=bool(self.inputs.covariates)):
            return subjects, SubtypeCox.of(subjects, self.survival, self.table, self.covariates)

    @cached_property
    def hazards(self) -> pd.DataFrame:
        subjects, model = self._cox
        with skipping(unless=bool(self.inputs.covariates)):
            return subjects.report(model.ratios())

    @cached_property
    def proportionality(self) -> pd.DataFrame:
        return self._cox[1].proportionality()

    @cached_property
    def treatment(self) -> pd.DataFrame:
        subjects, column, treated = self.subjects.copy(), self.inputs.treatment, self.inputs.treated
        if column is None:
            raise SectionSkipped("No column of treatment was named.")
        return subjects.report(treatment_table(subjects, self.survival, self.table, column, treated, self.seed))

    @cached_property
    def associations(self) -> pd.DataFrame:
        subjects, names = self.subjects.copy(), variables_of(self.table, self.inputs.survival)
        with skipping():
            return subjects.report(association_table(subjects, self.table, names, self.seed))

    @cached_property
    def characteristics(self) -> pd.DataFrame:
        return characteristics(self.subjects.copy(), self.table, self.associations)

    @cached_property
    def _rows(self) -> pd.DataFrame:
        return self.subjects.copy().rows(self.table)

    def variable(self, name: str) -> pd.Series:
        """A tested column, with one value for each patient who has a subtype, and its categories in order."""
        values = values_of(self._rows[name], self.subjects)
        return in_level_order(values) if values.dtype.kind == "O" else values

    def survival_sentence(self) -> str:
        """One for each endpoint."""
        return " ".join(results._survival_sentence() for results in self.endpoints)

    def _survival_sentence(self) -> str:
        try:
            test, name = self.log_rank.iloc[0], self.survival.name
        except SectionSkipped as reason:
            return f"Survival was not compared. {reason}"
        counts = f"{test['events']:.0f} events in {test['n']:.0f} patients"
        evidence = f"permutation p = {p_text(test['p_value'])}{self.strata_text}; {counts}"
        if test["p_value"] > 0.05:
            return f"There is no clear difference in {name} between the subtypes ({evidence})."
        sentence = f"{name.capitalize()} differs between the subtypes ({evidence})."
        if (medians := self.summary.set_index("subtype")["median"].dropna()).empty:
            return sentence
        shortest = f"{medians.min():.1f}{' years' if self.in_years else ''}"
        return f"{sentence} Subtype {medians.idxmin()} has the shortest median, {shortest}."

    def associated(self) -> list[str]:
        """The variables that differ between the subtypes, as far as a sentence has room for them."""
        try:
            names = [str(name) for name in significant(self.associations)["variable"]]
        except SectionSkipped:
            return []
        rest = names[VARIABLES_NAMED:]
        return names[:VARIABLES_NAMED] + ([f"{len(rest)} more"] if rest else [])
