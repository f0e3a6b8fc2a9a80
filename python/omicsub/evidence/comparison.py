"""Several labelings of one cohort, side by side."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score
from sklearn.metrics.cluster import contingency_matrix

from omicsub.clinical.survival import has_outcomes
from omicsub.clinical.variables import tidy_column
from omicsub.errors import InputError, listing, once_each
from omicsub.evidence.adjustment import significant
from omicsub.evidence.association import clinical_association
from omicsub.evidence.subjects import Subjects
from omicsub.evidence.survival.logrank import survival_test
from omicsub.io.inputs import as_clinical


def agreement(first: pd.Series, second: pd.Series) -> dict[str, float]:
    """On the patients that both label."""
    shared = first.index.intersection(second.index)
    if len(shared) < 2:
        return dict.fromkeys(["ari", "nmi", "accuracy"], np.nan)
    a, b = (pd.factorize(labels[shared])[0] for labels in (first, second))
    table = contingency_matrix(a, b)
    matched = table[linear_sum_assignment(table, maximize=True)].sum()
    return {"ari": adjusted_rand_score(a, b), "nmi": normalized_mutual_info_score(a, b), "accuracy": matched / len(a)}


def compare_subtypes(
    labelings: Mapping[str, Any],
    clinical: Any = None,
    *,
    known: Any = None,
    time: str | None = None,
    event: str | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """Put any number of labelings side by side.

    Parameters
    ----------
    labelings : dict
        Fits, or labels named by sample, each under its own name.
    clinical, time, event, seed
        As for `survival_test`; without `clinical`, only sizes and agreement are given.
    known : str or labels, optional
        Established subtypes: a column of `clinical`, or labels named by sample.

    Returns
    -------
    DataFrame
        One row per `labeling`: `n`, `k`, `sizes`, the survival `p_value` and `p_chisq`, the number and names of the
        clinical variables associated at a false discovery rate of 0.05, and for the known labels and every labeling
        its `ari_<name>`, `nmi_<name>` and matched `accuracy_<name>`.
    """
    if not isinstance(labelings, Mapping) or not labelings:
        raise InputError("labelings must be one or more fits or sets of labels, each with a name.")
    table = None if clinical is None else as_clinical(clinical)
    everyone = {str(name): Subjects.of(labels) for name, labels in labelings.items()}
    references = dict(everyone)
    if isinstance(known, str):
        if table is None or known not in table.columns:
            raise InputError(f"clinical has no column {known!r} of known subtypes.")
        known, table = tidy_column(table[known]), table.drop(columns=known)
    if known is not None:
        references = {"known": Subjects.of(known), **references}
    rows = []
    left_out: dict[str, str] = {}
    with once_each():
        for name, subjects in everyone.items():
            sizes = subjects.labels.value_counts()
            row = {"labeling": name, "n": sizes.sum(), "k": len(sizes), "sizes": ", ".join(map(str, sizes))}
            if table is not None:
                labels = subjects.labels if subjects.named else labelings[name]
                if time or event or has_outcomes(table):
                    test = survival_test(labels, table, time=time, event=event, seed=seed)
                    row |= test.loc[0, ["p_value", "p_chisq"]].to_dict()
                    left_out |= test.attrs["left_out"]
                covariates = table.drop(columns=[column for column in (time, event) if column])
                ties = significant(clinical_association(labels, covariates, seed=seed))["variable"]
                row |= {"n_associated": len(ties), "associated": ", ".join(map(str, ties))}
            for other, reference in references.items():
                if not (subjects.named or reference.named) and subjects.given != reference.given:
                    raise InputError(f"{listing([name, other])} have no sample names and differ in length.")
                row |= {f"{m}_{other}": value for m, value in agreement(subjects.labels, reference.labels).items()}
            rows.append(row)
    result = pd.DataFrame(rows)
    if len(references) > 1 and len(alone := result["labeling"][result.filter(regex="^ari_").count(axis=1) < 2]):
        raise InputError(f"{listing(alone)} shares no patients with the other labelings: name its labels by sample.")
    result.attrs["left_out"] = left_out
    return result
