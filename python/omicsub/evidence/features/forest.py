"""How much each feature helps a classifier to tell the subtypes apart."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier

from omicsub.aliases import Classifier
from omicsub.errors import InputError
from omicsub.evidence.features.measurements import Measured
from omicsub.limits import check_memory
from omicsub.parallel import blocks, in_parallel

TINY = -6  # the power of two of a feature's range


def feature_names(measured: list[Measured]) -> pd.DataFrame:
    """The omic and the name of each column that a classifier sees."""
    tables = [pd.DataFrame({"omic": omic.name, "feature": omic.features}) for omic in measured]
    return pd.concat(tables, ignore_index=True)


def _dense_table(measured: list[Measured], patients: pd.Index) -> np.ndarray:
    """By columns in memory, as a tree reads them."""
    width = sum(len(omic.features) for omic in measured)
    check_memory("The forest's table", 4 * len(patients) * width)
    table, start = np.empty((len(patients), width), np.float32, order="F"), 0
    for omic in measured:
        _fill(table[:, start : start + len(omic.features)], omic, omic.patients.get_indexer(patients))
        start += len(omic.features)
    return table


def _fill(part: np.ndarray, omic: Measured, rows: np.ndarray) -> None:
    def fill_columns(columns: slice) -> None:
        values = omic.filled(rows, columns)
        # A tree takes values within 1e-7 for equal. A power of two keeps every other comparison as it is.
        exponents = np.frexp(np.ptp(values, axis=0))[1]
        part[:, columns] = np.ldexp(values, -exponents * (exponents < TINY)) if (exponents < TINY).any() else values

    in_parallel(fill_columns, blocks(len(omic.features), len(omic.patients)))


def _forest_table(measured: list[Measured], patients: pd.Index) -> np.ndarray | sparse.csc_array:
    """Sparse where every omic is, and leaves no patient to be filled in."""
    if all(sparse.issparse(omic.values) and patients.isin(omic.patients).all() for omic in measured):
        table = sparse.hstack([omic.values[omic.patients.get_indexer(patients)] for omic in measured], format="csc")
        table.indices, table.indptr = table.indices.astype(np.int32), table.indptr.astype(np.int32)  # as trees need
        return table
    return _dense_table(measured, patients)


def importances(
    measured: list[Measured], subtypes: pd.Series, classifier: Classifier | None, seed: int, share: float = 1.0
) -> np.ndarray:
    """Gini importances of the paper's forest, or those of a copy of the user's classifier. They sum to 1.

    Where `measured` is a `share` of all features, each is offered to a node as often as it would be among them all.
    """
    codes = np.unique(subtypes.cat.codes, return_inverse=True)[1]
    if classifier is None:
        table = _forest_table(measured, subtypes.index)
        offered = max(1, round(share * math.isqrt(round(table.shape[1] / share))))
        forest = RandomForestClassifier(100, max_depth=10, max_features=offered, n_jobs=-1, random_state=seed % 2**31)
        # The forest's own average stacks a row for every tree, which takes longer than the fit on a whole genome.
        scores = sum(tree.tree_.compute_feature_importances() for tree in forest.fit(table, codes).estimators_)
    else:
        model: Any = clone(classifier)
        if model.get_params().get("random_state", 0) is None:
            model.set_params(random_state=seed % 2**31)
        model.fit(_dense_table(measured, subtypes.index), codes)
        if (scores := getattr(model, "feature_importances_", None)) is None:
            raise InputError(f"The classifier must have feature_importances_, which {type(model).__name__} lacks.")
    return np.asarray(scores / max(np.sum(scores), 1e-30), np.float64)
