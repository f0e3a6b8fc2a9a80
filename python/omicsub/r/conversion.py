"""Values on their way from and to R, as tagged lists of plain vectors. R/convert.R is the other half."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from omicsub.cohort.containers import Table, as_table

TAG = ".omicsub"


def _list(vector: Any) -> list[Any]:
    """reticulate hands over a vector of length one as a scalar."""
    return list(vector) if isinstance(vector, list | np.ndarray) else [vector]


def _names(vector: Any) -> pd.Index | None:
    return None if vector is None else pd.Index(_list(vector), dtype=object)


def _column(column: dict[str, Any]) -> Any:
    values = np.asarray(column["values"], np.float64).ravel()
    values = np.where(np.isnan(values), np.nan, values)  # R's NA is a signalling NaN
    if column["levels"] is None:
        exact = {"logical": bool, "integer": int}.get(column["mode"], float)
        return values if np.isnan(values).any() else values.astype(exact)
    categories = pd.Categorical.from_codes(np.nan_to_num(values).astype(int) - 1, _list(column["levels"]))
    return categories if column["mode"] == "factor" else np.asarray(categories, object)


def _through_sample_map(table: Table, omic: dict[str, Any]) -> Table:
    """A MultiAssayExperiment's map gives each sample's patient, but only its barcode tells normal tissue."""
    if omic.get("patients") is None:
        return table
    return replace(table, samples=_names(omic["patients"]), aliquots=table.samples)


def from_r(value: Any) -> Any:
    if isinstance(value, float) and value.is_integer():
        return int(value)  # in R, 3 is a double
    if not isinstance(value, dict):
        return [from_r(item) for item in value] if isinstance(value, list) else value
    match value.get(TAG):
        case "matrix":
            return _through_sample_map(
                Table(value["values"].T, _names(value["samples"]), _names(value["features"])), value
            )
        case "table":
            upright = as_table(value["name"], from_r(value["frame"]))
            return _through_sample_map(Table(upright.values.T, upright.features, upright.samples), value)
        case "frame":
            columns = dict(zip(_list(value["names"]), map(_column, value["columns"]), strict=True))
            return pd.DataFrame(columns, _names(value["index"]))
        case "vector":
            return pd.Series(_column(value["column"]), _names(value["index"]))
    return {name: from_r(item) for name, item in value.items()}


def _column_to_r(column: pd.Series) -> dict[str, Any]:
    kind = column.dtype.kind
    if kind in "biuf":
        mode = "logical" if kind == "b" else "double" if kind == "f" else "integer"
        return {"mode": mode, "values": column.to_numpy(np.float64, na_value=np.nan)}
    codes, levels = pd.factorize(column)
    return {"mode": "character", "values": np.where(codes < 0, np.nan, codes + 1.0), "levels": list(map(str, levels))}


def to_r(value: Any) -> Any:
    if isinstance(value, pd.DataFrame):
        frame = value.reset_index() if value.index.name else value
        columns = [_column_to_r(column) for _, column in frame.items()]
        notes = {name: to_r(note) for name, note in value.attrs.items() if name in ("left_out", "overlap")}
        return {TAG: "frame", "names": list(map(str, frame.columns)), "columns": columns, "notes": notes}
    if isinstance(value, dict):
        return {str(name): to_r(item) for name, item in value.items()}
    return str(value) if isinstance(value, Path) else value


def omic_to_r(omic: Any) -> dict[str, Any]:
    """Features by samples."""
    frame = omic if isinstance(omic, pd.DataFrame) else omic.to_df()
    names = {"features": list(map(str, frame.columns)), "samples": list(map(str, frame.index))}
    # reticulate widens single precision as it copies, which saves a copy here.
    values = frame.to_numpy(np.float32 if (frame.dtypes == np.float32).all() else np.float64)
    return {TAG: "matrix", "values": values.T, **names}
