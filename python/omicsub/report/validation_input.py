"""The report's `validation`: a finished table, or a second cohort."""

from __future__ import annotations

import os
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from omicsub.aliases import Clinical, Omics, Subtypes, Validation
from omicsub.clinical.endpoints import UNSPECIFIED, endpoint_of
from omicsub.clinical.survival import Survival, find_survival
from omicsub.errors import InputError, listing
from omicsub.io.inputs import as_clinical
from omicsub.io.text.source import existing_file
from omicsub.models.base import SubtypeEstimator
from omicsub.report.clinical_results import ClinicalInputs
from omicsub.spelling import unescape
from omicsub.validation.second_cohort import validation_table

# What the section and its figure read. No omic has the first few.
TELLING = ["reproduced", "n_new", "prevalence_new", "centroid_correlation", "in_group_proportion", "relative_spread"]
NEEDED = [*TELLING, "subtype", "n", "prevalence", "null_correlation", "null_in_group", "separation", "null_separation"]
NEEDED += ["p_one_gaussian", "reason", "distinct", "features", "permutations", "rescaled"]
HAZARD_RATIO = ["hazard_ratio", "lower", "upper"]


@dataclass(frozen=True)
class SecondCohort:
    omics: Omics
    clinical: Clinical | None = None
    model: SubtypeEstimator | None = None  # for subtypes that are not the model itself, as R's are not


def as_validation(
    validation: Validation | SecondCohort | None,
    clinical: ClinicalInputs,
    seed: int,
    subtypes: Subtypes | None = None,
    omics: Omics | None = None,
) -> pd.DataFrame | None:
    if validation is None:
        return None
    if (table := _finished_table(validation)) is not None:
        return table
    if not isinstance(validation, SecondCohort):
        validation = SecondCohort(*validation) if isinstance(validation, tuple) else SecondCohort(validation)
    model = subtypes if validation.model is None else validation.model
    if not isinstance(model, SubtypeEstimator) or omics is None:
        raise InputError(
            "`validation` must be the table of validate_subtypes(). A second cohort can take its place only beside "
            "the model itself and its omics."
        )
    survivals = {} if validation.clinical is None else _survivals(clinical.survival, validation.clinical)
    return validation_table(model, omics, model.align_new(validation.omics, None, None), survivals, subtypes, seed)


def _finished_table(table: object) -> pd.DataFrame | None:
    if isinstance(table, str | os.PathLike) and Path(table).suffix.lower() == ".csv":
        options = {"dtype": {"subtype": str}, "encoding_errors": "replace"}
        if not pd.read_csv(file := existing_file(table), nrows=0, **options).columns.isin(TELLING).any():
            return None
        table = pd.read_csv(file, **options).map(lambda cell: unescape(cell) if isinstance(cell, str) else cell)
    if not isinstance(table, pd.DataFrame) or not table.columns.isin(TELLING).any():
        return None
    intervals = [name + suffix for suffix in ("", "_new") if f"hazard_ratio{suffix}" in table for name in HAZARD_RATIO]
    if lacking := [name for name in NEEDED + intervals if name not in table]:
        raise InputError(f"`validation` must be the whole table of a validation, but lacks {listing(lacking)}.")
    return table


def _survivals(first: Survival | None, new_clinical: Clinical) -> dict[str, Survival]:
    """The report's endpoint in both cohorts. As in `validate_subtypes`, there is no horizon and there are no strata."""
    try:
        table = as_clinical(new_clinical)
        if first is None:
            return {"new_clinical": find_survival(table)}
        return {"clinical": replace(first, horizon=None, stratified_by=()), "new_clinical": _like(first, table)}
    except InputError as error:
        raise InputError(f"In the clinical table of `validation`: {error}") from None


def _like(first: Survival, table: pd.DataFrame) -> Survival:
    """From columns of the same names, or else from the table's own for that endpoint."""
    columns, endpoint = first.columns, None if first.endpoint == UNSPECIFIED else first.endpoint
    if not columns.follow_up and columns.time in table and columns.event in table:
        return find_survival(table, endpoint, columns.time, columns.event)
    found = find_survival(table, endpoint)
    if found.endpoint != first.endpoint and endpoint_of(columns.time) is None:
        raise InputError(
            f"It has {found.name}, but the report is of {listing([columns.time, columns.event])}: name the columns "
            "alike in both tables, or set `endpoint` to the one that they measure."
        )
    return found
