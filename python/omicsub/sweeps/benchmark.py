"""Methods against each other on one cohort."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import pandas as pd

from omicsub.errors import InputError, require_k
from omicsub.evidence.comparison import Criteria, comparison_table
from omicsub.files import PathLike
from omicsub.io.inputs import as_tables
from omicsub.sweeps.runner import run_all
from omicsub.sweeps.sweep import plan
from omicsub.sweeps.task import SWEEP_METHODS

ALL_OMICS = "all omics"


def benchmark_methods(
    omics: Any,
    k: int,
    clinical: Any = None,
    *,
    methods: Sequence[str] | str = SWEEP_METHODS,
    each_omic: bool = True,
    known: Any = None,
    endpoint: str | None = None,
    time: str | None = None,
    event: str | None = None,
    seed: int = 0,
    n_jobs: int = 1,
    scheduler: str | None = None,
    checkpoint: PathLike | None = None,
) -> pd.DataFrame:
    """Run several methods on one cohort, on all omics and on each alone, and compare the results.

    Parameters
    ----------
    omics : dict of DataFrame, or MuData
    k : int
    clinical, known, endpoint, time, event
        As for `compare_subtypes`.
    each_omic : bool
        Whether to run on each omic alone too.
    methods, seed, n_jobs, scheduler, checkpoint
        As for `sweep`.

    Returns
    -------
    DataFrame
        `method`, `omics`, `seconds` on one thread, a `note` with any warning or the reason for a failure, and the
        columns of `compare_subtypes`, with agreement against the known labels and each method's result on all omics.
    """
    criteria = Criteria.find(clinical, known, endpoint, time, event)
    tables = as_tables(omics)
    subsets = {ALL_OMICS: tables} | {name: {name: tables[name]} for name in tables if each_omic and len(tables) > 1}
    tasks = plan(subsets, methods, require_k(k), 0, seed)
    rows, labelings = [], {}
    for task, outcome in zip(tasks, run_all(tasks, subsets, n_jobs, scheduler, checkpoint), strict=True):
        name = task.method if task.cohort == ALL_OMICS else f"{task.method} on {task.cohort} alone"
        rows.append((name, task.method, task.cohort, outcome["seconds"], outcome["note"]))
        if len(set(outcome["subtypes"])) > 1:
            labelings[name] = pd.Series(outcome["subtypes"], outcome["samples"])
    runs = pd.DataFrame(rows, columns=["labeling", "method", "omics", "seconds", "note"])
    if not labelings:
        raise InputError(runs["note"].iloc[0])
    compared = comparison_table(labelings, criteria, seed)
    table = runs.merge(compared.loc[:, ~compared.columns.str.endswith(" alone")], "left").drop(columns="labeling")
    table["note"] = table.pop("note")
    table.attrs = compared.attrs
    return table
