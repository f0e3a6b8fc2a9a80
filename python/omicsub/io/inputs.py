"""Public arguments as tables, whether they are given in memory or as paths."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from omicsub.clinical.labels import assignments_of
from omicsub.clinical.variables import by_patient
from omicsub.cohort.containers import Table, as_table
from omicsub.cohort.screening import screened
from omicsub.errors import InputError
from omicsub.io.clinical import read_clinical
from omicsub.io.reshaping import reshaped
from omicsub.io.study import is_study, open_study, read_files


def as_tables(omics: Any, *, single_use: bool = False) -> dict[str, Table]:
    """Accept a mapping, a list, a MuData, or a single omic.

    With `single_use`, the caller only aligns the tables, once, so that what is read from files is not held twice.
    """
    if _is_path(omics) and is_study(omics):
        tables = as_tables(open_study(omics)[0])
        return {name: replace(table, single_use=single_use) for name, table in tables.items()}
    if isinstance(getattr(omics, "mod", None), Mapping):  # a DataFrame has a method of that name
        omics = dict(omics.mod)
    if isinstance(omics, list | tuple):
        omics = {f"omic{position}": omic for position, omic in enumerate(omics, 1)}
    if not isinstance(omics, Mapping):
        omics = {"omic1": omics}
    if not omics:
        raise InputError("No omics were given.")
    tables = {str(name): _in_memory(str(name), omic) for name, omic in omics.items() if not _is_path(omic)}
    if paths := {str(name): omic for name, omic in omics.items() if _is_path(omic)}:
        known = [table.samples for table in tables.values() if table.samples is not None]
        tables |= {name: replace(table, single_use=single_use) for name, table in read_files(paths, known).items()}
    return {str(name): tables[str(name)] for name in omics}


def _in_memory(name: str, omic: Any) -> Table:
    try:
        table = reshaped(omic) if isinstance(omic, pd.DataFrame) else None
    except InputError as error:
        raise InputError(f"Can't read omic {name!r}: {error}") from None
    return screened(f"Omic {name!r}", table or as_table(name, omic))


def _is_path(omic: Any) -> bool:
    return isinstance(omic, str | os.PathLike)


def as_clinical(clinical: Any) -> pd.DataFrame:
    """Indexed by the patients' keys. A patient may still have several rows."""
    return by_patient(read_clinical(clinical) if _is_path(clinical) else clinical)


def as_assignments(subtypes: Any) -> pd.DataFrame:
    return assignments_of(read_clinical(subtypes) if _is_path(subtypes) else subtypes)
