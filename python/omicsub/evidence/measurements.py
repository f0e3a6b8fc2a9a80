"""The omics of the labelled patients, on the scale on which their values are compared."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from omicsub.data.blocks import blocks
from omicsub.data.cohort import align
from omicsub.data.kinds import check_kind, declared_kinds, detect_kind
from omicsub.data.limits import check_memory
from omicsub.data.scaler import column_moments, depth_reference, transform
from omicsub.evidence.subjects import Subjects


@dataclass
class Measured:
    name: str
    kind: str
    values: np.ndarray  # counts as depth-corrected log2, mutations as 0/1, the rest as given; missing cells stay NaN
    patients: pd.Index
    features: pd.Index


def measure(subjects: Subjects, omics: Any, kinds: Mapping[str, str] | str | None) -> list[Measured]:
    cohort = align(omics, linked=False)
    subjects.meet(cohort.patients, "the omics")
    declared = declared_kinds(kinds, [omic.name for omic in cohort.omics])
    measured = []
    for omic in cohort.omics:
        kind = declared.get(omic.name) or detect_kind(omic.values)
        check_kind(omic.name, kind, omic.values)
        omic.keep_patients(omic.patients.isin(subjects.labels.index))
        if len(omic.patients):
            step = {"counts": "log", "mutation": "any"}.get(kind, "none")
            transform(omic.values, step, depth_reference(omic.values) if step == "log" else np.empty(0), False)
            measured.append(Measured(omic.name, kind, omic.values, omic.patients, omic.features))
    return measured


def side_by_side(measured: list[Measured], patients: pd.Index) -> tuple[np.ndarray, pd.DataFrame]:
    """All features in one matrix, with what is missing at the feature's mean, and each column's omic and name."""
    names = pd.concat([pd.DataFrame({"omic": omic.name, "feature": omic.features}) for omic in measured])
    check_memory("The forest's table", 4 * len(patients) * len(names))
    matrix, start = np.empty((len(patients), len(names)), np.float32), 0
    for omic in measured:
        part, rows = matrix[:, start : start + len(omic.features)], patients.get_indexer(omic.patients)
        part[:] = means = column_moments(omic.values)[0]
        for block in blocks(*omic.values.shape):
            part[rows[block]] = np.where(np.isnan(omic.values[block]), means, omic.values[block])
        start += len(omic.features)
    return matrix, names.reset_index(drop=True)
