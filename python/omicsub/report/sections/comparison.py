"""The report's section on how other methods divide the same patients."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

import pandas as pd

from omicsub import figures
from omicsub.aliases import Subtypes
from omicsub.errors import InputError, collecting
from omicsub.evidence.comparison import comparison_table
from omicsub.integration.prepare import PreparedCohort
from omicsub.models.registry import build
from omicsub.record.fields import METHOD_NAMES
from omicsub.record.methods_text import in_words
from omicsub.report.blocks import Block, Picture, Sheet
from omicsub.report.context import ReportContext
from omicsub.report.skipping import SectionSkipped

OURS = "this report"
MOST_FOR_BASELINES = 3000


def _labels(method: str, prepared: PreparedCohort, k: int) -> pd.Series:
    cohort = prepared.annotated.cohort
    if method == "snf":
        prepared = prepared.of_patients(cohort.patients[cohort.present().all(axis=1)])
    with collecting():  # what is wrong with the cohort has been said already
        return build(method, n_clusters=k).subtypes_of(prepared)


def _compared(labelings: Mapping[str, Subtypes], context: ReportContext) -> pd.DataFrame:
    """On as much of the clinical table as can be used. Its own sections say why the rest can't."""
    criteria = context.options.criteria
    with suppress(SectionSkipped, InputError):
        return comparison_table(labelings, criteria, context.seed, {OURS: context.clinical.log_rank})
    with suppress(InputError):
        return comparison_table(labelings, replace(criteria, survival=None), context.seed)
    return comparison_table(labelings, replace(criteria, survival=None, clinical=None), context.seed)


def agreement(context: ReportContext) -> Iterator[Block]:
    labelings, criteria, record = {OURS: context.fit.assignments_}, context.options.criteria, context.fit.record
    if context.given_omics is None and criteria.known is None:
        raise SectionSkipped("Neither known labels nor omics were given.")
    methods = ["graph", "snf", "nemo"] if len(context.subtypes) <= MOST_FOR_BASELINES else ["graph"]
    for method in methods if context.given_omics else []:
        if record is None or method != record.method:
            try:
                labelings[METHOD_NAMES[method]] = _labels(method, context.clustered, context.subtypes.nunique())
            except (InputError, SectionSkipped) as reason:
                yield f"{METHOD_NAMES[method]} could not be run: {reason}"
    if others := list(labelings)[1:]:
        context.methods.append(
            f"For comparison, the patients were also clustered by {in_words(others)}, at the same k."
        )
    if "FusedGraph" in labelings and record and record.params.get("preset") == "default":
        yield "FusedGraph is the spectral clustering that the networks start from: any difference from it is theirs."
    table = _compared(labelings, context)
    tested = f"The p-value is for {context.clinical.survival.name}. " if "p_value" in table else ""
    yield Picture("agreement", figures.plot_agreement(table), "1 is the same grouping, and 0 is chance.")
    caption = tested + "SNF takes only the patients who have every omic." * ("SNF" in labelings)
    yield Sheet("comparison", table, caption, ["labeling", "n", "sizes", "p_value", "n_associated", "ari_known"])
