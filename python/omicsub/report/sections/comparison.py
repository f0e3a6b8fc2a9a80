"""The report's section on how other methods divide the same patients."""

from __future__ import annotations

from collections.abc import Iterator

import pandas as pd

from omicsub import figures
from omicsub.clinical.variables import tidy_column
from omicsub.cohort.sample_ids import patient_keys
from omicsub.errors import InputError
from omicsub.evidence.comparison import compare_subtypes
from omicsub.report.blocks import Block, Picture, Sheet
from omicsub.report.context import ReportContext
from omicsub.sweeps.task import Task, run

MOST_FOR_BASELINES = 3000


def agreement(context: ReportContext) -> Iterator[Block]:
    labelings, known = {"this report": context.subtypes}, context.known
    if isinstance(known, str):
        known = tidy_column(context.clinical[known])
    if context.given_omics is not None and len(context.subtypes) <= MOST_FOR_BASELINES:
        tables = {
            n: t.rows(patient_keys(t.sample_names).isin(context.subtypes.index)) for n, t in context.omics.items()
        }
        for method in ("snf", "nemo"):
            outcome = run(Task("", method, context.subtypes.nunique(), 0, context.seed), tables)
            if outcome["samples"]:
                labelings[method.upper()] = pd.Series(outcome["subtypes"], outcome["samples"])
                context.methods.append(f"{method.upper()} was run with its usual settings, for comparison.")
            else:
                yield f"{method.upper()} could not be run: {outcome['note']}"
    elif known is None:
        raise InputError(
            f"No known labels were given, and SNF and NEMO need omics of up to {MOST_FOR_BASELINES} patients."
        )
    columns = ["labeling", "n", "sizes", "p_value", "n_associated", "ari_known"]
    clinical = context.given_clinical
    if clinical is not None and isinstance(context.known, str):
        clinical = clinical.drop(columns=context.known)
    try:
        table = compare_subtypes(labelings, clinical, known=known, seed=context.seed, **context.endpoint)
    except InputError:  # the section on survival gives the reason
        table = compare_subtypes(labelings, known=known)
    yield Picture("agreement", figures.plot_agreement(table), "1 is the same grouping, and 0 is chance.")
    caption = "The p-value is for survival. SNF takes only the patients who have every omic."
    yield Sheet("comparison", table, caption, columns)
