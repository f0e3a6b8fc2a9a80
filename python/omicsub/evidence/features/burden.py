"""Each patient's mutation burden and fraction of the genome altered, and how the subtypes differ in them."""

from __future__ import annotations

import numpy as np
import pandas as pd
from scipy import sparse, stats

from omicsub.aliases import OmicLike, Subtypes
from omicsub.cohort.containers import dense
from omicsub.cohort.omic import Omic
from omicsub.docstrings import documented
from omicsub.errors import InputError
from omicsub.evidence.adjustment import benjamini_hochberg
from omicsub.evidence.features.alterations import DESCRIPTIONS, labelled_omic, mutation_calls
from omicsub.evidence.features.copy_number import THRESHOLD, copy_number_calls, require_threshold
from omicsub.evidence.subjects import Subjects

MUTATION_BURDEN = "mutation_burden"
FRACTIONS = {"fraction_altered": (-1, 1), "fraction_gained": (1,), "fraction_lost": (-1,)}


def _rows(omic: Omic, subjects: Subjects, measure: str, unit: str, values: np.ndarray | pd.Series) -> pd.DataFrame:
    labels = subjects.labels[omic.patients].to_numpy()
    columns = {"sample": omic.typed, "subtype": labels, "measure": measure, "unit": unit}
    return subjects.in_named_order(pd.DataFrame(columns | {"value": np.asarray(values, float)})).dropna(subset="value")


def mutation_burden(omic: Omic, subjects: Subjects) -> pd.DataFrame:
    calls = mutation_calls(omic).values
    if omic.records is None:
        counts = calls.sum(axis=1) if sparse.issparse(calls) else np.nansum(calls, axis=1)
        return _rows(omic, subjects, MUTATION_BURDEN, "mutated genes", counts)
    counts = omic.records["sample"].value_counts().reindex(omic.patients, fill_value=0)
    return _rows(omic, subjects, MUTATION_BURDEN, "non-silent variants", counts)


def fractions_altered(omic: Omic, subjects: Subjects, threshold: float = THRESHOLD) -> pd.DataFrame:
    if omic.records is not None and "bases" in omic.records:
        segments, unit = omic.records, "share of segmented bases"
        signs = np.sign(segments["ratio"]) * (segments["ratio"].abs() > threshold)
        amounts = segments["bases"].groupby([segments["sample"], signs.astype(int)]).sum().unstack(fill_value=0)
        amounts = amounts.reindex(columns=[-1, 0, 1], fill_value=0).reindex(omic.patients)
    else:
        called = copy_number_calls(omic, threshold)
        calls, unit = dense(called.calls.values), f"share of measured {called.unit}"
        amounts = pd.DataFrame({sign: (calls == sign).sum(axis=1) for sign in (-1, 0, 1)})
    shares = {name: amounts[list(signs)].sum(axis=1) / amounts.sum(axis=1) for name, signs in FRACTIONS.items()}
    return pd.concat([_rows(omic, subjects, name, unit, share) for name, share in shares.items()], ignore_index=True)


def burden_tests(burden: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for (measure, unit), own in burden.groupby(["measure", "unit"], sort=False):
        groups = dict(iter(own.groupby("subtype", observed=True)["value"]))
        testable = own["value"].nunique() > 1 and len(groups) > 1
        p_value = stats.kruskal(*groups.values()).pvalue if testable else np.nan
        for subtype, values in groups.items():
            rest = own["value"].drop(values.index)
            test = stats.mannwhitneyu(values, rest, method="asymptotic") if testable else None
            rows.append(
                {"measure": measure, "unit": unit, "subtype": subtype, "n": len(values), "median": values.median()}
                | {"lower_quartile": values.quantile(0.25), "upper_quartile": values.quantile(0.75)}
                | {"median_rest": rest.median(), "p_value": p_value, "p_rest": test.pvalue if test else np.nan}
            )
    table = pd.DataFrame(rows)
    return table.assign(p_rest_adjusted=benjamini_hochberg(table["p_rest"]))


@documented(**DESCRIPTIONS)
def burden_table(
    subtypes: Subtypes,
    mutations: OmicLike | None = None,
    segments: OmicLike | None = None,
    *,
    threshold: float = THRESHOLD,
) -> pd.DataFrame:
    """Each patient's mutation burden and fraction of the genome altered. Give mutations, segments or both.

    Parameters
    ----------
    {subtypes}
    {mutations}
    {segments}
    {threshold}

    Returns
    -------
    DataFrame
        `sample`, `subtype`, `measure` ("mutation_burden", "fraction_altered", "fraction_gained" or "fraction_lost"),
        the `unit` that the input allows, and `value`. The burden is a count, not a rate per megabase.

    Examples
    --------
    >>> import omicsub, pandas as pd
    >>> mutations = pd.DataFrame({"TP53": [1, 1, 0], "KRAS": [1, 0, 0]}, ["p1", "p2", "p3"])
    >>> omicsub.burden_table(pd.Series([1, 1, 2], mutations.index), mutations)["value"].tolist()
    [2.0, 1.0, 0.0]
    """
    if mutations is None and segments is None:
        raise InputError("Give `mutations`, `segments` or both.")
    subjects, threshold, tables = Subjects.of(subtypes), require_threshold(threshold), []
    for name, given in {"mutations": mutations, "segments": segments}.items():
        if given is not None:
            omic = labelled_omic(name, given, own := subjects.copy())
            tables.append(
                mutation_burden(omic, own) if name == "mutations" else fractions_altered(omic, own, threshold)
            )
            subjects.left_out |= own.left_out
    return subjects.report(pd.concat(tables, ignore_index=True))


@documented(**DESCRIPTIONS)
def subtype_burden(
    subtypes: Subtypes,
    mutations: OmicLike | None = None,
    segments: OmicLike | None = None,
    *,
    threshold: float = THRESHOLD,
) -> pd.DataFrame:
    """Compare the subtypes' mutation burden and fraction of the genome altered. Give mutations, segments or both.

    Parameters
    ----------
    {subtypes}
    {mutations}
    {segments}
    {threshold}

    Returns
    -------
    DataFrame
        One row per `measure` of `burden_table`, with its `unit`, and `subtype`: `n`, `median`, `lower_quartile`,
        `upper_quartile` and `median_rest`. `p_value` is the Kruskal-Wallis test across all subtypes; `p_rest` is
        Wilcoxon's of this one against the rest, and `p_rest_adjusted` its false discovery rate over the table.

    Examples
    --------
    >>> import omicsub, pandas as pd
    >>> mutations = pd.DataFrame({"TP53": [1, 1, 0], "KRAS": [1, 0, 0]}, ["p1", "p2", "p3"])
    >>> omicsub.subtype_burden(pd.Series([1, 1, 2], mutations.index), mutations)["median"].tolist()
    [1.5, 0.0]
    """
    burden = burden_table(subtypes, mutations, segments, threshold=threshold)
    table = burden_tests(burden)
    table.attrs = burden.attrs
    return table.astype({"subtype": burden["subtype"].dtype})
