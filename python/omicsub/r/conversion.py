"""Values on their way from and to R, as tagged lists of plain vectors. R/convert.R is the other half."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import pandas as pd

from omicsub.r.columns import TAG, column_from_r, column_to_r, features_from_r, frame_from_r, id_text, names_from_r
from omicsub.r.omics import matrix_from_r, table_from_r
from omicsub.r.patients import patient_table, settle_row_numbers
from omicsub.r.surv import with_surv_columns

NOTES = ("left_out", "overlap", "scale", "retained")  # the attrs that become attributes in R


def arguments_from_r(arguments: dict[str, Any]) -> dict[str, Any]:
    """NULL leaves an argument at its Python default."""
    given = settle_row_numbers({name: from_r(value) for name, value in arguments.items() if value is not None})
    # Two cohorts share `time` and `event`, so these can point at a Surv only if the user has named it.
    needed = "time" in (given if "new_clinical" in given else arguments)
    changes: dict[str, Any] = {}
    for name in ("clinical", "new_clinical"):
        if isinstance(table := arguments.get(name), dict) and table.get("survival"):
            found = with_surv_columns(given | {"clinical": given[name]}, table["survival"], needed)
            changes |= {option: found[option] for option in ("time", "event") if option in found}
            changes[name] = found["clinical"]
    return given | changes


def from_r(value: Any) -> Any:
    if isinstance(value, float) and value.is_integer():
        return int(value)  # in R, 3 is a double
    if not isinstance(value, dict):
        return [from_r(item) for item in value] if isinstance(value, list) else value
    match value.get(TAG):
        case "matrix":
            return matrix_from_r(value)
        case "table":
            return table_from_r(value)
        case "clinical" | "labels":
            return patient_table(value, value[TAG] == "labels")
        case "frame":
            return frame_from_r(value)
        case "vector":
            return pd.Series(column_from_r(value["column"]), names_from_r(value["index"]), name=value.get("name"))
        case "by_feature":
            return pd.Series(column_from_r(value["column"]), features_from_r(value["index"]))
        case "ids":
            return id_text(column_from_r(value["column"])).dropna().tolist()
    return {name: from_r(item) for name, item in value.items()}


def to_r(value: Any) -> Any:
    if isinstance(value, pd.DataFrame):
        return _frame_to_r(value)
    if isinstance(value, dict):
        return {str(name): to_r(item) for name, item in value.items()}
    return str(value) if isinstance(value, Path) else value


def _frame_to_r(table: pd.DataFrame) -> dict[str, Any]:
    frame = table.reset_index() if table.index.name else table
    notes = {name: to_r(note) for name, note in table.attrs.items() if name in NOTES}
    if "summary" in table.attrs:
        notes["summary"] = to_r(pd.DataFrame(table.attrs["summary"]))
    # Every id from R is text, so samples that are integers had no names. R counts them from 1.
    if "sample" in frame and len(frame) and frame["sample"].dtype.kind == "i":
        notes["unnamed_samples"] = int(frame["sample"].max()) + 1
        frame = frame.assign(sample=(frame["sample"] + 1).astype(str))
    columns = [column_to_r(column) for _, column in frame.items()]
    return {TAG: "frame", "names": list(map(str, frame.columns)), "columns": columns, "notes": notes}
