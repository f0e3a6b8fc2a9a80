"""A treatment's effect on survival within each subtype."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

import numpy as np
import pandas as pd

from omicsub.aliases import Clinical, Subtypes
from omicsub.clinical.columns import require_columns
from omicsub.clinical.survival import Survival, find_survival
from omicsub.clinical.variables import tidy_column
from omicsub.docstrings import documented
from omicsub.errors import InputError, listing
from omicsub.evidence.adjustment import holm
from omicsub.evidence.subjects import Subjects
from omicsub.evidence.survival.cox import fit_cox
from omicsub.evidence.survival.hazards import design_terms, with_columns
from omicsub.evidence.survival.two_groups import two_groups
from omicsub.io.inputs import as_clinical
from omicsub.spelling import MISSING_NUMBER, folded, minus_signs, parse_number

TREATED_WORDS = ("yes", "y", "treated")
UNTREATED_WORDS = (0, "no", "n", "none", "untreated", "control", "placebo")
TREATED = """
    treated : str or number, optional
        The value of `treatment` that means treated, unless the column is yes/no, TRUE/FALSE or 0/1."""


def _meaning(value: object) -> float | str:
    """The same for 1, 1.0, "1" and TRUE, and for a word in any case."""
    number = parse_number(str(value), ".")
    return folded(str(value)).rstrip(".") if number is None or np.isnan(number) else number


def _known(column: pd.Series) -> pd.Series:
    """A patient whose treatment is "Unknown" is not untreated."""
    words = column.astype(str).map(folded)
    unknown = words.isin(MISSING_NUMBER - set(UNTREATED_WORDS) - minus_signs(words))
    return tidy_column(column).mask(unknown.to_numpy())


def treated_value(column: pd.Series, treated: Hashable) -> float | str:
    """What stands for treatment in the whole column. Beside a 2, a 1 may mean either."""
    values = _known(column).dropna().unique()
    levels = {_meaning(value) for value in values}
    if treated is not None:
        chosen = levels & {_meaning(treated)}
    else:
        chosen = (levels & set(TREATED_WORDS) or levels - set(UNTREATED_WORDS)) if len(levels) == 2 else set()
    if len(chosen) != 1:
        raise InputError(f"Set `treated` to the value of {column.name!r} that means treated: {listing(values)}.")
    return chosen.pop()


def treatment_table(
    subjects: Subjects, survival: Survival, clinical: pd.DataFrame, treatment: str, treated: Hashable, seed: int
) -> pd.DataFrame:
    require_columns(clinical, [treatment])
    survival, values = with_columns(subjects, survival, _known(clinical[treatment]).to_frame(), [treatment])
    chosen = treated_value(clinical[treatment], treated)
    exposed = np.array([_meaning(value) == chosen for value in values[treatment]])
    if exposed.all() or not exposed.any():
        raise InputError(
            f"{treatment!r} must have treated and untreated patients, but has {listing(values[treatment].unique())}."
        )
    rows = []
    for subtype in subjects.subtypes:
        members = (subjects.labels == subtype).to_numpy()
        sizes = {"n_treated": int(exposed[members].sum()), "n_untreated": int((~exposed[members]).sum())}
        rows.append({"subtype": subtype, **sizes, **two_groups(survival.rows(members), exposed[members], seed)})
    indicators = design_terms(subjects.labels, survival)
    additive = indicators.assign(treated=exposed)
    interacting = pd.concat([additive, indicators.mul(exposed, axis=0)], axis=1)
    p_interaction = fit_cox(survival, interacting).p_against(fit_cox(survival, additive))
    table = pd.DataFrame(rows)
    return table.assign(p_adjusted=holm(table["p_value"]), p_interaction=p_interaction, **survival.source)


@documented(treated=TREATED)
def treatment_response(
    subtypes: Subtypes,
    clinical: Clinical,
    treatment: str,
    *,
    treated: Hashable = None,
    endpoint: str | None = None,
    time: str | None = None,
    event: str | None = None,
    time_unit: str | None = None,
    horizon: float | None = None,
    strata: Sequence[str] | str | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """Treated against untreated patients within each subtype.

    Parameters
    ----------
    {subtypes}
    {clinical}
    treatment : str
        The column of `clinical` that tells who was treated.
    {treated}
    {survival_columns}
    {time_unit}
    {horizon}
    {strata}
    {seed}

    Returns
    -------
    DataFrame
        `subtype`, `n_treated`, `n_untreated`, the treatment's `hazard_ratio` with its 95% interval, the permutation
        `p_value`, Holm's `p_adjusted`, `p_interaction`, the likelihood-ratio test that the effect differs by subtype,
        and the `endpoint`, `time_column` and `event_column` that were used.

    Examples
    --------
    >>> import omicsub
    >>> _, clinical = omicsub.simulate_cohort(60, (20,), 3)
    >>> clinical["arm"] = ["A", "B"] * 30
    >>> table = omicsub.treatment_response(clinical["subtype"], clinical, "arm", treated="B")
    >>> int(table["n_treated"].sum())
    30
    """
    subjects, table = Subjects.of(subtypes), as_clinical(clinical)
    survival = find_survival(table, endpoint, time, event, time_unit, horizon, strata)
    return subjects.report(treatment_table(subjects, survival, table, treatment, treated, seed))
