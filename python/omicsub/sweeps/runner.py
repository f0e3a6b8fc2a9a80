"""Running a sweep's tasks, and keeping what is finished."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import astuple
from pathlib import Path
from typing import Any

import joblib
import numpy as np
from joblib.externals.loky import get_reusable_executor
from scipy import sparse

from omicsub import __version__
from omicsub.cohort.containers import Table
from omicsub.errors import InputError, require_whole
from omicsub.files import PathLike, write_file
from omicsub.progress import reporting, track
from omicsub.sweeps.task import Task, run

Cohorts = dict[str, dict[str, Table]]
Outcome = dict[str, Any]


def _paired(task: Task, tables: dict[str, Table]) -> tuple[Task, Outcome]:
    return task, run(task, tables)


def _locally(tasks: list[Task], cohorts: Cohorts, n_jobs: int) -> Iterator[tuple[Task, Outcome]]:
    with joblib.Parallel(n_jobs, return_as="generator_unordered") as parallel:
        yield from parallel(joblib.delayed(_paired)(task, cohorts[task.cohort]) for task in tasks)
    if n_jobs != 1:
        get_reusable_executor(reuse=True).terminate()  # R never runs Python's exit handlers, which would do this


def _on_cluster(tasks: list[Task], cohorts: Cohorts, scheduler: str) -> Iterator[tuple[Task, Outcome]]:
    try:
        import dask
        import distributed
    except ImportError as error:
        raise InputError("A scheduler needs Dask: install it with `pip install distributed`.") from error
    try:
        client = distributed.Client(scheduler, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"Can't reach a Dask scheduler at {scheduler!r}: {error}.") from error
    with client:
        # As part of the graph, and not scattered, the data can be sent again when the worker that held them dies.
        data = {name: dask.delayed(tables, traverse=False) for name, tables in cohorts.items()}
        work = [dask.delayed(_paired)(dask.delayed(task, traverse=False), data[task.cohort]) for task in tasks]
        for future in distributed.as_completed(client.compute(work), loop=client.loop):
            yield future.result()


def _fingerprint(tables: dict[str, Table]) -> str:
    def content(table: Table) -> object:
        values = sparse.csr_array(table.values) if sparse.issparse(table.values) else np.asarray(table.values)
        return values, *("\n".join(map(str, [] if axis is None else axis)) for axis in (table.samples, table.features))

    return str(joblib.hash({name: content(table) for name, table in tables.items()}))


def run_all(
    tasks: list[Task], cohorts: Cohorts, n_jobs: int, scheduler: str | None, checkpoint: PathLike | None
) -> list[Outcome]:
    n_jobs = -1 if n_jobs == -1 else require_whole("n_jobs", n_jobs, 1)
    files: dict[Task, Path] = {}
    if checkpoint is not None:
        # Named by all that decides the result, so that changed data or settings are never answered from an old run.
        data = {name: _fingerprint(tables) for name, tables in cohorts.items()}
        for task in tasks:
            key = joblib.hash(json.dumps([__version__, data[task.cohort], astuple(task)]))
            files[task] = Path(checkpoint).expanduser() / f"{key}.json"
    finished = {task: json.loads(file.read_text()) for task, file in files.items() if file.exists()}
    if waiting := [task for task in dict.fromkeys(tasks) if task not in finished]:
        results = _on_cluster(waiting, cohorts, scheduler) if scheduler else _locally(waiting, cohorts, n_jobs)
        with reporting():
            for (task, outcome), _ in zip(results, track(waiting, "Fits finished"), strict=True):
                finished[task] = outcome
                if task in files:
                    write_file(files[task], json.dumps(outcome).encode(), overwrite=True)
    return [finished[task] for task in tasks]
