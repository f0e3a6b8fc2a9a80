"""Methods against each other on one cohort."""

from __future__ import annotations

from collections.abc import Sequence

import pandas as pd

from omicsub.aliases import Clinical, Kinds, Omics, PerPatient, Subtypes
from omicsub.docstrings import documented
from omicsub.errors import InputError, require_k
from omicsub.evidence.comparison import KNOWN, Criteria, comparison_table
from omicsub.files import PathLike
from omicsub.io.inputs import as_tables
from omicsub.progress import reporting
from omicsub.sweeps.runner import run_all
from omicsub.sweeps.sweep import DESCRIPTIONS, plan
from omicsub.sweeps.task import SWEEP_METHODS, Inputs

ALL_OMICS = "all omics"


@documented(known=KNOWN, **DESCRIPTIONS)
def benchmark_methods(
    omics: Omics,
    k: int,
    clinical: Clinical | None = None,
    *,
    methods: Sequence[str] | str = SWEEP_METHODS,
    each_omic: bool = True,
    kinds: Kinds | None = None,
    batch: PerPatient | None = None,
    known: Subtypes | None = None,
    endpoint: str | None = None,
    time: str | None = None,
    event: str | None = None,
    time_unit: str | None = None,
    horizon: float | None = None,
    strata: Sequence[str] | str | None = None,
    seed: int = 0,
    device: str = "auto",
    n_jobs: int = 1,
    scheduler: str | None = None,
    checkpoint: PathLike | None = None,
    verbose: bool = True,
) -> pd.DataFrame:
    """Run several methods on one cohort, on all omics and on each alone, and compare the results.

    Parameters
    ----------
    {omics}
    k : int
        The number of subtypes.
    clinical : DataFrame or path, optional
        A table with one row per patient, by which the results are judged. No fit sees it.
    {methods}
    each_omic : bool
        Whether to run on each omic alone too.
    {kinds}
    {batch}
    {known}
    {survival_columns}
    {time_unit}
    {horizon}
    {strata}
    {seed}
    {running}
    {verbose}

    Returns
    -------
    DataFrame
        `method`, `omics`, `seconds` on one thread, a `note` with any warning or the reason for a failure, and the
        columns of `compare_subtypes`, with agreement against the known labels and each method's result on all omics.

    Examples
    --------
    >>> import omicsub
    >>> omics, clinical = omicsub.simulate_cohort(50, effect=2)
    >>> table = benchmark_methods(omics, 3, methods=["graph", "mcca"], each_omic=False, known=clinical["subtype"])
    >>> table[["method", "ari_known"]]
      method  ari_known
    0  graph        1.0
    1   mcca        1.0
    """
    with reporting(verbose):
        criteria = Criteria.find(clinical, known, endpoint, time, event, time_unit, horizon, strata)
        whole = Inputs.of(as_tables(omics), kinds, batch)
        alone = whole.tables if each_omic and len(whole.tables) > 1 else {}
        subsets = {ALL_OMICS: whole} | {name: whole.only(name) for name in alone}
        tasks = plan(subsets, methods, require_k(k), 0, seed, device, scheduler)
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
