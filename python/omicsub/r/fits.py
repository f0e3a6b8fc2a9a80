"""A fit as the plain data that R keeps, and back. R/fit_object.R is the other half."""

from __future__ import annotations

import json
from dataclasses import asdict
from typing import Any

import pandas as pd

from omicsub.io.inputs import as_assignments
from omicsub.r.columns import as_list
from omicsub.record.fields import FitRecord
from omicsub.record.fit import Fit


def record_to_r(model: Any) -> str:
    """As JSON, since R can't tell a list of one from a single value."""
    return json.dumps(asdict(model.record_), default=lambda number: number.item())


def fit_to_r(model: Any, content: bytes) -> dict[str, Any]:
    """`model` has the file's bytes, which carry their checksum; `live` is a pointer, which R never stores in a fit."""
    fit = Fit.of_model(model)
    return {
        "assignments": fit.assignments_,
        "method": model.record_.method,
        "k": model.n_clusters_,
        "record": record_to_r(model),
        "tables": fit.tables,
        "batch": None if fit.batch is None else fit.batch.to_frame("batch"),
        "adjust": fit.adjust,
        "model": bytearray(content),
        "live": model,
    }


def fit_from_r(
    assignments: Any, record: str | None = None, tables: Any = None, positions: Any = None, call: str | None = None
) -> Fit:
    """`positions` are what R shows as the samples of omics that had no names for them."""
    tables = dict(tables or {})
    if positions is not None:
        numbers = pd.Index(as_list(positions))
        for name, table in tables.items():
            if "sample" in table:
                tables[name] = table.assign(sample=numbers.get_indexer(table["sample"].astype(str)))
    batch, adjust = (tables.pop(name).set_index("sample") if name in tables else None for name in ("batch", "adjust"))
    fields = None if record is None else FitRecord.from_dict(json.loads(record))
    return Fit(as_assignments(assignments), fields, tables, None if batch is None else batch["batch"], adjust, call)
