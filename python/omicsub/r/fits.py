"""A fit as the plain data that R keeps, and back. R/fit_object.R is the other half."""

from __future__ import annotations

import json
from dataclasses import asdict, replace
from typing import Any

import pandas as pd

from omicsub.io.inputs import as_assignments
from omicsub.models.naming import name_subtypes
from omicsub.models.panel import SubtypePanel
from omicsub.r.columns import as_list
from omicsub.record.assignments import renamed
from omicsub.record.fields import FitRecord, Step
from omicsub.record.fit import Fit


def record_to_r(model: Any) -> str:
    """As JSON, since R can't tell a list of one from a single value."""
    return json.dumps(asdict(model.record_), default=lambda number: number.item())


def model_to_r(model: Any, content: bytes | None = None) -> dict[str, Any]:
    """`model` has the file's bytes, which carry their checksum; `live` is a pointer, which R never stores in a fit."""
    parts = {
        "method": model.record_.method,
        "k": model.n_clusters_,
        "record": record_to_r(model),
        "colours": model.record_.subtype_colours,
        "model": bytearray(content or model.to_bytes()),
        "live": model,
    }
    if isinstance(model, SubtypePanel):
        parts["tables"] = {"features": model.features_, "agreement": model.agreement_}
    return parts


def fit_to_r(model: Any, content: bytes | None = None) -> dict[str, Any]:
    if isinstance(model, SubtypePanel):
        return model_to_r(model, content)
    fit = Fit.of_model(model)
    batch = None if fit.batch is None else fit.batch.to_frame("batch")
    patients = {"assignments": fit.assignments_, "tables": fit.tables, "batch": batch, "adjust": fit.adjust}
    return model_to_r(model, content) | patients


def named_to_r(
    model: Any,
    names: dict[int | str, str],
    colours: dict[str, str] | None = None,
    assignments: pd.DataFrame | None = None,
) -> dict[str, Any]:
    """R's rows may be a subset of the model's, or all that is left of them, so they are renamed beside it."""
    named = name_subtypes(model, names, colours)
    new = dict(zip(model.record_.labels, named.record_.labels, strict=True))
    rows = None if assignments is None else renamed(assignments, new, named.record_.subtype_colours)
    return model_to_r(named) | {"names": new, "assignments": rows}


def with_edits(record: str, patients: int, groups: int) -> str:
    """The record of a fit whose column of subtypes the user has written to."""
    step = Step.of(
        "edited_labels",
        "After the fit, the labels were edited by hand: {patients:,} changed, which left {groups} groups. The rest of "
        "this description is of the subtypes before that.",
        patients=patients,
        groups=groups,
    )
    fields = json.loads(record)
    return json.dumps(fields | {"steps": [*fields["steps"], asdict(step)]})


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
    labels = as_assignments(assignments)
    if fields and fields.subtype_colours and not labels["subtype"].dropna().isin(list(fields.subtype_colours)).all():
        fields = replace(fields, subtype_colours=None)  # the user has written other labels over the fit's
    return Fit(labels, fields, tables, None if batch is None else batch["batch"], adjust, call)
