"""Which numbers of subtypes a cohort allows."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from omicsub.cohort.alignment import Cohort
from omicsub.cohort.sparse import Values
from omicsub.errors import InputError, require_k
from omicsub.integration.pca import pad_rows

USUAL_KS = range(2, 9)
PATIENTS_PER_CHOSEN_SUBTYPE = 4


def candidate_ks(k: Iterable[int] | int | None, patients: int) -> list[int]:
    if k is None:
        k = [usual for usual in USUAL_KS if usual == 2 or usual * PATIENTS_PER_CHOSEN_SUBTYPE <= patients]
    given = k if isinstance(k, Iterable) and not isinstance(k, str) else [k]
    ks = sorted({require_k(one) for one in given})
    if not ks:
        raise InputError("k is empty: give at least one number of subtypes.")
    if ks[-1] >= patients:
        raise InputError(f"k = {ks[-1]} is too many subtypes for {patients} patients: it must be below {patients}.")
    return ks


def _fingerprints(values: Values, rng: np.random.Generator) -> np.ndarray:
    weights = rng.random((values.shape[1], 1), np.float32)
    # BLAS can round equal rows differently; einsum does not.
    return np.einsum("ij,jk->ik", values, weights) if isinstance(values, np.ndarray) else values @ weights


def check_distinct(ks: list[int], cohort: Cohort) -> list[int]:
    """Keep the ks that the preprocessed cohort can fill: identical patients always share a subtype."""
    rng = np.random.default_rng(0)
    fingerprints = [
        pad_rows(_fingerprints(omic.values, rng), rows)
        for omic, rows in zip(cohort.omics, cohort.present().T, strict=True)
    ]
    distinct = len(np.unique(np.hstack(fingerprints), axis=0))
    possible = [k for k in ks if k <= distinct and k < len(cohort.names)]
    if not possible:
        raise InputError(f"k = {ks[0]} is too many subtypes: only {distinct} distinct patients are left to cluster.")
    return possible
