"""A treatment's effect on survival within each subtype."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from omicsub.errors import InputError, listing
from omicsub.evidence.adjustment import holm
from omicsub.evidence.survival.cox import fit_cox
from omicsub.evidence.survival.hazards import design_terms, two_groups, with_columns

TREATED_WORDS = ("1", "1.0", "true", "yes", "y", "treated")
UNTREATED_WORDS = ("0", "0.0", "false", "no", "n", "none", "untreated", "control", "placebo")


def _is_treated(column: pd.Series, treated: Any) -> np.ndarray:
    words = column.astype(str).str.lower()
    levels = set(words)
    if treated is not None:
        chosen = words == str(treated).lower() if isinstance(treated, str) else column == treated
    elif len(levels) == 2 and levels & set(TREATED_WORDS):
        chosen = words.isin(TREATED_WORDS)
    elif len(levels) == 2 and levels & set(UNTREATED_WORDS):
        chosen = ~words.isin(UNTREATED_WORDS)
    else:
        raise InputError(
            f"Set `treated` to the value of {column.name!r} that means treated: {listing(column.unique())}."
        )
    if chosen.all() or not chosen.any():
        raise InputError(
            f"{column.name!r} must have treated and untreated patients, but has {listing(column.unique())}."
        )
    return np.asarray(chosen, bool)


def treatment_response(
    subtypes: Any,
    clinical: Any,
    treatment: str,
    *,
    treated: Any = None,
    time: str | None = None,
    event: str | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """Treated against untreated patients within each subtype.

    Parameters
    ----------
    subtypes, clinical, time, event, seed
        As for `survival_test`.
    treatment : str
        The column of `clinical` that tells who was treated.
    treated : optional
        The value that means treated, unless the column is yes/no, TRUE/FALSE or 0/1.

    Returns
    -------
    DataFrame
        `subtype`, `n_treated`, `n_untreated`, the treatment's `hazard_ratio` with its 95% interval, the permutation
        `p_value`, Holm's `p_adjusted`, and `p_interaction`: the likelihood-ratio test that the effect differs by
        subtype.
    """
    subjects, survival, values = with_columns(subtypes, clinical, [treatment], time, event)
    exposed = _is_treated(values[treatment], treated)
    rows = []
    for subtype in subjects.subtypes:
        members = (subjects.labels == subtype).to_numpy()
        sizes = {"n_treated": int(exposed[members].sum()), "n_untreated": int((~exposed[members]).sum())}
        rows.append({"subtype": subtype, **sizes, **two_groups(survival[members], exposed[members], seed)})
    indicators = design_terms(subjects.labels, subjects.subtypes[0])
    additive = indicators.assign(treated=exposed)
    interacting = pd.concat([additive, indicators.mul(exposed, axis=0)], axis=1)
    p_interaction = fit_cox(survival, interacting).p_against(fit_cox(survival, additive))
    table = pd.DataFrame(rows)
    return subjects.report(table.assign(p_adjusted=holm(table["p_value"]), p_interaction=p_interaction))
