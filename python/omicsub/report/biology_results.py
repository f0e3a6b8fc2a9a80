"""The markers, pathways, mutations and copy number that the report's sections and its opening share."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd

from omicsub.cohort.omic import Omic
from omicsub.errors import InputError
from omicsub.evidence.adjustment import FDR, significant
from omicsub.evidence.features.alterations import of_subjects
from omicsub.evidence.features.copy_number import COPY_NUMBER, copy_number_calls, frequency_table
from omicsub.evidence.features.gene_sets import MatchedSets, gene_sets_or_hallmark, match_sets
from omicsub.evidence.features.gsea import gsea_table
from omicsub.evidence.features.markers import omic_markers
from omicsub.evidence.features.measurements import Measured
from omicsub.evidence.features.scores import score_table
from omicsub.evidence.subjects import Subjects
from omicsub.integration.prepare import PreparedCohort
from omicsub.report.skipping import SectionSkipped, skipping

MARKERS_KEPT = 1000


@dataclass
class BiologyResults:
    """Asking for what the omics can't support raises SectionSkipped."""

    prepared: PreparedCohort
    subjects: Subjects
    measured: list[Measured]
    gene_sets: dict[str, list[str]] | None
    seed: int

    @cached_property
    def markers(self) -> dict[str, pd.DataFrame]:
        """By omic: each subtype's strongest in either direction."""
        return {omic.name: omic_markers(omic, self.subjects, most=MARKERS_KEPT) for omic in self.measured}

    @cached_property
    def matched(self) -> MatchedSets:
        try:
            return match_sets(self.measured, gene_sets_or_hallmark(self.gene_sets))
        except InputError as error:
            raise SectionSkipped(f"{error} The report has no such option, but pathway_gsea() has.") from error

    @cached_property
    def scores(self) -> pd.DataFrame:
        with skipping():
            return score_table(self.matched)

    @cached_property
    def gsea(self) -> pd.DataFrame:
        """With the test of the patients' scores, which correlation among a set's genes does not inflate."""
        with skipping():
            table = gsea_table(self.matched, self.subjects, self.seed)
        scores = self.scores.to_numpy("float32")
        as_omic = replace(self.matched.omic, kind="continuous", values=scores, features=self.scores.columns)
        tests = omic_markers(as_omic, self.subjects)[["subtype", "feature", "auc", "p_adjusted"]]
        return table.merge(tests.set_axis(["subtype", "pathway", "score_auc", "score_p_adjusted"], axis=1), "left")

    @cached_property
    def confirmed_pathways(self) -> pd.DataFrame:
        found = significant(self.gsea)
        return found[(found["score_p_adjusted"] <= FDR) & ((found["score_auc"] > 0.5) == (found["nes"] > 0))]

    def _kind(self, omic: Omic) -> str:
        return self.prepared.annotated.encodings[omic.name].kind

    def _best(self, omics: list[Omic], what: str) -> Omic:
        """A MAF or SEG file before a matrix, and then the widest."""
        omics = [own for omic in omics if len((own := of_subjects(omic, self.subjects)).patients)]
        if not omics:
            raise SectionSkipped(f"None of the omics holds {what}.")
        return max(omics, key=lambda omic: (omic.records is not None, "mut" in omic.name.lower(), len(omic.features)))

    @cached_property
    def mutations(self) -> Omic:
        calls = [omic for omic in self.prepared.annotated.cohort.omics if self._kind(omic) == "mutation"]
        return self._best([omic for omic in calls if not COPY_NUMBER.search(omic.name)], "mutations")

    @cached_property
    def segments(self) -> Omic:
        omics = [omic for omic in self.prepared.annotated.cohort.omics if self._kind(omic) != "mutation"]
        held = [o for o in omics if o.records is not None or self._kind(o) == "gistic" or COPY_NUMBER.search(o.name)]
        return self._best(held, "copy number")

    @cached_property
    def copy_number(self) -> pd.DataFrame:
        with skipping():
            return frequency_table(copy_number_calls(self.segments), self.subjects)
