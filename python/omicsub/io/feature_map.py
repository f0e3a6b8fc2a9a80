"""The user's own table of feature names, such as probes to genes."""

from __future__ import annotations

import os
from collections.abc import Mapping

import pandas as pd

from omicsub.aliases import FeatureMap
from omicsub.cohort.containers import Table
from omicsub.errors import InputError, listing
from omicsub.io.text.layout import find_layout
from omicsub.io.text.source import existing_file, naming, open_lines
from omicsub.spelling import MISSING, name_text


def _text(name: object) -> str:
    return name_text(name).strip()


def _read(path: str | os.PathLike) -> pd.DataFrame:
    """There may be no header, so the first line is a row too."""
    with naming(file := existing_file(path)), open_lines(file, None) as lines:
        layout = find_layout(lines)
        return pd.DataFrame([layout.header, *layout.rows()], columns=layout.header)


def _pairs(feature_map: FeatureMap) -> list[tuple[object, object]]:
    if isinstance(feature_map, Mapping | pd.Series):
        return list(feature_map.items())
    table = _read(feature_map) if isinstance(feature_map, str | os.PathLike) else feature_map
    if not isinstance(table, pd.DataFrame):
        raise InputError(f"`feature_map` must be a dict, a table or a file, not {type(feature_map).__name__}.")
    table = table.reset_index() if table.shape[1] == 1 else table
    if table.shape[1] != 2:
        raise InputError(
            f"`feature_map` needs two columns, the new data's features and the model's, but has {listing(table)}."
        )
    return list(table.itertuples(index=False, name=None))


def as_feature_map(feature_map: FeatureMap | None, tables: Mapping[str, Table]) -> dict[str, str]:
    """From the names in `tables`, whichever column has them. A name with several targets measures none of them."""
    if feature_map is None:
        return {}
    pairs = pd.DataFrame(_pairs(feature_map), columns=[0, 1], dtype=object).dropna().map(_text).drop_duplicates()
    names = [_text(name) for table in tables.values() if table.features is not None for name in table.features]
    hits = pairs.isin(set(names)).sum()
    if not hits.any():
        raise InputError(f"`feature_map` has {listing(pairs[0], 3)}, and none of the features ({listing(names, 3)}).")
    source = int(hits.argmax())
    pairs = pairs[~pairs[1 - source].str.lower().isin(MISSING)].drop_duplicates(source, keep=False)
    return dict(zip(pairs[source], pairs[1 - source], strict=True))
