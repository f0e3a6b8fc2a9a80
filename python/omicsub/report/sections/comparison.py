"""The report's section on how other methods divide the same patients."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from omicsub import figures
from omicsub.cohort.sample_ids import patient_keys
from omicsub.errors import InputError
from omicsub.evidence.comparison import Criteria, comparison_table
from omicsub.report.blocks import Block, Picture, Sheet
from omicsub.report.context import ReportContext
from omicsub.report.skipping import SectionSkipped
from omicsub.sweeps.task import Task, run

MOST_FOR_BASELINES = 3000


def agreement(context: ReportContext) -> Iterator[Block]:
    labelings, known = {"this report": context.subtypes}, context.known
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
    results = context.clinical
    criteria = Criteria.of(results.inputs.table, results.inputs.survival, known)
    try:
        table = comparison_table(labelings, criteria, context.seed, {"this report": results.log_rank})
        tested = f"The p-value is for {results.survival.name}. "
    except (SectionSkipped, InputError):  # the section on survival gives the reason
        table, tested = comparison_table(labelings, replace(criteria, survival=None, clinical=None), context.seed), ""
    yield Picture("agreement", figures.plot_agreement(table), "1 is the same grouping, and 0 is chance.")
    caption = f"{tested}SNF takes only the patients who have every omic."
    yield Sheet("comparison", table, caption, columns)
