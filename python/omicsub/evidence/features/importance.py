"""How much of the subtypes each omic, and each genomic region, accounts for."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from omicsub.errors import InputError, require_choice, require_whole
from omicsub.evidence.features.forest import importances
from omicsub.evidence.features.measurements import Measured, measure, side_by_side
from omicsub.evidence.subjects import Subjects
from omicsub.preprocessing.regions import regions_of


def omics_importance(
    subtypes: Any,
    omics: Any,
    *,
    by: str = "omic",
    regions: Mapping[str, str] | pd.Series | None = None,
    classifier: Any = None,
    kinds: Mapping[str, str] | str | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """Add up the importances of a forest that tells the subtypes apart.

    Parameters
    ----------
    subtypes, omics, classifier, kinds, seed
        As for `find_biomarkers`.
    by : {"omic", "region"}
    regions : dict or Series, optional
        Each feature's region, by name. By default it is read from PCAWG's element names.

    Returns
    -------
    DataFrame
        `omic`, its number of `features`, and its `importance`, which sums to 1. By region, also the `region` and
        its `share` of the omic's importance.
    """
    require_choice("by", by, ("omic", "region"))
    subjects = Subjects.of(subtypes)
    seed, measured = require_whole("The seed", seed, 0), measure(subjects, omics, kinds)
    # The regions come first, as a mistake there is quick to find and the forest is slow.
    known = known_regions(measured, regions) if by == "region" else None
    return subjects.report(add_up(feature_importances(subjects, measured, classifier, seed), known))


def feature_importances(subjects: Subjects, measured: list[Measured], classifier: Any, seed: int) -> pd.DataFrame:
    matrix, names = side_by_side(measured, subjects.labels.index)
    return names.assign(importance=importances(matrix, subjects.codes, classifier, seed))


def known_regions(measured: list[Measured], regions: Mapping[str, str] | pd.Series | None) -> pd.Series:
    found = pd.Series(np.concatenate([regions_of(omic.features, regions) for omic in measured]))
    if found.isna().all():
        raise InputError("No feature has a known region: name them as PCAWG's elements are, or give `regions`.")
    return found.fillna("unknown")


def add_up(features: pd.DataFrame, regions: pd.Series | None = None) -> pd.DataFrame:
    """By omic and, where each feature's region is given, by region within it."""
    groups = features.assign(region=regions).groupby("omic" if regions is None else ["omic", "region"], as_index=False)
    table = groups.agg(features=("feature", "size"), importance=("importance", "sum"))
    if regions is not None:
        table["share"] = table["importance"] / table.groupby("omic")["importance"].transform("sum")
    return table.sort_values("importance", ascending=False, kind="stable", ignore_index=True)
