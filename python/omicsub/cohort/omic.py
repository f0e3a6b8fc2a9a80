"""One omic, checked and put in a canonical order: one row per patient, one column per feature."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import compute
from scipy import sparse

from omicsub.cohort.containers import Table, dense
from omicsub.cohort.dropped import ALL_MISSING, ANOTHER_SAMPLE, NORMAL_TISSUE, DropLog
from omicsub.cohort.rearranging import can_hold_result, rearranged_copy, rearranged_in_place
from omicsub.cohort.sample_ids import patient_keys, tumour_ranks
from omicsub.cohort.sparse import CentredSparse
from omicsub.errors import InputError, listing, warn
from omicsub.limits import check_memory, check_shape
from omicsub.parallel import blocks


@dataclass
class Omic:
    """Both axes are sorted by name, so that no result depends on the order of the input."""

    name: str
    values: Any  # float32, and our own copy, which later stages work on in place; mutation calls may be sparse
    patients: pd.Index  # the keys under which omics meet
    typed: pd.Index  # the same rows, as the user named them
    features: pd.Index
    named_features: bool
    source: str = ""  # as in Table
    kind: str | None = None  # the format's hint, not the kind that is used
    records: pd.DataFrame | None = None  # as in Table, but by patient key; it may have patients who were dropped since

    def make_dense(self) -> None:
        if sparse.issparse(self.values):
            check_memory(f"Omic {self.name!r}", 4 * len(self.patients) * len(self.features))
            self.values = self.values.toarray()

    def keep_patients(self, keep: np.ndarray) -> None:
        if not keep.all():
            self.values, self.patients, self.typed = self.values[keep], self.patients[keep], self.typed[keep]

    def keep_features(self, keep: np.ndarray) -> None:
        """Where many are kept, they are shifted left, row by row, so that a large omic is never held twice."""
        if isinstance(self.values, CentredSparse):
            self.values, self.features = self.values.columns(keep), self.features[keep]
        elif not keep.all() and (not self.values.flags.writeable or keep.mean() < 0.25):
            self.values, self.features = self.values.compress(keep, axis=1), self.features[keep]
        elif not keep.all():
            patients, width = len(self.values), int(keep.sum())
            packed = self.values.reshape(-1)[: patients * width].reshape(patients, width)
            for rows in blocks(*self.values.shape):
                packed[rows] = self.values[rows].compress(keep, axis=1)
            self.values, self.features = packed, self.features[keep]


@np.errstate(over="ignore", invalid="ignore")  # casting R's NA signals; what overflows is refused as infinite
def canonical_omic(name: str, table: Table, dropped: DropLog, sort_features: bool) -> Omic:
    n_samples, n_features = table.values.shape
    if not n_samples or not n_features:
        raise InputError(f"Omic {name!r} is empty: it has {n_samples} patients and {n_features} features.")
    check_shape(f"Omic {name!r}", n_samples, n_features)
    dropped.entries += [(name, *entry) for entry in table.left_out]
    source, samples, features = table.indexable, table.sample_names, table.feature_names

    rows = choose_samples(name, samples, table.own_names, source, dropped)
    feature_names = _as_text(features)
    columns = choose_features(name, feature_names, source, rows, dropped) if sort_features else np.arange(n_features)
    stays_sparse = sparse.issparse(source) and _could_be_calls(source.data)
    values = source[rows][:, columns].astype(np.float32) if stays_sparse else _rearranged(name, table, rows, columns)
    named = table.features is not None
    typed = samples[rows]
    omic = Omic(name, values, patient_keys(typed), typed, feature_names[columns], named, table.source, table.kind)
    if table.records is not None:
        keys = table.records["sample"].map(dict(zip(table.own_names[rows], omic.patients, strict=True)))
        omic.records = table.records.assign(sample=keys)[keys.notna()]
    if not stays_sparse:
        _check_values(omic, dropped)
    return omic


def _could_be_calls(stored: np.ndarray) -> bool:
    return stored.dtype.kind == "b" or bool(((stored >= 0) & (stored % 1 == 0)).all())


def _as_text(names: pd.Index) -> pd.Index:
    with suppress(TypeError):  # from a name that is missing or a number
        if " " not in "".join(names.tolist()):
            return names.astype(object, copy=False)
    return pd.Index([str(name).strip() for name in names.astype(object).where(names.notna(), "")], dtype=object)


def _rearranged(name: str, table: Table, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    # Transposing in place saves little unless there are more features than patients.
    if table.single_use and can_hold_result(table.values) and len(columns) > len(rows):
        return rearranged_in_place(table.values, rows, columns)
    check_memory(f"Omic {name!r}", 4 * len(rows) * len(columns))
    return rearranged_copy(table.indexable, rows, columns)


def choose_samples(name: str, samples: pd.Index, aliquots: pd.Index, source: Any, dropped: DropLog) -> np.ndarray:
    keys, codes = patient_keys(samples), tumour_ranks(aliquots)
    if len(blank := np.flatnonzero(samples.isna() | (keys == ""))):
        raise InputError(f"Patient number {blank[0] + 1} of omic {name!r} has no name.")
    normal = codes < 0
    dropped.samples(name, aliquots[normal], NORMAL_TISSUE)
    if normal.all():
        raise InputError(f"Omic {name!r} holds only normal tissue, going by its barcodes.")
    candidates = pd.DataFrame({"key": keys, "code": codes})[~normal]
    chosen, passed_over = _best_of_repeats(candidates, source, slice(None))
    dropped.samples(name, aliquots[passed_over], ANOTHER_SAMPLE)
    return chosen


def choose_features(name: str, features: pd.Index, source: Any, rows: np.ndarray, dropped: DropLog) -> np.ndarray:
    """One column for each name, in the order of the names."""
    blank = features == ""
    dropped.features(name, [f"number {position + 1}" for position in np.flatnonzero(blank)], "has no name")
    if blank.all():
        raise InputError(f"The features of omic {name!r} have blank names.")
    chosen, passed_over = _best_of_repeats(pd.DataFrame({"key": features, "code": 0})[~blank], source.T, rows)
    dropped.features(name, features[passed_over], "another feature of this name was kept")
    if len(passed_over) >= max(10, len(features) / 4):
        warn(
            f"Omic {name!r} has only {len(chosen):,} names for {len(features):,} features, and one feature of each "
            f"name ({listing(features[passed_over].unique()[:3])}) was kept. To keep them all, give each its own name."
        )
    return chosen


def _best_of_repeats(candidates: pd.DataFrame, source: Any, among: np.ndarray | slice) -> tuple[np.ndarray, np.ndarray]:
    """The rows of `source` that are kept, in the order of their keys, and those that are passed over.

    Of repeats, keep the best sample type, then the most complete `among` the columns, then the one with the largest
    values. Averaging instead would turn 0/1 calls and counts into something else.
    """

    def merit(rows: np.ndarray) -> pd.DataFrame:
        values = dense(source[rows])[:, among].astype(np.float32).astype(np.float64)
        return pd.DataFrame({"missing": np.isnan(values).sum(axis=1), "faintness": -np.nansum(abs(values), 1)}, rows)

    passed_over = np.array([], int)
    if len(repeated := candidates.index[candidates["key"].duplicated(keep=False)].to_numpy()):
        merits = pd.concat([merit(repeated[block]) for block in blocks(len(repeated), source.shape[1])])
        repeats = candidates.loc[repeated].join(merits).sort_values(["code", "missing", "faintness"], kind="stable")
        candidates = candidates.drop(passed_over := repeats.index[repeats["key"].duplicated()].to_numpy())
    by_name = compute.sort_indices(pa.array(candidates["key"], pa.large_string())).to_numpy()
    return candidates.index.to_numpy()[by_name], passed_over


def _check_values(omic: Omic, dropped: DropLog) -> None:
    lowest, highest = np.fmin.reduce(omic.values, axis=1), np.fmax.reduce(omic.values, axis=1)
    if len(rows := np.flatnonzero(np.isinf(lowest) | np.isinf(highest))):
        raise InputError(
            f"Omic {omic.name!r} has an infinite value for patient {omic.typed[rows[0]]!r}, feature "
            f"{omic.features[np.isinf(omic.values[rows[0]]).argmax()]!r}: if it comes from log(0), give the values "
            "unlogged."
        )
    measured = ~np.isnan(highest)
    if not measured.any():
        raise InputError(f"Omic {omic.name!r} has only missing values.")
    dropped.samples(omic.name, omic.typed[~measured], ALL_MISSING)
    omic.keep_patients(measured)
