"""How much of the subtypes each omic, and each genomic region, accounts for."""

from __future__ import annotations

import numpy as np
import pandas as pd

from omicsub.aliases import Classifier, Kinds, Omics, PerPatient, Regions, Subtypes
from omicsub.docstrings import documented
from omicsub.errors import InputError, require_choice, require_seed
from omicsub.evidence.features.forest import feature_names, importances
from omicsub.evidence.features.measurements import Measured, measure_subtypes
from omicsub.evidence.subjects import Subjects
from omicsub.preprocessing.regions import as_regions, regions_of
from omicsub.progress import reporting


@documented()
@reporting()
def omics_importance(
    subtypes: Subtypes,
    omics: Omics,
    *,
    by: str = "omic",
    regions: Regions | None = None,
    classifier: Classifier | None = None,
    kinds: Kinds | None = None,
    batch: PerPatient | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """Add up the importances of a forest that tells the subtypes apart.

    Parameters
    ----------
    {subtypes}
    {omics}
    by : {"omic", "region"}
        What to add the importances up by.
    {regions}
    {classifier}
    {kinds_and_batch_of_fit}
    {seed}

    Returns
    -------
    DataFrame
        `omic`, its number of `features`, and its `importance`, which sums to 1. By region, also the `region` and
        its `share` of the omic's importance.

    Examples
    --------
    >>> import omicsub
    >>> omics, clinical = omicsub.simulate_cohort(60, (50, 20), effect=(3, 0))
    >>> omicsub.omics_importance(clinical["subtype"], omics)["omic"].tolist()
    ['omic1', 'omic2']
    """
    require_choice("by", by, ("omic", "region"))
    if regions is not None and by != "region":
        raise InputError('`regions` has no effect unless `by` is "region".')
    seed, (subjects, measured) = require_seed(seed), measure_subtypes(subtypes, omics, kinds, batch)
    # The regions come first, as a mistake there is quick to find and the forest is slow.
    known = known_regions(measured, as_regions(regions)) if by == "region" else None
    return subjects.report(add_up(feature_importances(subjects, measured, classifier, seed), known))


def feature_importances(
    subjects: Subjects, measured: list[Measured], classifier: Classifier | None, seed: int
) -> pd.DataFrame:
    return feature_names(measured).assign(importance=importances(measured, subjects.labels, classifier, seed))


def known_regions(measured: list[Measured], regions: dict[str, str] | None) -> pd.Series:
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
