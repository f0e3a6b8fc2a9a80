"""The report's inputs, and the results that several of its sections draw on."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from omicsub.clinical.columns import require_columns
from omicsub.clinical.survival import per_year
from omicsub.cohort.containers import Table
from omicsub.errors import InputError, require_whole
from omicsub.evidence.association import clinical_association
from omicsub.evidence.features.markers import omic_markers
from omicsub.evidence.features.measurements import Measured, measure
from omicsub.evidence.subjects import Subjects, with_survival
from omicsub.evidence.survival.kaplan_meier import survival_summary
from omicsub.evidence.survival.logrank import survival_test
from omicsub.io.formats.gmt import as_gene_sets
from omicsub.io.inputs import as_clinical, as_tables
from omicsub.models.record import Record
from omicsub.palette import Colours, subtype_colours
from omicsub.report.geometry import latent_space, ordered

MARKERS_KEPT = 1000


@dataclass
class ReportContext:
    """Asking for what the inputs can't support raises an InputError, whose message the report gives as the reason."""

    record: Record
    given_omics: dict[str, Table] | None
    given_clinical: pd.DataFrame | None
    endpoint: dict[str, Any]  # the `time` and `event` columns
    time_unit: str | None
    covariates: list[str] | None
    known: Any
    treatment: str | None
    gene_sets: Any
    regions: Any
    seed: int
    methods: list[str] = field(default_factory=list)  # a sentence for each analysis that was run

    @classmethod
    def of(
        cls,
        subtypes: Any,
        omics: Any,
        clinical: Any,
        *,
        covariates: Any = None,
        known: Any = None,
        treatment: Any = None,
        gene_sets: Any = None,
        regions: Any = None,
        time: str | None = None,
        event: str | None = None,
        time_unit: str | None = None,
        seed: int = 0,
    ) -> ReportContext:
        """A mistyped column or path is an error here, and not a section that goes missing."""
        record = Record.of(subtypes)
        Subjects.of(record.assignments)
        table = None if clinical is None else as_clinical(clinical)
        names = [covariates] if isinstance(covariates, str) else None if covariates is None else list(covariates)
        require_columns(
            table, [name for name in (time, event, known, treatment, *(names or [])) if isinstance(name, str)]
        )
        tables = None if omics is None else as_tables(omics)
        sets = None if gene_sets is None else as_gene_sets(gene_sets)
        endpoint, seed = {"time": time, "event": event}, require_whole("The seed", seed, 0)
        return cls(record, tables, table, endpoint, time_unit, names, known, treatment, sets, regions, seed)

    @property
    def omics(self) -> dict[str, Table]:
        if self.given_omics is None:
            raise InputError("No omics were given.")
        return self.given_omics

    @property
    def clinical(self) -> pd.DataFrame:
        if self.given_clinical is None:
            raise InputError("No clinical table was given.")
        return self.given_clinical

    @property
    def labels(self) -> pd.Series:
        return self.record.assignments["subtype"]

    @property
    def kinds(self) -> dict[str, str]:
        """As in the fit, where the user may have overridden them."""
        steps = self.record.tables.get("preprocessing", pd.DataFrame(columns=["omic", "kind"]))
        return {omic: kind for omic, kind in zip(steps["omic"], steps["kind"], strict=True) if omic in self.omics}

    def table(self, name: str) -> pd.DataFrame:
        if name not in self.record.tables:
            raise InputError("These labels do not come from one of omicsub's fits that records this.")
        return self.record.tables[name]

    @cached_property
    def subtypes(self) -> pd.Series:
        """By patient key, in the order in which heatmaps show the patients."""
        return ordered(self.record)["subtype"]

    @cached_property
    def colours(self) -> Colours:
        return subtype_colours(self.subtypes)

    @cached_property
    def space(self) -> pd.DataFrame:
        return latent_space(self.record, self.given_omics)

    @cached_property
    def survival(self) -> pd.DataFrame:
        return with_survival(self.labels, self.clinical, **self.endpoint)[1]

    @cached_property
    def _per_year(self) -> float:
        return per_year(self.survival, self.time_unit)

    @property
    def in_years(self) -> bool:
        return not np.isnan(self._per_year)

    @property
    def time_label(self) -> str:
        return "Years" if self.in_years else "Time"

    @cached_property
    def shown_survival(self) -> pd.DataFrame:
        """In years, unless the unit of the input is unclear."""
        return self.survival.assign(time=self.survival["time"] / (self._per_year if self.in_years else 1))

    @cached_property
    def survival_summary(self) -> pd.DataFrame:
        shown, years = self.shown_survival, (1, 3, 5) if self.in_years else ()
        return survival_summary(self.subtypes[shown.index], shown, years=years, time_unit="years")

    @cached_property
    def survival_test(self) -> pd.DataFrame:
        return survival_test(self.labels, self.clinical, seed=self.seed, **self.endpoint)

    @cached_property
    def associations(self) -> pd.DataFrame:
        others = self.clinical.drop(columns=[name for name in self.endpoint.values() if name], errors="ignore")
        return clinical_association(self.labels, others, seed=self.seed)

    @cached_property
    def _measured(self) -> tuple[Subjects, list[Measured]]:
        subjects = Subjects.of(self.labels)
        return subjects, measure(subjects, self.omics, self.kinds)

    @property
    def measured(self) -> dict[str, Measured]:
        return {omic.name: omic for omic in self._measured[1]}

    def measured_subjects(self) -> tuple[Subjects, list[Measured]]:
        """With a copy of the subjects, from which an analysis may leave more out."""
        subjects, measured = self._measured
        return replace(subjects, left_out=dict(subjects.left_out)), measured

    @cached_property
    def markers(self) -> pd.DataFrame:
        subjects, measured = self._measured
        tables = [
            omic_markers(omic, subjects).groupby("subtype", observed=True).head(MARKERS_KEPT) for omic in measured
        ]
        return pd.concat(tables, ignore_index=True).dropna(subset="p_value").sort_values("p_value", kind="stable")

    def values(self, omic: str, features: Any) -> pd.DataFrame:
        """Patients in the order of `subtypes`, missing where they lack the omic."""
        return self.measured[omic].frame(features).reindex(self.subtypes.index)
