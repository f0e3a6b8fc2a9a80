"""Model files of format 1, in the layout of format 2. The settings and sentences here are those of releases 0.1."""

from __future__ import annotations

from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from omicsub.record.fields import METHOD_NAMES, FitRecord, OmicRecord, Step

State = dict[str, Any]
RECIPES: dict[str, State] = {
    "default": {"most_missing_per_feature": 0.5},
    "smmsn": {"most_missing_per_feature": 0.2, "most_missing_per_patient": 0.2},
    "wgme": {"zero_fill": True, "least_variance": 0.2},
    "snf": {"most_missing_per_feature": 0.2, "most_features": 2000},
    "nemo": {"most_missing_per_feature": 0.2, "most_features": 2000},
}
INTEGRATION = (
    "Features were given cross-omic weights, by how well the other omics predict them, and omics were weighted by "
    "their signal and agreement. Each omic was reduced to at most 32 principal components (eigenvalues to the power "
    "0.75). Graphs of up to 40 nearest neighbours were fused, and the fused graph was partitioned by spectral "
    "clustering (k-means on its diffusion map)."
)
NETWORKS = {
    "smmsn": (
        "{restarts} SMMSN networks (widths 48, 32, 16; 15 neighbours; Adam at 0.01; seed {random_state}) were then "
        "pretrained for 30 steps, trained towards that clustering for 50 and self-supervised for 10, and their "
        "probabilities averaged."
    ),
    "wgme": (
        "{restarts} Subtype-WGME networks (whole-genome encoder: {whole_encoder}; latent width 12; Adam at 0.01; seed "
        "{random_state}) were then trained for up to 100 steps with a loss of weight 3 towards that diffusion map; "
        "Gaussian mixtures, started from that clustering, gave the probabilities, which were averaged."
    ),
}
PAPER = (
    "Each omic was reduced to its principal components above the Marchenko-Pastur edge, on which {restarts} {name} "
    "networks of the paper's sizes were trained (seed {random_state})."
)


def from_version_1(state: State, written_by: str) -> State:
    method, params, model = state["method"], state["params"], state["model"]
    default = params.get("preset") == "default"
    table = state["tables"].pop("preprocessing_")
    widths = dict(zip(table["omic"], table["features"], strict=True))
    scalers = {scaler["omic"]: _scaler(scaler, widths[scaler["omic"]]) for scaler in state["scalers"]}
    recipe = RECIPES["default" if default else method]
    rows = pd.DataFrame(table).drop(columns="steps").to_dict("records")
    omics = [OmicRecord(**row, **recipe, **_steps_of(scalers.get(row["omic"]), default)) for row in rows]
    if "votes" in model:
        # The embedding was not stored. The roots of the probabilities are its coordinates, rotated.
        model["embeddings"] = [np.sqrt(votes) for votes in model["votes"]]
    if "projection" in model:
        model["calibration"] = None
    k = len(state["numbering"])
    record = FitRecord(method, params, written_by, None, k, omics, _steps(method, params, model, k))
    return state | {"record": asdict(record), "scalers": list(scalers.values()), "terms": [], "transfer": None}


def _scaler(old: State, width: int) -> State:
    transform = {"name": "capped" if old["transform"] == "any" else old["transform"], "depth_offset": 1.0}
    positions = all(name.isdecimal() and int(name) < width for name in old["features"])
    return {name: old[name] for name in ("omic", "kind", "features", "clip", "usual_deviation")} | {
        "named_features": not positions,
        "transform": transform | {name: old[name] for name in ("zero_fill", "depth_reference")},
        "detection": None,
        "centring": {"centres": old["centres"], "slopes": old["centres"][:0]},
        "sd": old["spread"],
        "clipped_mean": old["shift"],
        "scale": old["gain"],
    }


def _steps_of(scaler: State | None, default: bool) -> State:
    if scaler is None:
        return {}
    return {
        "depth_corrected": len(scaler["transform"]["depth_reference"]) > 0,
        "transform": scaler["transform"]["name"],
        "batches": len(scaler["centring"]["centres"]),
        "z_scored": scaler["kind"] != "as_is",
        "clip": scaler["clip"],
        "sqrt_sd_scaled": scaler["kind"] != "as_is" and default,
    }


def _steps(method: str, params: State, model: State, k: int) -> list[Step]:
    if method in ("snf", "nemo"):
        usual = "20" if method == "snf" else "a sixth of the patients as"
        text = "The omics were integrated by {name} ({neighbours} neighbours), followed by spectral clustering."
        steps = [Step.of(method, text, name=METHOD_NAMES[method], neighbours=params["n_neighbors"] or usual)]
    elif params["preset"] == "paper":
        steps = [Step.of(method, PAPER, **params, name=METHOD_NAMES[method], restarts=len(model["orders"]))]
    else:
        steps = [Step.of("integration", INTEGRATION)]
        steps.append(Step.of(method, NETWORKS[method], **params, restarts=len(model["orders"])))
    if params["n_clusters"] is None:
        steps.append(Step.of("choice_of_k", "The number of subtypes, {k}, was chosen by the eigengap score.", k=k))
    return steps
