"""Omics on their way from and to R, which keeps features in rows. R/convert_omics.R is the other half."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from omicsub.cohort.containers import NOTES, Table, as_table, named_rows, without_row_numbers
from omicsub.cohort.vocabulary import CHROMOSOME, called
from omicsub.errors import InputError
from omicsub.io.reshaping import reshaped
from omicsub.r.columns import TAG, features_from_r, frame_from_r, id_text, integer64_values, names_from_r
from omicsub.spelling import plain_name

# With what read.csv() and readr call a column that has no header.
_ID_HEADER = re.compile(r"(entrez|ncbi|gene|probe|feature|transcript|row)\w*(?<!\d)|id(ref)?|x|\.\.\.1")


def matrix_from_r(omic: dict[str, Any]) -> Table:
    values = integer64_values(omic["values"]) if omic["integer64"] else omic["values"]
    table = Table(values.T, names_from_r(omic["samples"]), features_from_r(omic["features"]))
    if notes := omic["notes"]:
        left_out = [tuple(entry) for entry in notes.pop("left_out", [])]
        table = replace(table, left_out=left_out, **notes)
    return _through_sample_map(table, omic)


def table_from_r(omic: dict[str, Any]) -> Table:
    frame, name = frame_from_r(omic), omic["name"]
    try:
        if table := reshaped(frame):  # such as a MAF
            return _through_sample_map(table, omic)
    except InputError as error:
        raise InputError(f"Can't read omic {name!r}: {error}") from None
    for column, kind in (omic["not_measurements"] or {}).items():
        raise InputError(f"Column {column!r} of omic {name!r} is a {kind}, not a sample's measurements: leave it out.")
    if omic["row_names"] != "text" and _starts_with_ids(frame := without_row_numbers(frame)):
        frame = named_rows(frame, may_join=True)
        frame = frame.set_axis(id_text(frame.index))
    elif omic["row_names"] != "automatic":
        frame = frame.set_axis(features_from_r(omic["index"]))
    return _through_sample_map(as_table(name, frame).transposed(), omic)


def _starts_with_ids(frame: pd.DataFrame) -> bool:
    """Whether the first column names the features, as in a tibble or a table read without `row.names`."""
    if frame.shape[1] < 2:
        return False
    first, header = frame.iloc[:, 0], str(frame.columns[0])
    if first.dtype.kind not in "iuf":
        return first.dtype.kind == "O"
    if not (first.dropna() % 1 == 0).all():
        return False
    if _ID_HEADER.fullmatch(header) or _ID_HEADER.fullmatch(plain_name(header)) or called([header], CHROMOSOME)[0]:
        return True
    # Distinct whole numbers beside fractions are no sample's measurements.
    others = frame.iloc[:, 1:20].select_dtypes("number")
    return bool(first.is_unique and others.size and (others % 1 > 0).any().all())


def _through_sample_map(table: Table, omic: dict[str, Any]) -> Table:
    """A MultiAssayExperiment's map gives each sample's patient, but only its barcode tells normal tissue."""
    if not omic.get("patients"):
        return table
    patients = pd.Series(omic["patients"], dtype=object)
    return replace(table, samples=pd.Index(patients.reindex(table.sample_names), dtype=object), aliquots=table.samples)


def counted_from_one(result: Any, omics: Any) -> Any:
    """A result's features, where an omic had no names for them, as R's row numbers."""
    if not isinstance(result, pd.DataFrame) or not isinstance(omics, dict) or not {"omic", "feature"} <= set(result):
        return result
    unnamed = result["omic"].isin(name for name, omic in omics.items() if getattr(omic, "features", "") is None)
    if not unnamed.any():
        return result
    numbers = (result["feature"][unnamed].astype(int) + 1).astype(str)
    return result.assign(feature=result["feature"].astype(object).mask(unnamed, numbers))


def omic_to_r(omic: Any) -> dict[str, Any]:
    """Features by samples."""
    frame = omic if isinstance(omic, pd.DataFrame) else omic.to_df()
    names = {"features": list(map(str, frame.columns)), "samples": list(map(str, frame.index))}
    dtypes = set(frame.dtypes)
    if all(isinstance(dtype, pd.SparseDtype) for dtype in dtypes):
        values = sparse.csr_matrix(as_table("", frame).values, dtype=np.float64)  # transposed, it becomes a dgCMatrix
    else:
        # reticulate widens single precision as it copies, which saves a copy here.
        values = frame.to_numpy(np.float32 if dtypes == {np.dtype(np.float32)} else np.float64)
    notes = {note: frame.attrs[note] for note in NOTES if frame.attrs.get(note)}
    return {TAG: "matrix", "values": values.T, **names, "notes": notes or None}
