"""A cohort's preprocessing, from matched omics to standardised ones."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import pandas as pd

from omicsub.cohort.alignment import Cohort
from omicsub.errors import InputError, listing, warn
from omicsub.preprocessing.filters import screen
from omicsub.preprocessing.kinds import declared_kinds, kind_of
from omicsub.preprocessing.recipes import Recipe, describe
from omicsub.preprocessing.scaler import Scaler
from omicsub.preprocessing.scaler_fitting import fit_scaler
from omicsub.progress import track

SMALLEST_BATCH = 3


def preprocess(
    cohort: Cohort, recipe: Recipe, kinds: Mapping[str, str] | str | None = None, batch: Any = None
) -> tuple[list[Scaler], pd.DataFrame]:
    """Standardise the cohort's omics in place. Return their scalers and a table of what was done."""
    declared = declared_kinds(kinds, [omic.name for omic in cohort.omics])
    batches = _batches(cohort, batch)
    widths = {omic.name: len(omic.features) for omic in cohort.omics}
    screen(cohort, recipe, declared)
    scalers, rows = [], []
    for omic in track(cohort.omics, "Preprocessing omics"):
        kind = kind_of(omic.name, omic.values, declared)
        scaler = fit_scaler(omic, kind, recipe, batches[omic.patients].to_numpy(), cohort.dropped)
        scalers += [scaler] if scaler else []
        steps = describe(scaler, recipe) if scaler else "left out: no feature passed the filters"
        rows.append((omic.name, kind, len(omic.patients), widths[omic.name], len(omic.features), steps))
    if emptied := [omic.name for omic in cohort.omics if omic.features.empty]:
        problem = f"No feature of {listing(emptied)} passes this preset's filters on variance and missing values"
        if not scalers:
            raise InputError(f"{problem}.")
        warn(f"{problem}, so it was left out.")
        cohort.omics = [omic for omic in cohort.omics if not omic.features.empty]
        cohort.drop_patients_without_data("none of their omics passed the filters")
    return scalers, pd.DataFrame(rows, columns=["omic", "kind", "patients", "features", "features_used", "steps"])


def _batches(cohort: Cohort, batch: Any) -> pd.Series:
    if batch is None:
        return pd.Series("", cohort.patients)
    batches = cohort.per_patient("batch", batch).astype(str)
    sizes = batches.value_counts()
    if len(small := sizes.index[sizes < SMALLEST_BATCH]):
        raise InputError(
            f"Batch {listing(small)} has fewer than {SMALLEST_BATCH} patients, too few to tell its shift from "
            "their biology: merge it with a similar batch."
        )
    return batches
