"""What preprocessing does under each preset."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Recipe:
    by_kind: bool = False  # correct depth, cap mutations, clip outliers and scale by sqrt(SD)
    most_missing_per_feature: float = 1.0
    most_missing_per_patient: float = 1.0
    zero_fill: bool = False
    impute_first: bool = False  # missing cells count as the mean before the variance is taken
    least_variance: float = 0.0
    fewest_features: int = 0  # the most variable, kept whatever their variance
    most_features: int | None = None


DEFAULT = Recipe(by_kind=True, most_missing_per_feature=0.5)
SMMSN_PAPER = Recipe(most_missing_per_feature=0.2, most_missing_per_patient=0.2)
WGME_PAPER = Recipe(zero_fill=True, least_variance=0.2, fewest_features=100)
BASELINE = Recipe(most_missing_per_feature=0.2, impute_first=True, most_features=2000)
