"""What preprocessing does under each preset, and its record in words."""

from __future__ import annotations

from dataclasses import dataclass

import pandas as pd

from omicsub.preprocessing.scaler import Scaler

BATCHES_CENTRED = "batches centred"


@dataclass(frozen=True)
class Recipe:
    by_kind: bool = False  # correct depth, cap mutations, clip outliers and keep part of each feature's spread
    most_missing_per_feature: float = 1.0
    most_missing_per_patient: float = 1.0
    zero_fill: bool = False
    impute_first: bool = False  # missing cells count as the mean before the variance is taken
    least_variance: float = 0.0
    most_features: int | None = None


DEFAULT = Recipe(by_kind=True, most_missing_per_feature=0.5)
SMMSN_PAPER = Recipe(most_missing_per_feature=0.2, most_missing_per_patient=0.2)
WGME_PAPER = Recipe(zero_fill=True, least_variance=0.2)
BASELINE = Recipe(most_missing_per_feature=0.2, impute_first=True, most_features=2000)


def describe(scaler: Scaler, recipe: Recipe) -> str:
    scaled = scaler.kind != "as_is"
    steps = {
        "missing cells set to 0": recipe.zero_fill,
        "depth corrected": len(scaler.depth_reference) > 0,
        "log2(1 + x)": scaler.transform == "log",
        "mutated or not": scaler.transform == "any",
        f"{len(scaler.centres)} {BATCHES_CENTRED}": len(scaler.centres) > 1,
        f"variance of at least {recipe.least_variance}": recipe.least_variance > 0,
        f"at most the {recipe.most_features} most variable": recipe.most_features is not None,
        "z-scored": scaled,
        f"clipped at {scaler.clip:g}": scaler.clip > 0,
        "weighted by the root of the spread": scaled and recipe.by_kind,
    }
    return ", ".join(step for step, done in steps.items() if done) or "none"


def had_batches(preprocessing: pd.DataFrame) -> bool:
    """A stored fit tells it only by the words of `describe`."""
    return bool(preprocessing["steps"].str.contains(BATCHES_CENTRED).any())
