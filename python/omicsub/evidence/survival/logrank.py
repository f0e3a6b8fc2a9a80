"""Whether survival differs between subtypes."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from omicsub.aliases import Clinical, Subtypes
from omicsub.clinical.survival import Survival
from omicsub.docstrings import documented
from omicsub.errors import require_seed, require_whole
from omicsub.evidence.adjustment import holm
from omicsub.evidence.subjects import Subjects, with_survival
from omicsub.evidence.survival.permutations import log_rank
from omicsub.progress import reporting

TEST_COLUMNS = ["n", "events", "statistic", "df", "p_value", "p_lower", "p_upper", "p_chisq", "permutations"]

MOST_FOR_A_PAIR = 20_000
MAX_PERMUTATIONS = """
    max_permutations : int, optional
        Drawing stops sooner once the p-value is precise. With None, 100,000, and fewer above 500 patients."""


def compare_groups(survival: Survival, groups: np.ndarray, most: int | None, seed: int) -> dict[str, float]:
    """The log-rank test, or only the counts where there is nothing to compare."""
    if most is not None:
        most = require_whole("max_permutations", most, 1)
    if not survival.compares(groups):
        return {"n": len(groups), "events": int(survival.event.sum()), "p_value": np.nan}
    with reporting():
        seed = require_seed(seed)
        return log_rank(survival.time, survival.event, groups, most, seed, survival.strata)


def overall_test(subjects: Subjects, survival: Survival, most: int | None, seed: int) -> pd.DataFrame:
    return pd.DataFrame([compare_groups(survival, subjects.codes, most, seed)]).assign(**survival.source)


def pairwise_tests(subjects: Subjects, survival: Survival, most: int | None, seed: int) -> pd.DataFrame:
    rows = []
    for subtype, other in combinations(subjects.subtypes, 2):
        pair = subjects.labels.isin([subtype, other]).to_numpy()
        test = compare_groups(survival.rows(pair), subjects.codes[pair], most, seed)
        rows.append({"subtype": subtype, "other": other, **test})
    tests = pd.DataFrame(rows, columns=["subtype", "other", *TEST_COLUMNS])
    return tests.assign(p_adjusted=holm(tests["p_value"]), **survival.source)


@documented(max_permutations=MAX_PERMUTATIONS)
def survival_test(
    subtypes: Subtypes,
    clinical: Clinical,
    *,
    endpoint: str | None = None,
    time: str | None = None,
    event: str | None = None,
    time_unit: str | None = None,
    horizon: float | None = None,
    strata: Sequence[str] | str | None = None,
    max_permutations: int | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """The log-rank test, with a permutation p-value that is valid for small subtypes and unequal follow-up.

    Parameters
    ----------
    {subtypes}
    {clinical}
    {survival_columns}
    {time_unit}
    {horizon}
    {strata}
    {max_permutations}
    {seed}

    Returns
    -------
    DataFrame
        One row: `n`, `events`, `statistic`, `df`, the permutation `p_value` (never 0) with its 95% interval
        `p_lower` to `p_upper`, the chi-square `p_chisq`, `permutations`, and the `endpoint`, `time_column` and
        `event_column` that were used. ``attrs["left_out"]`` maps each patient who was left out to the reason.

    Examples
    --------
    >>> import omicsub
    >>> _, clinical = omicsub.simulate_cohort(60, (20,), 3)
    >>> test = omicsub.survival_test(clinical["subtype"], clinical, max_permutations=200)
    >>> test[["n", "df", "time_column"]]
        n  df time_column
    0  60   2        time
    """
    subjects, survival = with_survival(subtypes, clinical, endpoint, time, event, time_unit, horizon, strata)
    return subjects.report(overall_test(subjects, survival, max_permutations, seed))


@reporting()
@documented(max_permutations=MAX_PERMUTATIONS)
def pairwise_survival(
    subtypes: Subtypes,
    clinical: Clinical,
    *,
    endpoint: str | None = None,
    time: str | None = None,
    event: str | None = None,
    time_unit: str | None = None,
    horizon: float | None = None,
    strata: Sequence[str] | str | None = None,
    max_permutations: int | None = MOST_FOR_A_PAIR,
    seed: int = 0,
) -> pd.DataFrame:
    """The permutation log-rank test for each pair of subtypes.

    Parameters
    ----------
    {subtypes}
    {clinical}
    {survival_columns}
    {time_unit}
    {horizon}
    {strata}
    {max_permutations}
    {seed}

    Returns
    -------
    DataFrame
        `subtype`, `other`, the columns of `survival_test`, and `p_adjusted` by Holm's method.

    Examples
    --------
    >>> import omicsub
    >>> _, clinical = omicsub.simulate_cohort(60, (20,), 3)
    >>> pairs = omicsub.pairwise_survival(clinical["subtype"], clinical, max_permutations=200)
    >>> pairs[["subtype", "other"]].to_numpy().tolist()
    [[1, 2], [1, 3], [2, 3]]
    """
    subjects, survival = with_survival(subtypes, clinical, endpoint, time, event, time_unit, horizon, strata)
    return subjects.report(pairwise_tests(subjects, survival, max_permutations, seed))
