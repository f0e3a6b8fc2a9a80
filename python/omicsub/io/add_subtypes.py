"""Joining subtypes back to the user's samples."""

from __future__ import annotations

from typing import Any

import pandas as pd

from omicsub.cohort.sample_ids import patient_keys
from omicsub.errors import InputError
from omicsub.io.inputs import as_assignments


def subtypes_for(samples: pd.Index, subtypes: Any) -> pd.DataFrame:
    """The subtype and confidence of each sample's patient, missing where there is none."""
    found = as_assignments(subtypes).filter(["subtype", "confidence"])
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
