"""The report's inputs, and the results that several of its sections draw on."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from omicsub.aliases import GeneSets, Kinds, Omics, PerPatient, Regions, Subtypes
from omicsub.errors import InputError, listing, require_seed
from omicsub.evidence.comparison import Criteria
from omicsub.evidence.features.marker_values import strongest_markers
from omicsub.evidence.features.measurements import Measured, as_clustered, measure, prepare_like_fit
from omicsub.evidence.subjects import Subjects
from omicsub.integration.prepare import PreparedCohort
from omicsub.io.formats.gmt import as_gene_sets
from omicsub.palette import Colours
from omicsub.preprocessing.regions import as_regions
from omicsub.record.fit import Fit
from omicsub.report.biology_results import MARKERS_KEPT, BiologyResults
from omicsub.report.clinical_results import ClinicalInputs, ClinicalResults
from omicsub.report.geometry import MOST_IN_CONSENSUS
from omicsub.report.skipping import SectionSkipped, skipping
from omicsub.validation.audit import audit_table
from omicsub.validation.consensus import Consensus, consensus_of

CONSENSUS_RESAMPLES = 20


@dataclass(frozen=True)
class ReportOptions:
    """Read and checked before any work, so that a mistyped column or path is an error and not a missing section."""

    clinical: ClinicalInputs
    criteria: Criteria
    gene_sets: dict[str, list[str]] | None
    regions: dict[str, str] | None
    seed: int
    validation: pd.DataFrame | None = None  # from `validate_subtypes`

    @classmethod
    def of(
        cls,
        clinical: ClinicalInputs,
        known: Subtypes | None = None,
        gene_sets: GeneSets | None = None,
        regions: Regions | None = None,
        seed: int = 0,
    ) -> ReportOptions:
        criteria = Criteria.of(clinical.table, clinical.survival, known)
        sets = None if gene_sets is None else as_gene_sets(gene_sets)
        return cls(clinical, criteria, sets, as_regions(regions), require_seed(seed))


def _of_subtypes(validation: pd.DataFrame, subjects: Subjects) -> pd.DataFrame:
    """With the subtypes as the labels have them: a file or R may have made them text."""
    own, names = {str(subtype): subtype for subtype in subjects.subtypes}, validation["subtype"].astype(str)
    if set(names) != set(own):
        raise InputError(f"`validation` is of the subtypes {listing(names, 20)}, but these are {listing(own, 20)}.")
    return validation.assign(subtype=names.map(own))


class ReportContext:
    """Asking for what the inputs can't support raises SectionSkipped."""

    def __init__(self, fit: Fit, prepared: PreparedCohort | None, options: ReportOptions) -> None:
        self.fit, self.given_omics, self.options, self.seed = fit, prepared, options, options.seed
        self.subjects = Subjects.of(fit)
        self.validation = None if options.validation is None else _of_subtypes(options.validation, self.subjects)
        self.clinical = ClinicalResults(options.clinical, self.subjects.copy(), options.seed)
        self.methods: list[str] = []  # a sentence for each analysis that was run

    @classmethod
    def of(
        cls, fit: Fit, omics: Omics | None, kinds: Kinds | None, batch: PerPatient | None, options: ReportOptions
    ) -> ReportContext:
        if omics is None:
            needing = {"kinds": kinds, "batch": batch, "gene_sets": options.gene_sets, "regions": options.regions}
            if given := [name for name, value in needing.items() if value is not None]:
                raise InputError(f"`{given[0]}` was given, but no omics.")
            return cls(fit, None, options)
        return cls(fit, prepare_like_fit(fit, Subjects.of(fit), omics, kinds, batch, reusable=True), options)

    @property
    def prepared(self) -> PreparedCohort:
        if self.given_omics is None:
            raise SectionSkipped("No omics were given.")
        return self.given_omics

    @cached_property
    def clustered(self) -> PreparedCohort:
        with skipping():
            clustered = as_clustered(self.fit, self.prepared)
        if "structure_p_value" in (evidence := self.fit.tables.get("k_evidence", {})):
            clustered.structure_p_value = float(evidence["structure_p_value"].iloc[0])  # the fit has tested it
        return clustered

    def release(self) -> None:
        """Make room for a forest's table, which is as large as the standardised omics."""
        self.prepared.release()
        vars(self).pop("clustered", None)

    def table(self, name: str) -> pd.DataFrame:
        if name not in self.fit.tables:
            raise SectionSkipped("These labels do not come from one of omicsub's fits that records this.")
        return self.fit.tables[name]

    @cached_property
    def subtypes(self) -> pd.Series:
        """By patient key, in the order in which heatmaps show the patients."""
        return self.fit.ordered()["subtype"]

    @cached_property
    def colours(self) -> Colours:
        return {name: colour for name, colour in self.fit.colours.items() if name in self.subjects.subtypes}

    @cached_property
    def audit(self) -> pd.DataFrame:
        with skipping():
            return audit_table(self.fit, self.subjects, self.given_omics, self.options.clinical.table, self.seed)

    @cached_property
    def consensus(self) -> Consensus:
        with skipping():
            return consensus_of(self.fit, self.clustered, CONSENSUS_RESAMPLES, MOST_IN_CONSENSUS, self.seed)

    @cached_property
    def _measured(self) -> tuple[Subjects, list[Measured]]:
        subjects = self.subjects.copy()
        return subjects, measure(self.prepared, subjects)

    @cached_property
    def biology(self) -> BiologyResults:
        return BiologyResults(self.prepared, *self.measured_subjects(), self.options.gene_sets, self.seed)

    def measured_subjects(self) -> tuple[Subjects, list[Measured]]:
        """With a copy of the subjects, from which an analysis may leave more out."""
        subjects, measured = self._measured
        return subjects.copy(), measured

    @cached_property
    def markers(self) -> pd.DataFrame:
        return strongest_markers(self.biology.markers.values(), MARKERS_KEPT)
