"""Subtypes as users hold them: a fit, a table, a file, labels named by sample, or a column of `.obs`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from omicsub.aliases import Subtypes
from omicsub.clinical.columns import NAME_COLUMNS, find_column
from omicsub.clinical.id_columns import indexed_by_id
from omicsub.clinical.variables import merge_spellings
from omicsub.errors import InputError, listing


def assignments_of(given: Subtypes) -> pd.DataFrame:
    """A table with a `subtype` column, indexed by sample; by position, where the labels have no names."""
    subtypes: Any = getattr(given, "assignments_", given)
    if hasattr(subtypes, "get_params"):
        raise InputError("This model holds no patients' subtypes: fit it, or pass the result of assign().")
    if isinstance(subtypes, Mapping | list | tuple | np.ndarray | pd.Categorical):
        subtypes = pd.Series(subtypes)
    if isinstance(subtypes, pd.Series):
        subtypes = subtypes.to_frame("subtype")
    if not isinstance(subtypes, pd.DataFrame):
        raise InputError(f"subtypes must be a fit, or labels named by sample, not {type(subtypes).__name__}.")
    if subtypes.index.name is None and subtypes.index.dtype.kind == "O" and find_column(subtypes, NAME_COLUMNS):
        subtypes = subtypes.reset_index(drop=True)
    subtypes = indexed_by_id(subtypes) if subtypes.shape[1] > 1 else subtypes
    column = find_column(subtypes, ("subtype",)) or (subtypes.columns[0] if subtypes.shape[1] == 1 else None)
    if column is None:
        raise InputError(f"subtypes needs a column called 'subtype', but has {listing(subtypes.columns)}.")
    table = subtypes.rename(columns={column: "subtype"})
    labels = table["subtype"]
    if labels.dtype.kind == "f" and (labels.dropna() % 1 == 0).all():
        table["subtype"] = labels.astype("Int64")
    elif labels.dtype.kind == "O":
        table["subtype"] = merge_spellings(labels.where((labels.astype(str).str.strip() != "").to_numpy())).array
    return table
