"""Public arguments as tables, whether they are given in memory or as paths."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from omicsub.clinical.labels import assignments_of
from omicsub.clinical.variables import by_patient
from omicsub.cohort.containers import Table, as_table
from omicsub.errors import InputError
from omicsub.io.clinical import read_clinical
from omicsub.io.study import read_files, read_study


def as_tables(omics: Any) -> dict[str, Table]:
    """Accept a mapping, a list, a MuData, or a single omic."""
    if _is_path(omics) and (Path(omics).is_dir() or Path(omics).suffix.lower() == ".h5mu"):
        omics, _ = read_study(omics)
    if isinstance(getattr(omics, "mod", None), Mapping):  # a DataFrame has a method of that name
        omics = dict(omics.mod)
    if isinstance(omics, list | tuple):
        omics = {f"omic{position}": omic for position, omic in enumerate(omics, 1)}
    if not isinstance(omics, Mapping):
        omics = {"omic1": omics}
    if not omics:
        raise InputError("No omics were given.")
    tables = {str(name): as_table(str(name), omic) for name, omic in omics.items() if not _is_path(omic)}
    if paths := {str(name): omic for name, omic in omics.items() if _is_path(omic)}:
        known = [table.samples for table in tables.values() if table.samples is not None]
        tables |= {name: as_table(name, frame) for name, frame in read_files(paths, known).items()}
    return {str(name): tables[str(name)] for name in omics}


def _is_path(omic: Any) -> bool:
    return isinstance(omic, str | os.PathLike)


def as_clinical(clinical: Any) -> pd.DataFrame:
    """Indexed by the patients' keys. A patient may still have several rows."""
    return by_patient(read_clinical(clinical) if _is_path(clinical) else clinical)


def as_assignments(subtypes: Any) -> pd.DataFrame:
    return assignments_of(read_clinical(subtypes) if _is_path(subtypes) else subtypes)
