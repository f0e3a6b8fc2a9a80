"""Running a sweep's tasks, and keeping what is finished."""

from __future__ import annotations

import os
import threading
from collections.abc import Generator
from contextlib import closing, suppress
from typing import Any

import joblib
import psutil
from joblib.externals.loky import get_reusable_executor

from omicsub.errors import InputError, require_whole
from omicsub.files import PathLike
from omicsub.progress import track
from omicsub.sweeps.checkpoints import checkpoint_files, read_checkpoint, write_checkpoint
from omicsub.sweeps.task import Inputs, Task, run

Cohorts = dict[str, Inputs]
Outcome = dict[str, Any]
Results = Generator[tuple[Task, Outcome], None, None]


def _paired(task: Task, inputs: Inputs) -> tuple[Task, Outcome]:
    return task, run(task, inputs)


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
        data = {name: dask.delayed(inputs, traverse=False) for name, inputs in cohorts.items()}
        work = [dask.delayed(_paired)(dask.delayed(task, traverse=False), data[task.cohort]) for task in tasks]
        for future in distributed.as_completed(client.compute(work), loop=client.loop):
            yield future.result()


def run_all(
    tasks: list[Task], cohorts: Cohorts, n_jobs: int, scheduler: str | None, checkpoint: PathLike | None
) -> list[Outcome]:
    n_jobs = -1 if n_jobs == -1 else require_whole("n_jobs", n_jobs, 1)
    if scheduler and n_jobs != 1:
        raise InputError("With a `scheduler`, its workers do the fitting: leave out the number of jobs.")
    files = {} if checkpoint is None else checkpoint_files(checkpoint, tasks, cohorts)
    finished = {task: outcome for task, file in files.items() if (outcome := read_checkpoint(file))}
    if waiting := [task for task in dict.fromkeys(tasks) if task not in finished]:
        results = _on_cluster(waiting, cohorts, scheduler) if scheduler else _locally(waiting, cohorts, n_jobs)
        with closing(results):
            for task, outcome in track(results, "Fits finished", len(waiting)):
                finished[task] = outcome
                if task in files:
                    write_checkpoint(files[task], outcome)
    return [finished[task] for task in tasks]
