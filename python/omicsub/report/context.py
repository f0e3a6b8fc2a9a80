"""The report's inputs, and the results that several of its sections draw on."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pandas as pd

from omicsub.clinical.columns import require_columns
from omicsub.cohort.containers import Table
from omicsub.errors import InputError, require_whole
from omicsub.evidence.features.markers import omic_markers
from omicsub.evidence.features.measurements import Measured, measure
from omicsub.evidence.subjects import Subjects
from omicsub.io.formats.gmt import as_gene_sets
from omicsub.io.inputs import as_tables
from omicsub.models.record import Record
from omicsub.palette import Colours, subtype_colours
from omicsub.report.clinical_results import ClinicalInputs, ClinicalResults
from omicsub.report.geometry import latent_space, ordered

MARKERS_KEPT = 1000


@dataclass
class ReportContext:
    """Asking for what the inputs can't support raises an InputError, whose message the report gives as the reason."""

    record: Record
    given_omics: dict[str, Table] | None
    clinical: ClinicalResults
    known: Any
    gene_sets: Any
    regions: Any
    seed: int
    methods: list[str] = field(default_factory=list)  # a sentence for each analysis that was run

    @classmethod
    def of(
        cls,
        subtypes: Any,
        omics: Any,
        clinical: ClinicalInputs,
        *,
        known: Any = None,
        gene_sets: Any = None,
        regions: Any = None,
        seed: int = 0,
    ) -> ReportContext:
        """A mistyped column or path is an error here, and not a section that goes missing."""
        record, seed = Record.of(subtypes), require_whole("The seed", seed, 0)
        results = ClinicalResults(clinical, Subjects.of(record.assignments), seed)
        require_columns(clinical.table, [known] if isinstance(known, str) else [])
        tables = None if omics is None else as_tables(omics)
        sets = None if gene_sets is None else as_gene_sets(gene_sets)
        return cls(record, tables, results, known, sets, regions, seed)

    @property
    def omics(self) -> dict[str, Table]:
        if self.given_omics is None:
            raise InputError("No omics were given.")
        return self.given_omics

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
    def _measured(self) -> tuple[Subjects, list[Measured]]:
        subjects = Subjects.of(self.labels)
        return subjects, measure(subjects, self.omics, self.kinds)

    @property
    def measured(self) -> dict[str, Measured]:
        return {omic.name: omic for omic in self._measured[1]}

    def measured_subjects(self) -> tuple[Subjects, list[Measured]]:
        """With a copy of the subjects, from which an analysis may leave more out."""
        subjects, measured = self._measured
        return subjects.copy(), measured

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
