"""Several labelings of one cohort, side by side."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score
from sklearn.metrics.cluster import contingency_matrix

from omicsub.aliases import Clinical, Subtypes
from omicsub.clinical.endpoints import has_survival
from omicsub.clinical.survival import Survival, find_survival
from omicsub.clinical.variables import tidy_column
from omicsub.cohort.sample_ids import match_ids, patient_keys
from omicsub.docstrings import documented
from omicsub.errors import InputError, listing, once_each, require_seed
from omicsub.evidence.adjustment import significant
from omicsub.evidence.association import association_table, variables_of
from omicsub.evidence.subjects import Subjects
from omicsub.evidence.survival.logrank import overall_test
from omicsub.io.inputs import as_clinical
from omicsub.progress import reporting, track

KNOWN = """
    known : str or labels, optional
        Established subtypes: a column of `clinical`, or labels named by sample."""


def agreement(first: pd.Series, second: pd.Series) -> dict[str, float]:
    """On the patients that both label."""
    shared = first.index.intersection(second.index)
    if len(shared) < 2:
        return dict.fromkeys(["ari", "nmi", "accuracy"], np.nan)
    a, b = (pd.factorize(labels[shared])[0] for labels in (first, second))
    table = contingency_matrix(a, b)
    matched = table[linear_sum_assignment(table, maximize=True)].sum()
    return {"ari": adjusted_rand_score(a, b), "nmi": normalized_mutual_info_score(a, b), "accuracy": matched / len(a)}


@dataclass(frozen=True)
class Criteria:
    """What labelings are compared on. It can be made, and so checked, before any of them is fitted."""

    clinical: pd.DataFrame | None
    survival: Survival | None
    known: Subjects | None
    variables: list[str]

    @classmethod
    def of(cls, clinical: pd.DataFrame | None, survival: Survival | None, known: Subtypes | None) -> Criteria:
        variables = [] if clinical is None else variables_of(clinical, survival)
        if isinstance(known, str):
            if clinical is None or known not in clinical.columns:
                raise InputError(f"clinical has no column {known!r} of known subtypes.")
            known, variables = tidy_column(clinical[known]), [name for name in variables if name != known]
        return cls(clinical, survival, None if known is None else Subjects.of(known), variables)

    @classmethod
    def find(
        cls,
        clinical: Clinical | None,
        known: Subtypes | None,
        endpoint: str | None,
        time: str | None,
        event: str | None,
        time_unit: str | None,
        horizon: float | None,
        strata: Sequence[str] | str | None,
    ) -> Criteria:
        options = (endpoint, time, event, time_unit, horizon, strata)
        named = [option for option in options if option is not None]
        if clinical is None:
            if named:
                raise InputError(f"{named[0]!r} was given for survival, but no `clinical` table.")
            return cls.of(None, None, known)
        table = as_clinical(clinical)
        survival = find_survival(table, *options) if named or has_survival(table.columns) else None
        return cls.of(table, survival, known)


def comparison_table(
    labelings: Mapping[str, Subtypes], against: Criteria, seed: int, tests: Mapping[str, pd.DataFrame] | None = None
) -> pd.DataFrame:
    """`tests` has the log-rank tests that were already made, by the name of the labeling."""
    everyone = {str(name): Subjects.of(labels) for name, labels in labelings.items()}
    references = ({} if against.known is None else {"known": against.known}) | everyone
    rows = []
    left_out: dict[str, str] = {}
    tested: dict[tuple[object, ...], pd.DataFrame] = {}  # methods often agree to the patient
    with once_each():
        for name, subjects in track(everyone.items(), "Comparing labelings"):
            sizes = subjects.labels.value_counts()
            row = {"labeling": name, "n": sizes.sum(), "k": len(sizes), "sizes": ", ".join(map(str, sizes))}
            if against.survival is not None:
                followed = subjects.copy()
                survival = followed.follow(against.survival)
                partition = tuple(zip(followed.labels.index, pd.factorize(followed.codes)[0], strict=True))
                if tests and name in tests:
                    tested[partition] = tests[name]
                elif partition not in tested:
                    tested[partition] = overall_test(followed, survival, None, seed)
                row |= followed.report(tested[partition]).loc[0, ["p_value", "p_chisq"]].to_dict()
                left_out |= followed.left_out
            if against.clinical is not None:
                met = subjects.copy()
                ties = significant(met.report(association_table(met, against.clinical, against.variables, seed)))
                row |= {"n_associated": len(ties), "associated": ", ".join(map(str, ties["variable"]))}
            for other, reference in references.items():
                keys = match_ids(reference.ids, subjects.ids, repr(other), repr(name))
                theirs = reference.labels.rename(index=dict(zip(patient_keys(reference.ids), keys, strict=True)))
                row |= {f"{measure}_{other}": value for measure, value in agreement(subjects.labels, theirs).items()}
            rows.append(row)
    result = pd.DataFrame(rows).assign(**({} if against.survival is None else against.survival.source))
    if len(references) > 1 and len(alone := result["labeling"][result.filter(regex="^ari_").count(axis=1) < 2]):
        raise InputError(f"{listing(alone)} shares no patients with the other labelings: name its labels by sample.")
    result.attrs["left_out"] = left_out
    return result


@reporting()
@documented(known=KNOWN)
def compare_subtypes(
    labelings: Mapping[str, Subtypes],
    clinical: Clinical | None = None,
    *,
    known: Subtypes | None = None,
    endpoint: str | None = None,
    time: str | None = None,
    event: str | None = None,
    time_unit: str | None = None,
    horizon: float | None = None,
    strata: Sequence[str] | str | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """Put any number of labelings side by side.

    Parameters
    ----------
    labelings : dict
        Fits, or labels named by sample, each under its own name.
    clinical : DataFrame or path, optional
        A table with one row per patient. Without it, only sizes and agreement are given.
    {known}
    {survival_columns}
    {time_unit}
    {horizon}
    {strata}
    {seed}

    Returns
    -------
    DataFrame
        One row per `labeling`: `n`, `k`, `sizes`, the survival `p_value` and `p_chisq`, the number and names of the
        clinical variables associated at a false discovery rate of 0.05, for the known labels and every labeling its
        `ari_<name>`, `nmi_<name>` and matched `accuracy_<name>`, and the `endpoint`, `time_column` and `event_column`
        of the survival test.

    Examples
    --------
    >>> import omicsub
    >>> _, clinical = omicsub.simulate_cohort(60, (20,), 3)
    >>> labelings = {"three": clinical["subtype"], "two": clinical["subtype"] == 1}
    >>> omicsub.compare_subtypes(labelings)["k"].tolist()
    [3, 2]
    """
    if not isinstance(labelings, Mapping) or not labelings:
        raise InputError("labelings must be one or more fits or sets of labels, each with a name.")
    against = Criteria.find(clinical, known, endpoint, time, event, time_unit, horizon, strata)
    return comparison_table(labelings, against, require_seed(seed))
