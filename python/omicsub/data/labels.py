"""Subtypes as users hold them: a fit, a table, a file, labels named by sample, or a column of `.obs`."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from omicsub.data.clinical import read_clinical
from omicsub.data.headers import NAME_COLUMNS, find_column
from omicsub.data.names import patient_keys
from omicsub.errors import InputError, listing


def assignments_of(subtypes: Any) -> pd.DataFrame:
    """A table with a `subtype` column, indexed by sample; by position, where the labels have no names."""
    if hasattr(subtypes, "get_params"):
        if not hasattr(subtypes, "assignments_"):
            raise InputError("This model holds no patients' subtypes: fit it, or pass the result of assign().")
        subtypes = subtypes.assignments_
    if isinstance(subtypes, str | os.PathLike):
        subtypes = read_clinical(subtypes)
    if isinstance(subtypes, Mapping | list | tuple | np.ndarray | pd.Categorical):
        subtypes = pd.Series(subtypes)
    if isinstance(subtypes, pd.Series):
        subtypes = subtypes.to_frame("subtype")
    if not isinstance(subtypes, pd.DataFrame):
        raise InputError(f"subtypes must be a fit, or labels named by sample, not {type(subtypes).__name__}.")
    if subtypes.index.name is None and (name := find_column(subtypes, NAME_COLUMNS)):
        subtypes = subtypes.set_index(name)
    column = find_column(subtypes, ("subtype",)) or (subtypes.columns[0] if subtypes.shape[1] == 1 else None)
    if column is None:
        raise InputError(f"subtypes needs a column called 'subtype', but has {listing(subtypes.columns)}.")
    table = subtypes.rename(columns={column: "subtype"})
    labels = table["subtype"]
    if labels.dtype.kind == "f" and (labels.dropna() % 1 == 0).all():
        table["subtype"] = labels.astype("Int64")
    return table


def subtypes_for(samples: pd.Index, subtypes: Any) -> pd.DataFrame:
    """The subtype and confidence of each sample's patient, missing where there is none."""
    found = assignments_of(subtypes).filter(["subtype", "confidence"])
    found = found.set_axis(patient_keys(found.index)).astype({"subtype": "category"})
    if not patient_keys(samples).isin(found.index).any():
        raise InputError("None of these samples has a subtype: their names don't match.")
    return found.reindex(patient_keys(samples)).set_axis(samples)


def add_subtypes(data: Any, subtypes: Any, *, name: str = "subtype", overwrite: bool = False) -> None:
    """Write subtypes into the `.obs` of an AnnData or MuData, in place.

    Parameters
    ----------
    data : AnnData or MuData
    subtypes : estimator, DataFrame or Series
    name : str
        The new column; the confidence, if there is one, goes into ``name + "_confidence"``.
    overwrite : bool
        Whether to replace columns of those names.
    """
    found = subtypes_for(data.obs_names, subtypes).rename(columns={"subtype": name, "confidence": f"{name}_confidence"})
    if not overwrite and len(taken := found.columns.intersection(data.obs.columns)):
        raise InputError(f".obs already has a column {taken[0]!r}: choose another `name`, or set `overwrite`.")
    for column in found:
        data.obs[column] = found[column].array
