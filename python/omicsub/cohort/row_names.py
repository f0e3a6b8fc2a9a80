"""Which of a table's descriptive columns name its rows."""

from __future__ import annotations

import pandas as pd

from omicsub.cohort.vocabulary import CHROMOSOME, FEATURE_ID, PATIENT_ID, called

LEAST_DISTINCT = 0.95  # gene symbols repeat now and then
_LOCUS = (CHROMOSOME, ".*start.*", ".*(end|stop).*")


def row_names(labels: pd.DataFrame, *, may_join: bool) -> tuple[pd.Index, list[int]]:
    """The rows' names, and the positions of the columns of text that they are made of.

    The first column serves, unless others tell apart rows that it does not: then a column of ids does, or else several
    joined. Patients' names are never joined, as their repeats are samples of one patient.
    """
    used = _identifying(labels, may_join)
    names = labels.iloc[:, used[0]]
    for position in used[1:]:
        names = names + ("-" if position == 2 and is_locus(labels.columns) else ":") + labels.iloc[:, position]
    return pd.Index(names, dtype=object).rename(None), used


def is_locus(header: pd.Index) -> bool:
    return len(header) >= 3 and all(called([name], part)[0] for name, part in zip(header, _LOCUS, strict=False))


def _identifying(labels: pd.DataFrame, may_join: bool) -> list[int]:
    if labels.shape[1] == 1 or called([labels.columns[0]], PATIENT_ID)[0]:
        return [0]
    named = labels[labels.iloc[:, 0] != ""].set_axis(range(labels.shape[1]), axis=1)

    def distinct(columns: list[int]) -> int:
        return int((~named.duplicated(columns)).sum())

    if distinct([0]) >= LEAST_DISTINCT * len(named):
        return [0]
    enough = LEAST_DISTINCT * distinct(list(named))
    if distinct([0]) >= enough - 2:
        return [0]
    for position in named.columns[called(list(labels), f"id|{FEATURE_ID}|{PATIENT_ID}")]:
        if distinct([position]) >= enough:
            return [position]
    used = [0, 1, 2] if may_join and is_locus(labels.columns) else [0]
    for position in named.columns[len(used) :] if may_join else []:
        if distinct(used) < min(enough, distinct([*used, position])):
            used.append(position)
    return used
