"""Mutations and copy number of the labelled patients, as they were given: no batch or covariate is taken out."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from scipy import sparse

from omicsub.aliases import OmicLike
from omicsub.cohort.alignment import align
from omicsub.cohort.omic import Omic
from omicsub.errors import InputError
from omicsub.evidence.features.measurements import Measured
from omicsub.evidence.subjects import Subjects
from omicsub.io.inputs import as_tables
from omicsub.preprocessing.kinds import detect_encoding

# For `documented`.
DESCRIPTIONS = {
    "mutations": """
        mutations : DataFrame or path
            A MAF, or a matrix of patients by genes in which a value above 0 is a mutation.""",
    "segments": """
        segments : DataFrame or path
            A SEG table, or a matrix of patients by bins (chr1:1-1000000, chr1_4Mb), cytobands or genes, with log2
            ratios, GISTIC's calls or whole copy numbers. Only chromosomes 1 to 22 are used.""",
    "threshold": """
        threshold : float
            The log2 ratio above which, or below minus which, there is a gain or a loss. Calls need none.""",
}


def labelled_omic(name: str, given: OmicLike, subjects: Subjects) -> Omic:
    """One omic, under the labels' patient keys. `subjects` keeps those who have it."""
    tables = as_tables({name: given})
    cohort = align(tables, linked=False)
    (omic,) = cohort.omics
    keys = subjects.spelt(omic.typed if cohort.named else tables[name].sample_names, f"`{name}`")
    keys = keys if cohort.named else keys[omic.typed]
    subjects.meet(keys, f"`{name}`")
    if omic.records is not None:
        respelt = dict(zip(omic.patients, keys, strict=True))
        omic.records = omic.records.assign(sample=omic.records["sample"].map(respelt))
    return of_subjects(replace(omic, patients=keys), subjects)


def of_subjects(omic: Omic, subjects: Subjects) -> Omic:
    (omic := replace(omic)).keep_patients(omic.patients.isin(subjects.labels.index))
    return omic


def mutation_calls(omic: Omic) -> Measured:
    """1 where a gene is mutated."""
    if omic.records is not None and "gene" not in omic.records:
        raise InputError(f"{omic.name!r} holds segments of copy number, not mutations.")
    detect_encoding(omic, "mutation")  # refuses negative values
    values = omic.values.sign().tocsc() if sparse.issparse(omic.values) else np.sign(np.maximum(omic.values, 0))
    return Measured(omic.name, "mutation", values, omic.patients, omic.features)
