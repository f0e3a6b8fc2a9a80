"""Whether survival differs between subtypes."""

from __future__ import annotations

from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from omicsub.errors import require_whole
from omicsub.evidence.adjustment import holm
from omicsub.evidence.subjects import with_survival
from omicsub.evidence.survival.permutations import log_rank
from omicsub.progress import reporting

TEST_COLUMNS = ["n", "events", "statistic", "df", "p_value", "p_lower", "p_upper", "p_chisq", "permutations"]


def compare_groups(survival: pd.DataFrame, groups: np.ndarray, most: int | None, seed: int) -> dict[str, float]:
    """The log-rank test, or only the counts where there is nothing to compare."""
    if most is not None:
        most = require_whole("max_permutations", most, 1)
    if not survival["event"].any() or len(set(groups)) < 2:
        return {"n": len(survival), "events": int(survival["event"].sum()), "p_value": np.nan}
    time, event = survival["time"].to_numpy(), survival["event"].to_numpy()
    with reporting():
        return log_rank(time, event, groups, most, require_whole("The seed", seed, 0))


def survival_test(
    subtypes: Any,
    clinical: Any,
    *,
    time: str | None = None,
    event: str | None = None,
    max_permutations: int | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """The log-rank test, with a permutation p-value that is valid for small subtypes and unequal follow-up.

    Parameters
    ----------
    subtypes : estimator, DataFrame, Series or dict
        A fit, or any labels named by sample.
    clinical : DataFrame or path
        One row per sample.
    time, event : str, optional
        The columns of survival, if they are not `time` and `event` or named as cBioPortal, Xena or the GDC do.
        The status may be 0/1, 1/2, TRUE/FALSE, Alive/Dead or 1:DECEASED.
    max_permutations : int, optional
        Drawing stops sooner once the p-value is precise. 100,000 by default, and fewer above 500 patients.
    seed : int

    Returns
    -------
    DataFrame
        One row: `n`, `events`, `statistic`, `df`, the permutation `p_value` (never 0) with its 95% interval
        `p_lower` to `p_upper`, the chi-square `p_chisq`, and `permutations`. ``attrs["left_out"]`` maps each
        patient who was left out to the reason.
    """
    subjects, survival = with_survival(subtypes, clinical, time, event)
    return subjects.report(pd.DataFrame([compare_groups(survival, subjects.codes, max_permutations, seed)]))


def pairwise_survival(
    subtypes: Any,
    clinical: Any,
    *,
    time: str | None = None,
    event: str | None = None,
    max_permutations: int | None = 20_000,
    seed: int = 0,
) -> pd.DataFrame:
    """`survival_test` for each pair of subtypes.

    Parameters
    ----------
    subtypes, clinical, time, event, max_permutations, seed
        As for `survival_test`.

    Returns
    -------
    DataFrame
        `subtype`, `other`, the columns of `survival_test`, and `p_adjusted` by Holm's method.
    """
    subjects, survival = with_survival(subtypes, clinical, time, event)
    rows = []
    for subtype, other in combinations(subjects.subtypes, 2):
        pair = subjects.labels.isin([subtype, other]).to_numpy()
        test = compare_groups(survival[pair], subjects.codes[pair], max_permutations, seed)
        rows.append({"subtype": subtype, "other": other, **test})
    tests = pd.DataFrame(rows, columns=["subtype", "other", *TEST_COLUMNS])
    return subjects.report(tests.assign(p_adjusted=holm(tests["p_value"])))
