"""Turning whatever holds the omics into one table each, patients in rows, without copying the values."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from math import prod
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from omicsub.aliases import AnnotatedData
from omicsub.cohort import vocabulary as words
from omicsub.cohort.row_names import row_names
from omicsub.cohort.sample_ids import is_unnamed
from omicsub.cohort.vocabulary import called
from omicsub.errors import InputError, listing

NOTES = ("left_out", "source", "kind")  # what a reader notes in a data frame's attrs
MOST_LABELS = 50  # columns before the values
MOST_DENSE_CALLS = 25_000_000  # up to 100 MB, an ordinary table is of more use than a sparse one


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
    # The variants or segments that the matrix summarises. Their column `sample` holds `own_names`.
    records: pd.DataFrame | None = None
    single_use: bool = False  # nothing else holds the values, so that aligning may overwrite them

    @property
    def sample_names(self) -> pd.Index:
        return pd.RangeIndex(self.values.shape[0]) if self.samples is None else self.samples

    @property
    def feature_names(self) -> pd.Index:
        return pd.RangeIndex(self.values.shape[1]) if self.features is None else self.features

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

    def without(self, axis: str, reasons: np.ndarray) -> Table:
        """Leave out, and list, each "sample" or "feature" whose reason is not blank."""
        if (keep := reasons == "").all():
            return self
        names = self.own_names if axis == "sample" else self.feature_names
        entries = [(axis, str(name), str(reason)) for name, reason in zip(names[~keep], reasons[~keep], strict=True)]
        table = replace(self, left_out=[*self.left_out, *entries])
        if axis == "sample":
            return table.rows(keep)
        return replace(table, values=self.indexable[:, np.flatnonzero(keep)], features=names[keep])

    def transposed(self) -> Table:
        return replace(self, values=self.values.T, samples=self.features, features=self.samples)

    def noting(self, note: str) -> Table:
        return replace(self, source="; ".join(filter(None, [self.source, note])))

    @property
    def is_returned_sparse(self) -> bool:
        return self.kind == "mutation" and sparse.issparse(self.values) and prod(self.values.shape) > MOST_DENSE_CALLS

    def _frame(self, index: pd.Index | None, columns: pd.Index | None) -> pd.DataFrame:
        if self.is_returned_sparse:
            return pd.DataFrame.sparse.from_spmatrix(self.values, index, columns)
        return pd.DataFrame(dense(self.values), index, columns, copy=False)

    def noted_frame(self) -> pd.DataFrame:
        """As a reader returns it."""
        frame = self._frame(self.sample_names.rename("sample"), self.feature_names.rename(None))
        frame.attrs = {note: getattr(self, note) for note in NOTES}
        return frame

    def frame(self, columns: np.ndarray) -> pd.DataFrame:
        names = None if self.features is None else self.features[columns]
        return replace(self, values=self.indexable[:, columns])._frame(self.samples, names)


def dense(values: Any) -> np.ndarray:
    return np.asarray(values.toarray() if sparse.issparse(values) else values)


def as_table(name: str, omic: Any) -> Table:
    if isinstance(omic, Table):
        return omic
    if isinstance(omic, pd.DataFrame):
        return _frame_table(name, omic)
    if hasattr(omic, "obs_names"):
        return annotated_table(f"Omic {name!r}", omic)
    if (isinstance(omic, np.ndarray) or sparse.issparse(omic)) and omic.ndim == 2:
        return Table(omic if omic.dtype.kind in "biuf" else _numbers(name, pd.DataFrame(omic)), None, None)
    raise InputError(f"Omic {name!r} must be a table of patients by features or a path, not {type(omic).__name__}.")


def _frame_table(name: str, frame: pd.DataFrame) -> Table:
    if isinstance(frame.index, pd.MultiIndex):
        raise InputError(f"Omic {name!r} has a MultiIndex: index it by the patients' names alone.")
    if is_unnamed(frame.index) and frame.shape[1]:
        # A table read without index_col has its names in the first columns.
        frame = without_row_numbers(frame)
        if frame.iloc[:, 0].dtype.kind == "O" or called([str(frame.columns[0])], f"id|{words.PATIENT_ID}")[0]:
            frame = named_rows(frame, may_join=False)
    notes = {note: frame.attrs[note] for note in NOTES if note in frame.attrs}
    if len(texts := frame.select_dtypes(exclude=["number", "bool"]).columns):
        ids = f"{words.ANNOTATION}|{words.FEATURE_ID}|{words.PATIENT_ID}"
        texts = texts[called(list(map(str, texts)), f"{ids}|{words.OUTCOME}|{words.CLINICAL}|{words.CLINICAL_OR_GENE}")]
        frame = frame.drop(columns=texts)
        notes["left_out"] = [*notes.get("left_out", []), *(("column", str(text), "an annotation") for text in texts)]
    return Table(_numbers(name, frame), _named(frame.index), _named(frame.columns), **notes)


def without_row_numbers(frame: pd.DataFrame) -> pd.DataFrame:
    """A table that was saved with its row numbers has them before its names."""
    numbered = frame.shape[1] > 2 and frame.iloc[:, 0].dtype.kind in "iuf" and _is_text(frame.iloc[:, 1])
    return frame.iloc[:, 1:] if numbered and called([str(frame.columns[0])], f"x|{words.ROW_NUMBER}")[0] else frame


def _is_text(column: pd.Series) -> bool:
    top = column.dropna().head(200).astype(object)
    return column.dtype.kind == "O" and len(top) > 0 and bool(pd.to_numeric(top, errors="coerce").isna().all())


def named_rows(frame: pd.DataFrame, *, may_join: bool) -> pd.DataFrame:
    """Indexed by those of its leading columns that identify the rows."""
    header = list(map(str, frame.columns[:MOST_LABELS]))
    known = called(header, f"{words.ANNOTATION}|{words.FEATURE_ID}|{words.PATIENT_ID}")
    count = next((at for at in range(1, len(header)) if not (known[at] or _is_text(frame.iloc[:, at]))), 1)
    labels = frame.iloc[:, :count].convert_dtypes().astype("string").fillna("").set_axis(header[:count], axis=1)
    names, used = row_names(labels, may_join=may_join)
    index = names if len(used) > 1 else pd.Index(frame.iloc[:, used[0]])
    rest = frame.iloc[:, 1:] if used == [0] else frame.iloc[:, np.setdiff1d(np.arange(frame.shape[1]), [0, *used])]
    return rest.set_axis(index)


def layer_of(what: str, data: Any, layer: str | None) -> tuple[Any, str | None]:
    """An AnnData's matrix, in memory, and the layer that it is: by default `.X`, or else the only layer."""
    layers = [name for name in data.layers if name is not None]
    if layer is None and data.X is None and len(layers) == 1:
        layer = layers[0]
    if layer not in layers and (layer is not None or data.X is None):
        lacks = "no matrix in .X" if layer is None else f"no layer {layer!r}"
        choice = f": set `layer` to one of {listing(layers, 20)} when it is read, or copy one to .X" if layers else ""
        raise InputError(f"{what} has {lacks}{choice}.")
    values = data.X if layer is None else data.layers[layer]
    if hasattr(values, "to_memory"):  # a sparse matrix that is backed by its file
        values = values.to_memory()
    return values if sparse.issparse(values) else np.asarray(values), layer


def annotated_table(what: str, data: Any, layer: str | None = None) -> Table:
    values, layer = layer_of(what, data, layer)
    return Table(values, _named(obs_ids(data)), data.var_names, source=f"layer {layer!r}" if layer else "")


def obs_table(data: AnnotatedData) -> pd.DataFrame:
    """The `.obs` of an AnnData, or of a MuData with that of its modalities.

    A modality's column keeps MuData's prefix, as in rna:depth, only where the modalities disagree on it.
    """
    table = data.obs.copy()
    columns: dict[str, dict[str, pd.Series]] = {}
    for name, modality in getattr(data, "mod", {}).items():
        for column, values in modality.obs[~modality.obs_names.duplicated()].items():
            columns.setdefault(column, {})[f"{name}:{column}"] = values.reindex(table.index)
    for column, copies in columns.items():
        first, *others = copies.values()
        side_by_side = pd.DataFrame({name: values.to_numpy(object) for name, values in copies.items()})
        if column not in table and side_by_side.nunique(axis=1).max() <= 1:
            for other in others:
                first = first.astype(object).where(first.notna(), other.astype(object)).infer_objects()
            table = table.drop(columns=list(copies), errors="ignore")
            table[column] = first.array
    return table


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
        return pd.DataFrame(frame).sparse.to_coo()  # without attrs, which would be copied for each column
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
