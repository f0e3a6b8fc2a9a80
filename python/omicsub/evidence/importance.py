"""How much of the subtypes each omic, and each genomic region, accounts for."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import pandas as pd

from omicsub.data.regions import regions_of
from omicsub.errors import InputError, require_choice, require_whole
from omicsub.evidence.forest import importances
from omicsub.evidence.measurements import measure, side_by_side
from omicsub.evidence.subjects import Subjects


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
    matrix, names = side_by_side(measure(subjects, omics, kinds), subjects.labels.index)
    if by == "region":
        names["region"] = regions_of(pd.Index(names["feature"]), regions)
        if names["region"].isna().all():
            raise InputError("No feature has a known region: name them as PCAWG's elements are, or give `regions`.")
        names["region"] = names["region"].fillna("unknown")
    names["importance"] = importances(matrix, subjects.codes, classifier, require_whole("The seed", seed, 0))
    groups = names.groupby(["omic", "region"] if by == "region" else "omic", as_index=False)
    table = groups.agg(features=("feature", "size"), importance=("importance", "sum"))
    if by == "region":
        table["share"] = table["importance"] / table.groupby("omic")["importance"].transform("sum")
    return subjects.report(table.sort_values("importance", ascending=False, kind="stable", ignore_index=True))
