"""One vector on its way from or to R, as a `mode`, doubles and `levels`. R/convert_columns.R is the other half."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from omicsub.spelling import name_text

TAG = ".omicsub"
_MISSING_INTEGER64 = np.iinfo(np.int64).min
_LARGEST_EXACT_DOUBLE = 2**53
_SCIENTIFIC = re.compile(r"\d(\.\d+)?e\+\d\d")  # as.character(100000) is "1e+05"


def as_list(vector: Any) -> list[Any]:
    """reticulate hands over a vector of length one as a scalar."""
    return list(vector) if isinstance(vector, list | np.ndarray) else [vector]


def id_text(names: Iterable[object]) -> pd.Index:
    """Ids as text, with whole numbers in full."""

    def text(name: object) -> str | None:
        if isinstance(name, str) and "e+" in name and _SCIENTIFIC.fullmatch(name):
            name = float(name)
        if isinstance(name, str):
            return name
        return None if pd.isna(name) else name_text(name)

    return pd.Index([text(name) for name in names], dtype=object)


def names_from_r(vector: Any) -> pd.Index | None:
    return None if vector is None else pd.Index(as_list(vector), dtype=object)


def features_from_r(vector: Any) -> pd.Index | None:
    """Patients keep their names as typed, as they are matched by a key; features are matched by their text."""
    names = names_from_r(vector)
    return id_text(names) if names is not None and "e+" in "".join(as_list(vector)) else names


def integer64_values(bits: np.ndarray) -> np.ndarray:
    """bit64 keeps each integer in the bytes of a double."""
    whole = bits.view(np.int64)
    return np.where(whole == _MISSING_INTEGER64, np.nan, whole)


def column_from_r(column: dict[str, Any]) -> Any:
    mode, values = column["mode"], np.asarray(column["values"], np.float64).ravel()
    if mode == "integer64":
        numbers = integer64_values(values)
        if (np.abs(numbers) > _LARGEST_EXACT_DOUBLE).any():  # such as long ids, whose last digits a double would lose
            return pd.arrays.IntegerArray(values.view(np.int64).copy(), np.isnan(numbers))
        mode, values = "integer", numbers
    values = np.where(np.isnan(values), np.nan, values)  # R's NA is a signalling NaN
    if mode in ("duration", "date"):
        microseconds = np.where(np.isfinite(values), np.round(values * 1e6), np.nan)
        return microseconds.astype("timedelta64[us]" if mode == "duration" else "datetime64[us]")
    if column["levels"] is None:
        return values if np.isnan(values).any() else values.astype({"logical": bool, "integer": int}.get(mode, float))
    codes = np.nan_to_num(values).astype(int) - 1
    categories = pd.Categorical.from_codes(codes, as_list(column["levels"]), ordered=mode == "ordered")
    return np.asarray(categories, object) if mode == "character" else categories


def frame_from_r(frame: dict[str, Any]) -> pd.DataFrame:
    """The columns alone, repeated names included: what the row names mean depends on the kind of table."""
    columns = dict(enumerate(map(column_from_r, frame["columns"])))
    return pd.DataFrame(columns, pd.RangeIndex(frame["rows"])).set_axis(as_list(frame["names"]), axis=1)


def column_to_r(column: pd.Series) -> dict[str, Any]:
    kind = column.dtype.kind
    if kind in "mM":
        elapsed = column if kind == "m" else column - pd.Timestamp(0, tz=column.dt.tz)
        return {"mode": "duration" if kind == "m" else "date", "values": elapsed.dt.total_seconds().to_numpy()}
    if kind in "biuf":
        values = column.to_numpy(np.float64, na_value=np.nan)
        fits_integer = kind in "iu" and not (np.abs(values) > np.iinfo(np.int32).max).any()
        return {"mode": "logical" if kind == "b" else "integer" if fits_integer else "double", "values": values}
    codes, levels = pd.factorize(column)
    return {"mode": "character", "values": np.where(codes < 0, np.nan, codes + 1.0), "levels": list(map(str, levels))}
