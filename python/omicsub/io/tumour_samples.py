"""Choosing one tumour sample for each patient of a study, the same in all its omics."""

from __future__ import annotations

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from omicsub.cohort.containers import Table
from omicsub.cohort.dropped import ANOTHER_SAMPLE, NORMAL_TISSUE
from omicsub.cohort.sample_ids import is_barcode, patient_key, patient_keys, tissue_codes, tumour_ranks

NOT_TUMOUR = re.compile(
    r"normal|control|healthy|germline|\bnat\b|adjacent|(peri|para|non).?(tumou?r|cancer)|non.?(malignant|neoplastic)"
    r"|cell.?line|xenograft|\bpdx\b|organoid|cancer model",
    re.IGNORECASE,
)
# The first that matches gives a type its rank, and the lowest rank is chosen.
TUMOUR_TYPES = {
    "(?<!non.)(?<!non)metasta": 5,
    "recur|relaps|progress|(?<!pre.)(?<!pre)treatment(?!.na)": 4,
    "(additional|new|second).*primary|(non|not).?primary": 3,
    "primary": 0,
    "tumou?r|cancer|diagnos": 1,
}
UNSTATED = 2
BLOOD = "blood|pbmc|buffy|saliva|buccal"


def sample_key(name: str) -> str:
    """A barcode's vial, portion and plate differ between the assays of one sample."""
    return f"{patient_key(name)}-{tissue_codes([name])[0] or 1:02}" if is_barcode(name) else name


def _rank(sample_type: str) -> int:
    return next(
        (rank for words, rank in TUMOUR_TYPES.items() if re.search(words, sample_type, re.IGNORECASE)), UNSTATED
    )


def passed_over(assays: pd.DataFrame, *, same_type_serves: bool) -> pd.Series:
    """Why each row of `omic`, `sample`, `patient` and `type` is left out; blank for those that are kept.

    With `same_type_serves`, an omic that lacks the patient's chosen sample takes another of the same type.
    """
    assays = assays.assign(
        key=assays["sample"].map(sample_key), rank=assays["type"].map(_rank), code=tumour_ranks(assays["sample"])
    )
    is_tumour = (assays["code"] >= 0) & ~assays["type"].map(NOT_TUMOUR.search).astype(bool)
    # Blood is the tumour in a leukaemia, but the matched normal in a study that has it beside a stated tumour.
    is_blood = (assays["rank"] == UNSTATED) & assays["type"].str.contains(BLOOD, case=False)
    if assays["patient"][is_blood].isin(assays["patient"][is_tumour & (assays["rank"] < UNSTATED)]).any():
        is_tumour &= ~is_blood
    tumours = assays[is_tumour]
    tumours = tumours.assign(lacks=-tumours.groupby("key")["omic"].transform("nunique"))
    tumours = tumours.sort_values(["rank", "code", "lacks", "key"])
    best = tumours.groupby(["patient", "omic"] if same_type_serves else "patient")["key"].transform("first")
    kept = (tumours["key"] == best) & (tumours["rank"] == tumours.groupby("patient")["rank"].transform("first"))
    reasons = pd.Series(np.where(is_tumour, ANOTHER_SAMPLE, NORMAL_TISSUE))
    return reasons.set_axis(assays.index).mask(assays.index.isin(kept.index[kept]), "")


def named_by_patient(table: Table, patients: pd.Series) -> Table:
    """A barcode stays, as it already tells its patient."""
    samples = table.sample_names
    names = samples.where(patient_keys(samples) == patient_keys(patients), patients.to_numpy())
    if table.records is not None and table.aliquots is None:
        renamed = table.records["sample"].map(dict(zip(samples, names, strict=True)))
        table = replace(table, records=table.records.assign(sample=renamed)[renamed.notna()])
    return replace(table, samples=names)
