"""The omics of the labelled patients, on the scale on which their values are compared."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from omicsub.cohort.alignment import align
from omicsub.cohort.containers import dense
from omicsub.cohort.omic import Omic
from omicsub.evidence.subjects import Subjects
from omicsub.io.inputs import as_tables
from omicsub.limits import check_memory
from omicsub.parallel import blocks, in_parallel
from omicsub.preprocessing.kinds import TRANSFORMS, declared_kinds, kind_of
from omicsub.preprocessing.transforms import column_moments, depth_reference, transform


@dataclass
class Measured:
    name: str
    kind: str
    # Counts as depth-corrected log2, mutations as 0/1 and maybe sparse, the rest as given; missing cells stay NaN.
    values: np.ndarray | sparse.csc_array
    patients: pd.Index
    features: pd.Index

    def columns(self, which: slice | np.ndarray) -> np.ndarray:
        return dense(self.values[:, which])

    def frame(self, features: Iterable[str]) -> pd.DataFrame:
        names = list(features)
        return pd.DataFrame(self.columns(self.features.get_indexer(names)), self.patients, names)


def measure(subjects: Subjects, omics: Any, kinds: Mapping[str, str] | str | None) -> list[Measured]:
    cohort = align(as_tables(omics), linked=False)
    subjects.meet(cohort.patients, "the omics")
    declared = declared_kinds(kinds, [omic.name for omic in cohort.omics])
    measured = []
    for omic in cohort.omics:
        kind = kind_of(omic.name, omic.values, declared)
        omic.keep_patients(omic.patients.isin(subjects.labels.index))
        if len(omic.patients):
            measured.append(Measured(omic.name, kind, _transformed(omic, kind), omic.patients, omic.features))
    return measured


def _transformed(omic: Omic, kind: str) -> np.ndarray | sparse.csc_array:
    if kind == "mutation" and sparse.issparse(omic.values):
        return omic.values.minimum(1).tocsc()
    omic.make_dense()
    reference = depth_reference(omic.values) if kind == "counts" else np.empty(0)
    transform(omic.values, TRANSFORMS.get(kind, "none"), reference, zero_fill=False)
    return omic.values


def side_by_side(measured: list[Measured], patients: pd.Index) -> tuple[np.ndarray, pd.DataFrame]:
    """All features in one matrix, with what is missing at the feature's mean, and each column's omic and name."""
    names = pd.concat([pd.DataFrame({"omic": omic.name, "feature": omic.features}) for omic in measured])
    check_memory("The forest's table", 4 * len(patients) * len(names))
    matrix, start = np.empty((len(patients), len(names)), np.float32), 0
    for omic in measured:
        _fill(matrix[:, start : start + len(omic.features)], omic, patients.get_indexer(omic.patients))
        start += len(omic.features)
    return matrix, names.reset_index(drop=True)


def _fill(part: np.ndarray, omic: Measured, rows: np.ndarray) -> None:
    def fill_columns(columns: slice) -> None:
        values = omic.columns(columns)
        part[:, columns] = means = column_moments(values)[0]
        part[rows, columns] = np.where(np.isnan(values), means, values)

    in_parallel(fill_columns, blocks(len(omic.features), len(omic.patients)))
