"""Every combination of cohorts, methods, numbers of subtypes and resamples."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from typing import Any

import pandas as pd

from omicsub.errors import InputError, require_choice, require_k, require_whole, warn
from omicsub.files import PathLike
from omicsub.io.inputs import as_tables
from omicsub.sweeps.runner import run_all
from omicsub.sweeps.task import SWEEP_METHODS, Task


def plan(cohorts: Iterable[str], methods: Sequence[str] | str, k: Any, resamples: int, seed: int) -> list[Task]:
    methods = [methods] if isinstance(methods, str) else methods
    for method in methods:
        require_choice("method", method, SWEEP_METHODS)
    ks = [require_k(one) for one in (k if isinstance(k, Iterable) else [k])]
    draws, seed = range(require_whole("resamples", resamples, 0) + 1), require_whole("The seed", seed, 0)
    if not (tasks := [Task(*combination, seed) for combination in product(cohorts, methods, ks, draws)]):
        raise InputError("There is nothing to fit: give at least one cohort, method and k.")
    return tasks


def sweep(
    cohorts: Mapping[str, Any],
    k: Iterable[int] | int,
    methods: Sequence[str] | str = "smmsn",
    *,
    resamples: int = 0,
    seed: int = 0,
    n_jobs: int = 1,
    scheduler: str | None = None,
    checkpoint: PathLike | None = None,
) -> pd.DataFrame:
    """Fit every combination of cohort, method, k and resample.

    Parameters
    ----------
    cohorts : dict
        Each cohort's omics, by name.
    k : int or iterable of int
    methods : sequence of str
        Of "smmsn", "wgme", "snf", "nemo", "mcca" and "subtype-gan". SNF takes the patients who have every omic.
    resamples : int
        How many draws of 80% of the patients to fit, besides all of them (resample 0).
    seed : int
    n_jobs : int
        Processes on this machine; -1 for one per core.
    scheduler : str, optional
        The address of a Dask scheduler. The omics are sent to its workers.
    checkpoint : str or Path, optional
        A folder that keeps each finished fit's labels, from which an interrupted sweep resumes.

    Returns
    -------
    DataFrame
        `cohort`, `method`, `k`, `resample`, `sample`, `subtype`.
    """
    if not isinstance(cohorts, Mapping) or any(hasattr(omics, "columns") for omics in cohorts.values()):
        raise InputError("cohorts must hold each cohort's omics under its name, even where there is only one cohort.")
    tasks = plan(map(str, cohorts), methods, k, resamples, seed)
    tables = {str(name): as_tables(omics) for name, omics in cohorts.items()}
    rows = []
    for task, outcome in zip(tasks, run_all(tasks, tables, n_jobs, scheduler, checkpoint), strict=True):
        fit = (task.cohort, task.method, task.k, task.resample)
        rows += [(*fit, *patient) for patient in zip(outcome["samples"], outcome["subtypes"], strict=True)]
        if outcome["note"] and not (task.resample and outcome["samples"]):
            warn(f"{task.method} on {task.cohort!r}, k = {task.k}, resample {task.resample}: {outcome['note']}")
    return pd.DataFrame(rows, columns=["cohort", "method", "k", "resample", "sample", "subtype"])
