"""One fit of a sweep."""

from __future__ import annotations

import time
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from omicsub.aliases import Kinds, PerPatient
from omicsub.cohort.alignment import align
from omicsub.cohort.containers import Table
from omicsub.cohort.sample_ids import patient_keys
from omicsub.errors import DeviceError, InputError, collecting
from omicsub.integration.stability import RESAMPLED_SHARE
from omicsub.models.baselines.mcca import mcca_subtypes
from omicsub.models.registry import METHODS, build
from omicsub.preprocessing.kinds import declared_kinds
from omicsub.progress import reporting

# Subtype-GAN is Subtype-WGME before the mixer: per-omic dense encoders, the adversarial latent and a mixture.
VARIANTS = {"subtype-gan": ("wgme", {"preset": "paper", "whole_encoder": "none"})}
NETWORKS = ("smmsn", "wgme", *VARIANTS)
SWEEP_METHODS = (*METHODS, "mcca", *VARIANTS)


@dataclass(frozen=True)
class Inputs:
    """What every fit of one cohort starts from."""

    tables: dict[str, Table]
    kinds: dict[str, str]
    batch: PerPatient | None

    @classmethod
    def of(cls, tables: dict[str, Table], kinds: Kinds | None, batch: PerPatient | None) -> Inputs:
        """Refuse bad `kinds` or `batch` now, where they would otherwise fail each fit in turn."""
        if batch is not None:
            with collecting():  # the fits give these warnings
                align(tables, linked=False).per_patient("batch", batch)
        return cls(tables, declared_kinds(kinds, list(tables)), batch)

    def only(self, omic: str) -> Inputs:
        return Inputs({omic: self.tables[omic]}, {omic: self.kinds[omic]} if omic in self.kinds else {}, self.batch)


@dataclass(frozen=True)
class Task:
    cohort: str
    method: str
    k: int
    resample: int  # 0 for all patients
    seed: int
    device: str | None  # None for a method without a network


def _patients(task: Task, tables: dict[str, Table]) -> dict[str, Table]:
    keys = [patient_keys(table.sample_names) for table in tables.values()]
    patients = sorted(set().union(*keys))
    if task.resample:
        order = np.random.default_rng([task.seed, task.resample]).permutation(len(patients))
        patients = [patients[position] for position in order[: round(RESAMPLED_SHARE * len(patients))]]
    if task.method == "snf":
        patients = list(set(patients).intersection(*keys))
    return {name: table.rows(own.isin(patients)) for (name, table), own in zip(tables.items(), keys, strict=True)}


def run(task: Task, inputs: Inputs) -> dict[str, Any]:
    """The labels as JSON values; or, for data that the method can't take, the reason in `note`."""
    method, options = VARIANTS.get(task.method, (task.method, {}))
    kinds: Any = inputs.kinds or None
    settings = {"n_clusters": task.k, "kinds": kinds, "random_state": task.seed, "device": task.device}
    model = None if method == "mcca" else build(method, **settings, **options)
    labels, start = pd.Series(dtype=int), time.perf_counter()
    # One thread each, so that a result does not depend on how the sweep was spread out.
    with collecting() as caught, threadpool_limits(1), reporting(verbose=False):
        try:
            chosen: Any = _patients(task, inputs.tables)
            if model:
                labels = model.fit(chosen, batch=inputs.batch).assignments_["subtype"]
            else:
                labels = mcca_subtypes(chosen, task.k, kinds, inputs.batch)
            notes = [str(warning.message) for warning in caught]
        except DeviceError:
            raise  # a checkpoint must not keep it as this fit's outcome
        except InputError as error:
            notes = [str(error)]
    seconds = time.perf_counter() - start
    return {"samples": labels.index.tolist(), "subtypes": labels.tolist(), "seconds": seconds, "note": " ".join(notes)}
