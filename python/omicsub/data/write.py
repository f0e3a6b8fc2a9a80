"""Handing results back: as CSV files, or in the object that the omics came from."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import pandas as pd

from omicsub.data.labels import assignments_of
from omicsub.data.names import escape, patient_keys
from omicsub.errors import InputError


def write_csv(table: pd.DataFrame, path: Path) -> None:
    """Text that a spreadsheet would run as a formula gets an apostrophe, which our readers take off again."""
    table = table.reset_index() if table.index.name else table.copy()
    for name in table.columns[[dtype.kind not in "biuf" for dtype in table.dtypes]]:
        table[name] = table[name].astype(object).map(escape)
    table.rename(columns=escape).to_csv(path, index=False, lineterminator="\n")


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
