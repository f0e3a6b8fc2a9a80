"""A finished fit on disk, from which an interrupted sweep resumes."""

from __future__ import annotations

import hashlib
import json
from dataclasses import astuple
from pathlib import Path
from typing import Any

import joblib
import numpy as np
import pandas as pd
from scipy import sparse

from omicsub import __version__
from omicsub.cohort.containers import Table
from omicsub.files import PathLike, write_file
from omicsub.sweeps.task import Inputs, Task


def _fingerprint(inputs: Inputs) -> str:
    def content(table: Table) -> object:
        values = sparse.csr_array(table.values) if sparse.issparse(table.values) else np.asarray(table.values)
        axes = (table.samples, table.features, table.aliquots)
        return values, table.kind, *(None if axis is None else "\n".join(map(str, axis)) for axis in axes)

    batch = None if inputs.batch is None else pd.Series(inputs.batch).to_csv(header=False)
    tables = {name: joblib.hash(content(table)) for name, table in inputs.tables.items()}
    return json.dumps([list(tables.items()), sorted(inputs.kinds.items()), batch])


def checkpoint_files(folder: PathLike, tasks: list[Task], cohorts: dict[str, Inputs]) -> dict[Task, Path]:
    """Named by all that decides the result, so that changed data or settings are never answered from an old run."""
    data = {name: _fingerprint(inputs) for name, inputs in cohorts.items()}
    keys = {task: _checksum([__version__, data[task.cohort], astuple(task)]) for task in tasks}
    return {task: Path(folder).expanduser() / f"{key}.json" for task, key in keys.items()}


def _checksum(content: object) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()


def write_checkpoint(file: Path, outcome: dict[str, Any]) -> None:
    write_file(file, json.dumps({"outcome": outcome, "sha256": _checksum(outcome)}).encode(), overwrite=True)


def read_checkpoint(file: Path) -> dict[str, Any] | None:
    """None for a file that is missing or damaged, whose fit is then made again."""
    try:
        stored = json.loads(file.read_bytes())
        return dict(stored["outcome"]) if stored["sha256"] == _checksum(stored["outcome"]) else None
    except (OSError, ValueError, KeyError, TypeError):
        return None
