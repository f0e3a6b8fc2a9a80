"""A paper's Table 1: the patients' characteristics, overall and by subtype."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd

from omicsub.aliases import Clinical, Subtypes
from omicsub.clinical.columns import column_names
from omicsub.clinical.levels import in_level_order
from omicsub.docstrings import documented
from omicsub.errors import listing, require_seed, require_whole, warn
from omicsub.evidence.association import association_table, values_of, variables_of
from omicsub.evidence.subjects import Subjects
from omicsub.io.inputs import as_clinical

MOST_LEVELS = 8
MOST_SCORES = 5  # a column of so few whole numbers, such as a grade, is counted
TEST_COLUMNS = ["test", "p_value", "p_adjusted"]
CELL_COLUMNS = ["level", "group", "text", "n", "percent", "median", "q1", "q3"]


def _categories(values: pd.Series, most: int) -> pd.Series | None:
    """None for amounts. The rarest categories become "Other", unless they are the steps of a scale."""
    if values.dtype.kind in "iuf":
        is_score = values.nunique() <= MOST_SCORES and (values.dropna() % 1 == 0).all()
        if values.nunique() > 2 and not is_score:
            return None
        return values.astype("category").cat.rename_categories(lambda level: f"{level:.15g}")
    values = in_level_order(values).cat.rename_categories(str)
    counts = values.value_counts(sort=False)
    if values.cat.ordered or len(counts) <= most:
        return values
    named = counts[counts.index.str.lower() != "other"]
    common = named.index[named.rank(ascending=False, method="first") < most]
    return values.cat.set_categories([*common, "Other"]).mask(values.notna() & ~values.isin(common), "Other")


def _rounded(number: float) -> str:
    return f"{number:,.0f}" if abs(number) >= 100 else f"{number:.3g}"


def _cells(values: pd.Series, any_missing: bool) -> list[dict[str, object]]:
    """One group's cells for one variable. Percentages are of those who have a value."""
    known, cells = values.dropna(), list[dict[str, object]]()
    if isinstance(values.dtype, pd.CategoricalDtype):
        for level, n in known.value_counts(sort=False).items():
            percent = 100 * n / len(known) if len(known) else np.nan
            cells.append({"level": level, "text": f"{n} ({percent:.0f}%)" if n else "0", "n": n, "percent": percent})
    else:
        median, q1, q3 = known.astype(float).quantile([0.5, 0.25, 0.75])
        text = f"{_rounded(median)} ({_rounded(q1)} to {_rounded(q3)})" if len(known) else None
        cells.append(
            {"level": "median (quartiles)", "text": text, "n": len(known), "median": median, "q1": q1, "q3": q3}
        )
    missing = len(values) - len(known)
    return [*cells, {"level": "missing", "text": str(missing), "n": missing}] if any_missing else cells


def characteristics(
    subjects: Subjects, clinical: pd.DataFrame, tests: pd.DataFrame, most_levels: int = MOST_LEVELS, long: bool = False
) -> pd.DataFrame:
    """Of the variables that `tests`, from `association_table`, has a p-value for, in the order of `clinical`."""
    rows, tested = subjects.rows(clinical), tests.dropna(subset="p_value").set_index("variable")[TEST_COLUMNS]
    groups = {"overall": np.ones(len(subjects.labels), bool)}
    groups |= {f"subtype {subtype}": subjects.codes == code for code, subtype in enumerate(subjects.subtypes)}
    sizes = {group: members.sum() for group, members in groups.items()}
    lines = [
        [{"variable": "patients", "level": "n", "group": group, "text": str(n), "n": n} for group, n in sizes.items()]
    ]
    for name in rows.columns[rows.columns.isin(tested.index)]:
        values = values_of(rows[name], subjects)
        values = values if (categories := _categories(values, most_levels)) is None else categories
        shared = {"variable": name, **tested.loc[name]}
        columns = [
            [{**shared, "group": group, **cell} for cell in _cells(values[members], values.hasnans)]
            for group, members in groups.items()
        ]
        lines += map(list, zip(*columns, strict=True))
    if long:
        return pd.DataFrame(
            [cell for line in lines for cell in line], columns=["variable", *CELL_COLUMNS, *TEST_COLUMNS]
        )
    wide = [line[0] | {cell["group"]: cell["text"] for cell in line} for line in lines]
    return pd.DataFrame(wide, columns=["variable", "level", *groups, *TEST_COLUMNS])


@documented()
def clinical_table(
    subtypes: Subtypes,
    clinical: Clinical,
    columns: Sequence[str] | str | None = None,
    *,
    max_levels: int = MOST_LEVELS,
    long: bool = False,
    seed: int = 0,
) -> pd.DataFrame:
    """A paper's Table 1: each clinical variable overall and by subtype, with the test of `clinical_association`.

    Categories get counts, with percentages of the patients who have a value. Amounts get the median and quartiles.
    Stages, grades, T, N and M, and scales such as low, intermediate and high, come in their own order.

    Parameters
    ----------
    {subtypes}
    {clinical}
    columns : str or sequence of str, optional
        By default all but survival. Names, dates, free text and constant columns are left out.
    max_levels : int
        In a variable with more categories and no order, the rarest are shown together as "Other". The test keeps
        them apart.
    long : bool
        Whether to return numbers, one row for each cell of the table.
    {seed}

    Returns
    -------
    DataFrame
        `variable`, `level`, the cells as text in `overall` and `subtype 1` and so on, and the variable's `test`,
        `p_value` and `p_adjusted`. The first row counts the patients, and the level "missing" those without a value.
        If `long`, the cells' columns are `group`, `text`, `n`, `percent`, `median`, `q1` and `q3`.

    Examples
    --------
    >>> import omicsub
    >>> _, clinical = omicsub.example_cohort()
    >>> omicsub.clinical_table(clinical["sex"], clinical, "stage")["level"].tolist()
    ['n', 'stage i', 'stage ii', 'stage iii', 'stage iv', 'missing']
    """
    subjects, table, seed = Subjects.of(subtypes), as_clinical(clinical), require_seed(seed)
    names = variables_of(table) if columns is None else column_names(columns)
    tests = association_table(subjects, table, names, seed)
    if columns is not None:
        for note, untested in tests.groupby("note")["variable"]:
            warn(f"The table leaves out {listing(untested)} ({note}).")
    max_levels = require_whole("max_levels", max_levels, 2)
    return subjects.report(characteristics(subjects, table[names], tests, max_levels, long))
