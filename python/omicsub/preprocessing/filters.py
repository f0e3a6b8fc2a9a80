"""Leaving out the features, assays and patients that have too little in them to be used."""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy import sparse

from omicsub.cohort.alignment import Cohort
from omicsub.cohort.dropped import DropLog
from omicsub.cohort.omic import Omic
from omicsub.errors import InputError, listing, warn
from omicsub.parallel import blocks
from omicsub.preprocessing.recipes import Recipe

FEWEST_TO_TELL_FAILURE = 10  # features


def varies(values: Any) -> np.ndarray:
    if sparse.issparse(values):
        return np.asarray(values.max(axis=0).toarray() > values.min(axis=0).toarray()).ravel()
    return np.asarray(np.fmax.reduce(values) > np.fmin.reduce(values))


def drop_failed_assays(omic: Omic, kind: str, log: DropLog) -> None:
    """One value throughout is a failed assay, except in mutation and copy-number calls."""
    failed = ~varies(omic.values.T)
    if kind == "continuous" and failed.any() and not failed.all():
        # A diploid tumour has the neutral copy ratio throughout, which much of the others' genomes have too.
        others = omic.values[np.flatnonzero(~failed)[:50]]
        failed[failed] = [np.mean(others == np.nanmax(row)) < 0.1 for row in omic.values[failed]]
    if failed.any() and not failed.all() and len(omic.features) >= FEWEST_TO_TELL_FAILURE:
        log.samples(omic.name, omic.typed[failed], "the same value for every feature")
        warn(f"In omic {omic.name!r}, {listing(omic.typed[failed])} has one value throughout, and is taken to lack it.")
        omic.keep_patients(~failed)


def usable_features(omic: Omic, varied: np.ndarray, recipe: Recipe, log: DropLog) -> np.ndarray:
    """Those that are measured in enough patients, and `varied` before they were transformed."""
    if len(omic.features) < 2:
        raise InputError(f"Omic {omic.name!r} has only one feature ({omic.features[0]!r}); it needs at least 2.")
    if len(omic.patients) < 3:
        raise InputError(f"Omic {omic.name!r} has only {len(omic.patients)} patients; it needs at least 3.")
    if not varied.any():
        raise InputError(f"Omic {omic.name!r} is constant: no feature differs between patients.")
    if sparse.issparse(omic.values):
        return np.ones_like(varied)  # constant ones go once the omic is centred
    missing = sum(np.isnan(omic.values[rows]).sum(axis=0) for rows in blocks(*omic.values.shape))
    incomplete = np.asarray(missing / len(omic.values) > recipe.most_missing_per_feature)
    share = f"{recipe.most_missing_per_feature:.0%}"
    if incomplete.all():
        raise InputError(f"Every feature of omic {omic.name!r} is missing in more than {share} of its patients.")
    log.features(omic.name, omic.features[incomplete], f"missing in more than {share} of patients")
    log.features(omic.name, omic.features[~incomplete & ~varied], "constant")
    return np.asarray(varied & ~incomplete)


def drop_incomplete_patients(cohort: Cohort, most_missing: float) -> None:
    complete = cohort.patients
    for omic in cohort.omics:
        complete = complete.intersection(omic.patients[np.isnan(omic.values).mean(axis=1) <= most_missing])
    reason = f"more than {most_missing:.0%} of an omic is missing, which the paper's preset does not allow"
    if len(complete) < 3:
        raise InputError(f"For all but {len(complete)} patients {reason}: use the default preset.")
    for omic in cohort.omics:
        omic.keep_patients(omic.patients.isin(complete))
    cohort.drop_patients_without_data(reason)
