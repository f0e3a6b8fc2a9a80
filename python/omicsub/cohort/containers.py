"""Turning whatever holds the omics into one table each, patients in rows, without copying the values."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from omicsub.aliases import AnnotatedData
from omicsub.cohort.sample_ids import is_unnamed
from omicsub.errors import InputError

NOTES = ("left_out", "source", "kind")  # what a reader notes in a data frame's attrs


@dataclass(frozen=True)
class Table:
    """One omic as the user gave it. An axis without names has None."""

    values: Any  # an array, or a SciPy sparse array
    samples: pd.Index | None
    features: pd.Index | None
    # What a reader has already left out: (axis, name, reason).
    left_out: list[tuple[str, str, str]] = field(default_factory=list)
    aliquots: pd.Index | None = None  # the samples' own names, where `samples` has their patients'
    source: str = ""  # the file and its format, with any choice that the reader made
    kind: str | None = None  # where the format settles it

    @property
    def sample_names(self) -> pd.Index:
        return pd.RangeIndex(self.values.shape[0]) if self.samples is None else self.samples

    @property
    def own_names(self) -> pd.Index:
        return self.sample_names if self.aliquots is None else self.aliquots

    @property
    def indexable(self) -> Any:
        return sparse.csr_array(self.values) if sparse.issparse(self.values) else self.values

    def rows(self, keep: np.ndarray) -> Table:
        if keep.all():
            return self
        aliquots = None if self.aliquots is None else self.aliquots[keep]
        return replace(
            self, values=self.indexable[np.flatnonzero(keep)], samples=self.sample_names[keep], aliquots=aliquots
        )

    def frame(self, columns: np.ndarray) -> pd.DataFrame:
        names = None if self.features is None else self.features[columns]
        return pd.DataFrame(dense(self.indexable[:, columns]), self.samples, names, copy=False)


def dense(values: Any) -> np.ndarray:
    return np.asarray(values.toarray() if sparse.issparse(values) else values)


def as_table(name: str, omic: Any) -> Table:
    if isinstance(omic, Table):
        return omic
    if isinstance(omic, pd.DataFrame):
        if isinstance(omic.index, pd.MultiIndex):
            raise InputError(f"Omic {name!r} has a MultiIndex: index it by the patients' names alone.")
        if _named(omic.index) is None and omic.shape[1] and omic.dtypes.iloc[0].kind == "O":
            omic = omic.set_index(omic.columns[0])  # a table read without index_col has its names in the first column
        notes = {note: omic.attrs[note] for note in NOTES if note in omic.attrs}
        return Table(_numbers(name, omic), _named(omic.index), _named(omic.columns), **notes)
    if hasattr(omic, "obs_names"):
        if omic.X is None:
            raise InputError(f"Omic {name!r} has no matrix in .X.")
        return Table(omic.X, _named(obs_ids(omic)), omic.var_names)
    if (isinstance(omic, np.ndarray) or sparse.issparse(omic)) and omic.ndim == 2:
        return Table(omic if omic.dtype.kind in "biuf" else _numbers(name, pd.DataFrame(omic)), None, None)
    raise InputError(f"Omic {name!r} must be a table of patients by features or a path, not {type(omic).__name__}.")


def obs_ids(data: AnnotatedData) -> pd.Index:
    """An AnnData that was given no names numbers its rows, as text."""
    positions = pd.RangeIndex(len(data.obs_names))
    return positions if data.obs_names.equals(positions.astype(str)) else data.obs_names


def _named(axis: pd.Index) -> pd.Index | None:
    return None if is_unnamed(axis) else axis.to_flat_index()


def _numbers(name: str, frame: pd.DataFrame) -> Any:
    each = frame.dtypes.tolist()
    dtypes = set(each[:1] if each and each.count(each[0]) == len(each) else each)  # hashing 400,000 takes a while
    if dtypes and all(isinstance(dtype, pd.SparseDtype) and dtype.fill_value == 0 for dtype in dtypes):
        return frame.sparse.to_coo()
    if len(dtypes) == 1 and all(isinstance(dtype, np.dtype) and dtype.kind in "biuf" for dtype in dtypes):
        return frame.to_numpy()
    for position in np.flatnonzero([dtype.kind not in "biuf" for dtype in frame.dtypes]):
        column = frame.iloc[:, position].astype(object)
        text = column[pd.to_numeric(column, errors="coerce").isna() & column.notna()]
        if len(text):
            raise InputError(
                f"Omic {name!r} has text where a number belongs: {text.iloc[0]!r} in row {text.index[0]!r}, "
                f"column {frame.columns[position]!r}."
            )
    return frame.to_numpy(np.float32, na_value=np.nan)
