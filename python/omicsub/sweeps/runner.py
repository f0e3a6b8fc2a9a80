"""Running a sweep's tasks, and keeping what is finished."""

from __future__ import annotations

import json
import os
import threading
from collections.abc import Generator
from contextlib import closing, suppress
from dataclasses import astuple
from pathlib import Path
from typing import Any

import joblib
import numpy as np
import psutil
from joblib.externals.loky import get_reusable_executor
from scipy import sparse

from omicsub import __version__
from omicsub.cohort.containers import Table
from omicsub.errors import InputError, require_whole
from omicsub.files import PathLike
from omicsub.progress import reporting, track
from omicsub.sweeps.checkpoints import read_checkpoint, write_checkpoint
from omicsub.sweeps.task import Task, run

Cohorts = dict[str, dict[str, Table]]
Outcome = dict[str, Any]
Results = Generator[tuple[Task, Outcome], None, None]


def _paired(task: Task, tables: dict[str, Table]) -> tuple[Task, Outcome]:
    return task, run(task, tables)


def _exit_with(parent: int) -> None:
    """End this worker when its parent is gone: a killed parent can't do it."""

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            psutil.Process(parent).wait()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _locally(tasks: list[Task], cohorts: Cohorts, n_jobs: int) -> Results:
    workers = min(joblib.effective_n_jobs(n_jobs), len(tasks))
    watching = {"initializer": _exit_with, "initargs": (os.getpid(),)}
    with joblib.Parallel(workers, "loky", return_as="generator_unordered", **watching) as parallel:
        yield from parallel(joblib.delayed(_paired)(task, cohorts[task.cohort]) for task in tasks)
    if workers > 1:
        get_reusable_executor(reuse=True).terminate()  # R never runs Python's exit handlers, which would do this


def _on_cluster(tasks: list[Task], cohorts: Cohorts, scheduler: str) -> Results:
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
    finished = {task: outcome for task, file in files.items() if (outcome := read_checkpoint(file))}
    if waiting := [task for task in dict.fromkeys(tasks) if task not in finished]:
        results = _on_cluster(waiting, cohorts, scheduler) if scheduler else _locally(waiting, cohorts, n_jobs)
        with reporting(), closing(results):
            for (task, outcome), _ in zip(results, track(waiting, "Fits finished"), strict=True):
                finished[task] = outcome
                if task in files:
                    write_checkpoint(files[task], outcome)
    return [finished[task] for task in tasks]
