"""Subtypes with what their fit tells about itself, as plain tables that R can keep and the report can show."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from omicsub.aliases import Subtypes
from omicsub.cohort.sample_ids import patient_keys
from omicsub.io.inputs import as_assignments
from omicsub.palette import Colours, subtype_colours
from omicsub.record.fields import FitRecord, OmicRecord

TABLES = ("preprocessing", "k_evidence", "history", "dropped", "flagged")
PREPROCESSING_COLUMNS = ["omic", "kind", "patients", "features", "features_used", "steps"]


def preprocessing_table(omics: list[OmicRecord]) -> pd.DataFrame:
    return pd.DataFrame({name: [getattr(omic, name) for omic in omics] for name in PREPROCESSING_COLUMNS})


@dataclass
class Fit:
    """Another tool's labels have only `assignments_`."""

    assignments_: pd.DataFrame
    record: FitRecord | None = None
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    batch: pd.Series | None = None  # by sample
    adjust: pd.DataFrame | None = None  # the covariates, by sample
    call: str | None = None

    @classmethod
    def of(cls, subtypes: Subtypes) -> Fit:
        if isinstance(subtypes, Fit):
            return subtypes
        assignments = as_assignments(subtypes)
        return cls.of_model(subtypes) if isinstance(getattr(subtypes, "record_", None), FitRecord) else cls(assignments)

    @classmethod
    def of_model(cls, model: Any) -> Fit:
        """A loaded model has no patients."""
        record = model.record_
        tables = {name: getattr(model, f"{name}_") for name in TABLES if hasattr(model, f"{name}_")}
        if hasattr(model, "omic_weights_"):
            tables["omic_weights"] = model.omic_weights_.reset_index()
        assignments = getattr(model, "assignments_", pd.DataFrame({"subtype": []}, pd.Index([], name="sample")))
        if len(assignments):
            tables["embedding"] = pd.DataFrame(model.embedding_, assignments.index).add_prefix("z").reset_index()
        settings = ", ".join(f"{name}={value!r}" for name, value in record.params.items() if name != "verbose")
        extras = ", batch=batch" * record.had_batches + f", adjust=clinical[{record.adjusted_for}]" * bool(
            record.adjusted_for
        )
        call = f"{type(model).__name__}({settings}).fit(omics{extras})"
        return cls(assignments, record, tables, getattr(model, "batch_", None), getattr(model, "adjust_", None), call)

    @property
    def colours(self) -> Colours:
        return (self.record and self.record.subtype_colours) or subtype_colours(self.assignments_["subtype"])

    def ordered(self, most: int | None = None) -> pd.DataFrame:
        """The assignments by patient key: subtype by subtype, the surest first, thinned evenly to `most`."""
        table = self.assignments_.dropna(subset="subtype")
        table = table.assign(sample=table.index, doubt=-table.get("confidence", 0)).set_axis(patient_keys(table.index))
        table = table[~table.index.duplicated()].sort_values(["subtype", "doubt"], kind="stable").drop(columns="doubt")
        return table.iloc[np.unique(np.linspace(0, len(table) - 1, most).round().astype(int))] if most else table

    def overview(self) -> pd.DataFrame:
        """One row about the whole fit."""
        evidence = self.tables.get("k_evidence", pd.DataFrame({"chosen": []}, dtype=bool))
        chosen = evidence[evidence["chosen"]].filter(["stability", "silhouette", "structure_p_value", "has_structure"])
        method = self.record.method if self.record else None
        row = {"method": method, "n": len(self.assignments_), "k": self.assignments_["subtype"].nunique()}
        if "confidence" in self.assignments_:
            row["mean_confidence"] = self.assignments_["confidence"].mean()
        return pd.DataFrame([row | next(iter(chosen.to_dict("records")), {})])

    def sizes(self) -> pd.DataFrame:
        """One row per subtype."""
        groups = self.assignments_.groupby("subtype", observed=True)
        table = groups.size().to_frame("n").assign(share=lambda sizes: sizes["n"] / sizes["n"].sum())
        if "confidence" in self.assignments_:
            table["mean_confidence"] = groups["confidence"].mean()
        return table.reset_index()
