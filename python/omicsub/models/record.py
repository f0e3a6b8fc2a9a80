"""What a fit tells about itself, as plain tables that R can keep and the report can show."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from omicsub.io.inputs import as_assignments
from omicsub.preprocessing.recipes import had_batches

TABLES = ("preprocessing", "k_evidence", "history", "dropped")


@dataclass
class Record:
    assignments: pd.DataFrame
    method: str | None = None
    params: dict[str, Any] = field(default_factory=dict)
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    call: str | None = None

    @classmethod
    def of(cls, subtypes: Any) -> Record:
        """Another tool's labels give a record with nothing else in it."""
        if isinstance(subtypes, Record):
            return subtypes
        assignments = as_assignments(subtypes)
        return cls.of_model(subtypes) if hasattr(subtypes, "omic_weights_") else cls(assignments)

    @classmethod
    def of_model(cls, model: Any) -> Record:
        """A loaded model has no patients."""
        tables = {name: getattr(model, f"{name}_") for name in TABLES if hasattr(model, f"{name}_")}
        tables["omic_weights"] = model.omic_weights_.reset_index()
        assignments = getattr(model, "assignments_", pd.DataFrame({"subtype": []}, pd.Index([], name="sample")))
        if len(assignments):
            tables["embedding"] = pd.DataFrame(model.embedding_, assignments.index).add_prefix("z").reset_index()
        params = model.get_params()
        arguments = ", ".join(f"{name}={value!r}" for name, value in params.items() if name != "verbose")
        batch = ", batch=batch" if had_batches(model.preprocessing_) else ""
        return cls(assignments, model.method, params, tables, f"{type(model).__name__}({arguments}).fit(omics{batch})")

    def overview(self) -> pd.DataFrame:
        """One row about the whole fit."""
        evidence = self.tables.get("k_evidence", pd.DataFrame({"chosen": []}, dtype=bool))
        chosen = evidence[evidence["chosen"]].filter(["stability", "silhouette", "structure_p_value", "has_structure"])
        row = {"method": self.method, "n": len(self.assignments), "k": self.assignments["subtype"].nunique()}
        if "confidence" in self.assignments:
            row["mean_confidence"] = self.assignments["confidence"].mean()
        return pd.DataFrame([row | next(iter(chosen.to_dict("records")), {})])

    def sizes(self) -> pd.DataFrame:
        """One row per subtype."""
        groups = self.assignments.groupby("subtype", observed=True)
        table = groups.size().to_frame("n").assign(share=lambda sizes: sizes["n"] / sizes["n"].sum())
        if "confidence" in self.assignments:
            table["mean_confidence"] = groups["confidence"].mean()
        return table.reset_index()
