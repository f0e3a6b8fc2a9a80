"""The report's `validation`: a finished table, or a second cohort."""

from __future__ import annotations

import os
from pathlib import Path

import pandas as pd

from omicsub.aliases import Omics, Subtypes, Validation
from omicsub.errors import InputError, listing
from omicsub.io.text.source import existing_file
from omicsub.models.base import SubtypeEstimator
from omicsub.report.clinical_results import ClinicalInputs
from omicsub.spelling import unescape
from omicsub.validation.second_cohort import validate_subtypes

NEEDED = ["subtype", "n", "n_new", "centroid_correlation", "in_group_proportion", "reproduced", "permutations"]
NEEDED += ["relative_spread", "separation", "p_one_gaussian", "reason", "distinct"]


def as_validation(
    validation: Validation | None,
    clinical: ClinicalInputs,
    seed: int,
    subtypes: Subtypes | None = None,
    omics: Omics | None = None,
) -> pd.DataFrame | None:
    if isinstance(validation, str | os.PathLike) and Path(validation).suffix == ".csv":
        table = pd.read_csv(existing_file(validation), dtype={"subtype": str}, encoding_errors="replace")
        validation = table.map(lambda cell: unescape(cell) if isinstance(cell, str) else cell)
    if validation is None or (isinstance(validation, pd.DataFrame) and "reproduced" in validation):
        if validation is not None and (lacking := [name for name in NEEDED if name not in validation]):
            raise InputError(f"`validation` must be the whole table of a validation, but lacks {listing(lacking)}.")
        return validation
    if not isinstance(subtypes, SubtypeEstimator) or omics is None:
        raise InputError(
            "`validation` must be the table of validate_subtypes(). A second cohort can take its place only beside "
            "the model itself and its omics."
        )
    new_omics, new_clinical = validation if isinstance(validation, tuple) else (validation, None)
    if new_clinical is None or clinical.survival is None:
        return validate_subtypes(subtypes, omics, new_omics, None, new_clinical, seed=seed)
    endpoint = clinical.survival.endpoint if clinical.survival.endpoint not in ("OS", "survival") else None
    return validate_subtypes(subtypes, omics, new_omics, clinical.table, new_clinical, endpoint=endpoint, seed=seed)
