"""Every combination of cohorts, methods, numbers of subtypes and resamples."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from itertools import product

import pandas as pd

from omicsub.aliases import Kinds, Omics, PerPatient
from omicsub.docstrings import documented
from omicsub.errors import InputError, require_choice, require_k, require_seed, require_whole, warn
from omicsub.files import PathLike
from omicsub.io.inputs import as_tables
from omicsub.preprocessing.kinds import declared_kinds
from omicsub.progress import reporting
from omicsub.sweeps.runner import run_all
from omicsub.sweeps.task import NETWORKS, SWEEP_METHODS, Inputs, Task

DESCRIPTIONS = {
    "methods": """
        methods : str or sequence of str
            Of "smmsn", "wgme", "graph", "snf", "nemo", "mcca" and "subtype-gan". SNF takes the patients who have
            every omic.""",
    "running": """
        device : str
            Where the networks train: "auto", "cpu", "cuda" or "cuda:<number>". The other methods use the CPU.
        n_jobs : int
            Processes on this machine; -1 for one per core. Each fit uses one thread.
        scheduler : str, optional
            The address of a Dask scheduler, in place of `n_jobs`. The omics are sent to its workers.
        checkpoint : str or Path, optional
            A folder that keeps each finished fit's labels, from which an interrupted run resumes. Changed data or
            settings, or a damaged file, are fitted again.""",
}


def plan(
    cohorts: Iterable[str],
    methods: Sequence[str] | str,
    k: Iterable[int] | int,
    resamples: int,
    seed: int,
    device: str,
    scheduler: str | None,
) -> list[Task]:
    methods = [methods] if isinstance(methods, str) else list(methods)
    for method in methods:
        require_choice("method", method, SWEEP_METHODS)
    ks = [require_k(one) for one in (k if isinstance(k, Iterable) else [k])]
    draws, seed = range(require_whole("resamples", resamples, 0) + 1), require_seed(seed)
    if not any(method in NETWORKS for method in methods):
        if device not in ("auto", "cpu"):
            raise InputError(f"`device` is {device!r}, but none of these methods trains a network: leave it out.")
    elif not scheduler:  # a cluster's GPUs can't be seen from here
        from omicsub.models.nn.runtime import check_device

        device = check_device(device)  # each fit chooses for itself: a GPU started here could be closed to workers
    tasks = [
        Task(cohort, method, k, draw, seed, device if method in NETWORKS else None)
        for cohort, method, k, draw in product(cohorts, methods, ks, draws)
    ]
    if not tasks:
        raise InputError("There is nothing to fit: give at least one cohort, method and k.")
    return tasks


def _inputs(
    cohorts: Mapping[str, Omics], kinds: Kinds | None, batch: PerPatient | Mapping[str, PerPatient] | None
) -> dict[str, Inputs]:
    tables = {str(name): as_tables(omics) for name, omics in cohorts.items()}
    declared: dict = declared_kinds(kinds, sorted(set().union(*tables.values())))
    batches: dict = dict.fromkeys(tables, batch)
    if isinstance(batch, Mapping) and any(map(pd.api.types.is_list_like, batch.values())):
        batches = {str(name): own for name, own in batch.items()}
        for name in batches:
            require_choice("A cohort in `batch`", name, tables)
    return {
        name: Inputs.of(own, {omic: declared[omic] for omic in own if omic in declared}, batches.get(name))
        for name, own in tables.items()
    }


@documented(**DESCRIPTIONS)
def sweep(
    cohorts: Mapping[str, Omics],
    k: Iterable[int] | int,
    methods: Sequence[str] | str = "smmsn",
    *,
    kinds: Kinds | None = None,
    batch: PerPatient | Mapping[str, PerPatient] | None = None,
    resamples: int = 0,
    seed: int = 0,
    device: str = "auto",
    n_jobs: int = 1,
    scheduler: str | None = None,
    checkpoint: PathLike | None = None,
    verbose: bool = True,
) -> pd.DataFrame:
    """Fit every combination of cohort, method, k and resample.

    Parameters
    ----------
    cohorts : dict
        Each cohort's omics, by the cohort's name.
    k : int or iterable of int
        The numbers of subtypes.
    {methods}
    {kinds}
    batch : Series or dict, optional
        Each patient's batch, by sample; or a dict of those by cohort, which may leave cohorts out. Every feature is
        centred within each batch.
    resamples : int
        How many draws of 80% of the patients to fit, besides all of them (resample 0).
    {seed}
    {running}
    {verbose}

    Returns
    -------
    DataFrame
        `cohort`, `method`, `k`, `resample`, `sample`, `subtype`. A fit that its data don't allow has no rows, and a
        warning gives the reason.

    Examples
    --------
    >>> import omicsub
    >>> omics, _ = omicsub.simulate_cohort(50, effect=2)
    >>> sweep({"simulated": omics}, k=[2, 3], methods="mcca", resamples=1).groupby(["k", "resample"]).size().tolist()
    [50, 40, 50, 40]
    """
    if not isinstance(cohorts, Mapping) or any(hasattr(omics, "columns") for omics in cohorts.values()):
        raise InputError("cohorts must hold each cohort's omics under its name, even where there is only one cohort.")
    tasks = plan(map(str, cohorts), methods, k, resamples, seed, device, scheduler)
    with reporting(verbose):
        outcomes = run_all(tasks, _inputs(cohorts, kinds, batch), n_jobs, scheduler, checkpoint)
    rows = []
    for task, outcome in zip(tasks, outcomes, strict=True):
        fit = (task.cohort, task.method, task.k, task.resample)
        rows += [(*fit, *patient) for patient in zip(outcome["samples"], outcome["subtypes"], strict=True)]
        if outcome["note"] and not (task.resample and outcome["samples"]):
            warn(f"{task.method} on {task.cohort!r}, k = {task.k}, resample {task.resample}: {outcome['note']}")
    return pd.DataFrame(rows, columns=["cohort", "method", "k", "resample", "sample", "subtype"])
