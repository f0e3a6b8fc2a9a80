"""The table of patients' subtypes that every model returns."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
import pandas as pd

from omicsub.palette import Colours
from omicsub.record.fields import FitRecord


def assignment_table(probabilities: np.ndarray, numbering: np.ndarray, samples: pd.Index) -> pd.DataFrame:
    """`numbering` lists the columns of `probabilities` that become subtypes 1 to k."""
    subtypes = np.argsort(numbering)[probabilities.argmax(axis=1)] + 1
    shares = probabilities.astype(np.float64)[:, numbering] / probabilities.sum(axis=1, keepdims=True, dtype=np.float64)
    columns = {f"prob_{subtype}": column for subtype, column in enumerate(shares.T, 1)}
    return pd.DataFrame({"subtype": subtypes, "confidence": shares.max(axis=1), **columns}, samples.rename("sample"))


def renamed(assignments: pd.DataFrame, names: Mapping[str, str], colours: Colours) -> pd.DataFrame:
    """`names` has every present subtype's new name, and `colours` the new order. Equal names merge."""
    subtypes = pd.Categorical(assignments["subtype"].astype(str).map(names), list(colours))
    merged = {
        f"prob_{name}": assignments[[f"prob_{old}" for old in names if names[old] == name]].sum(axis=1)
        for name in colours
    }
    confidence = np.column_stack(list(merged.values()))[np.arange(len(assignments)), subtypes.codes]
    table = pd.DataFrame({"subtype": subtypes, "confidence": confidence, **merged}, assignments.index)
    table.attrs["colours"] = dict(colours)
    return table


def with_names(assignments: pd.DataFrame, record: FitRecord) -> pd.DataFrame:
    """Subtypes 1 to k under the record's names, if it has any."""
    if record.subtype_names is None or record.subtype_colours is None:
        return assignments
    names = {str(number): name for number, name in enumerate(record.subtype_names, 1)}
    return renamed(assignments, names, record.subtype_colours)
