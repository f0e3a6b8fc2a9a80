"""Whether the subtypes follow something other than the tumours' biology."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress

import numpy as np
import pandas as pd
from scipy import stats

from omicsub.aliases import Clinical, Kinds, Omics, PerPatient, Subtypes
from omicsub.cohort.omic import Omic
from omicsub.docstrings import documented
from omicsub.errors import InputError, require_seed
from omicsub.evidence.association import MOST_CATEGORIES, association_table
from omicsub.evidence.features.measurements import as_clustered, prepare_like_fit
from omicsub.evidence.subjects import Subjects
from omicsub.integration.prepare import PreparedCohort
from omicsub.io.inputs import as_clinical
from omicsub.preprocessing.transforms import decoding
from omicsub.progress import reporting
from omicsub.record.fit import Fit
from omicsub.spelling import plain_name

COLUMNS = ["check", "variable", "n", "test", "measure", "effect", "p_value", "alarm", "advice"]
# Plain names of the clinical columns that each check looks at.
CLINICAL_CHECKS = {
    "sex": r"(patient|demographic)?(sex|gender)(demographic|atbirth)?",
    "batch": r".*batch.*|(cohort|study|dataset|(tmt)?plex|plate|(sequencing|seq)?run|(array)?platform|sentrix|slide"
    r"|chip)(id|number)?",
    "site": r"(tissuesource|study|collection|sequencing)?(site|center|centre|hospital|institution|tss)(code|id|name)?",
    "purity": r".*purity.*|.*cellularity|(percent)?tumou?r(cell)?(content|fraction|nuclei).*",
    "mutation burden": r"tmb.*|(tumou?r)?mutation(al)?(count|burden|load|rate)",
}
CATEGORICAL = ("sex", "batch", "site", "missing assays")
ADVICE = {
    "sex": "Refit with `adjust` for sex, and without `keep_sex`.",
    "batch": "Refit with these as `batch`.",
    "site": "Refit with the sites as `batch`.",
    "purity": "Refit with `adjust` for purity.",
    "depth": "Refit with `adjust` for the log library size, or without the shallowest samples.",
    "mutation burden": "Unless hypermutation is the finding, refit with `adjust` for the log burden.",
    "missing assays": "Refit on the omics that nearly all patients have.",
}
CRAMERS_V, CORRELATION_RATIO = "Cramer's V, bias-corrected", "correlation ratio of the ranks"
OF_ONE_SUBTYPE = f"{CRAMERS_V}, against all other subtypes"
LARGE_EFFECT = {CRAMERS_V: 0.5, OF_ONE_SUBTYPE: 0.7, CORRELATION_RATIO: 0.7}
ALARM_P = 0.01
_BARCODE = r"(?i)^TCGA[-._ ](?P<site>\w\w)[-._ ]\w{4}(?:[-._ ]\w+[-._ ]\w+[-._ ](?P<plate>\w{4}))?"
Variable = tuple[str, str, pd.Series]  # the check, the variable's name, and its values by patient key


def _clinical_variables(clinical: pd.DataFrame) -> Iterator[Variable]:
    for name, column in clinical.items():
        for check, pattern in CLINICAL_CHECKS.items():
            if re.fullmatch(pattern, plain_name(name)):
                yield check, str(name), column


def _barcode_parts(names: pd.Index, patients: pd.Index) -> pd.DataFrame:
    return names.astype(str).str.extract(_BARCODE).set_axis(patients)


def _omic_variables(omic: Omic, prepared: PreparedCohort) -> Iterator[Variable]:
    """`omic` has the values as given."""
    encoding = prepared.annotated.encodings[omic.name]
    yield "batch", f"plate in the barcodes of {omic.name}", _barcode_parts(omic.typed, omic.patients)["plate"]
    if encoding.kind == "mutation":
        yield (
            "mutation burden",
            f"mutated genes in {omic.name}",
            pd.Series((omic.values > 0).sum(axis=1), omic.patients),
        )
    elif encoding.kind == "counts":
        counts = (decoding(encoding).normalised_counts(row[None].copy()) for row in omic.values)
        totals, detected = np.transpose([(np.nansum(row, dtype=float), np.sum(row > 0)) for row in counts])
        if totals.std() > 0.02 * totals.mean():  # and not shares of a fixed total
            yield "depth", f"library size of {omic.name}", pd.Series(totals, omic.patients)
        yield "depth", f"features detected in {omic.name}", pd.Series(detected, omic.patients)


def _cohort_variables(fit: Fit, prepared: PreparedCohort) -> Iterator[Variable]:
    cohort = prepared.annotated.cohort
    with suppress(InputError):  # a tie with an omic that was not clustered is a finding, and no confounder
        cohort = as_clustered(fit, prepared).annotated.cohort
    if prepared.annotated.batch is not None:
        yield "batch", "the batches that were removed", prepared.annotated.batch
    patterns = np.unique(cohort.present(), axis=0, return_inverse=True)[1].ravel()
    yield "missing assays", "which omics a patient has", pd.Series(patterns, cohort.patients)
    for omic in cohort.omics:
        yield from _omic_variables(omic, prepared)
    with suppress(InputError):  # omics that no fit could use still tell the rest
        if (sex := prepared.sex.groups) is not None:
            yield "sex", "sex inferred from the omics", sex


def _as_categories(values: pd.Series) -> pd.Series:
    """The rarest levels are pooled, so that a cohort of many small sites can be tested."""
    counts = (text := values.dropna().astype(str).str.strip().str.lower()).value_counts()
    return "level " + text.where(text.isin(counts.index[counts > 2][: MOST_CATEGORIES - 1]), "")


def _cramers_v(labels: pd.Series, values: pd.Series) -> float:
    """With Bergsma's (2013) correction: without it, many small sites have a large V by chance."""
    counts = stats.contingency.crosstab(pd.factorize(labels)[0], pd.factorize(values)[0]).count
    n, free = len(labels), np.array(counts.shape) - 1
    excess = max(stats.chi2_contingency(counts, correction=False).statistic / n - free.prod() / (n - 1), 0)
    return min(float(np.sqrt(excess / (free - free**2 / (n - 1)).min())), 1)


def _test(check: str, name: str, values: pd.Series, subjects: Subjects, seed: int) -> dict[str, object] | None:
    values = values[values.index.isin(subjects.labels.index)].dropna().groupby(level=0).first()
    values = _as_categories(values) if check in CATEGORICAL else values
    if values.nunique() < 2 or subjects.labels[values.index].nunique() < 2:
        return None
    known = Subjects.of(subjects.labels[values.index])
    test = association_table(known, values.to_frame(name), [name], seed).iloc[0]
    if np.isnan(test["p_value"]):
        return None
    measure, effect = CORRELATION_RATIO, np.sqrt(test["effect_size"])
    if test["test"] != "Kruskal-Wallis":
        labels = known.labels[values.index]
        measure, effect = CRAMERS_V, _cramers_v(labels, values)
        # One subtype of many that is one batch hardly shows in the whole table.
        alone = {subtype: _cramers_v(labels == subtype, values) for subtype in known.subtypes}
        if effect < LARGE_EFFECT[measure] and max(alone.values()) >= LARGE_EFFECT[OF_ONE_SUBTYPE]:
            subtype = max(alone, key=alone.__getitem__)
            name, measure, effect = f"{name}, for subtype {subtype}", OF_ONE_SUBTYPE, alone[subtype]
    alarm = bool(effect >= LARGE_EFFECT[measure] and test["p_value"] <= ALARM_P)
    row = [
        check,
        name,
        test["n"],
        test["test"],
        measure,
        effect,
        test["p_value"],
        alarm,
        ADVICE[check] if alarm else None,
    ]
    return dict(zip(COLUMNS, row, strict=True))


def audit_table(
    fit: Fit, subjects: Subjects, prepared: PreparedCohort | None, clinical: pd.DataFrame | None, seed: int
) -> pd.DataFrame:
    patients = subjects.labels.index
    variables = [] if clinical is None else list(_clinical_variables(subjects.copy().rows(clinical)))
    variables.append(("site", "tissue source site in the barcodes", _barcode_parts(patients, patients)["site"]))
    variables += [] if prepared is None else _cohort_variables(fit, prepared)
    rows = filter(None, (_test(*variable, subjects, seed) for variable in variables))
    table = pd.DataFrame(list(rows), columns=COLUMNS).astype({"alarm": bool, "advice": object})
    return table.sort_values(["alarm", "effect"], ascending=False, kind="stable", ignore_index=True)


@reporting()
@documented()
def audit_subtypes(
    subtypes: Subtypes,
    omics: Omics | None = None,
    clinical: Clinical | None = None,
    *,
    kinds: Kinds | None = None,
    batch: PerPatient | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """Test any labels against sex, batch, site, purity, depth, mutation burden and the pattern of missing assays.

    Sex, batch, site and purity come from clinical columns with a usual name for them, sex also from the omics, and
    sites and plates from TCGA barcodes. A check that the inputs can't support has no row.

    Parameters
    ----------
    {subtypes}
    omics : dict of DataFrame, MuData or path, optional
        For depth, mutation burden and missing assays; of a fit, only the omics that it clustered count.
    clinical : DataFrame or path, optional
        A table with one row per patient.
    {kinds_and_batch_of_fit}
    {seed}

    Returns
    -------
    DataFrame
        One row per `check` and `variable`, the largest first: `n`, the `test` and its `p_value`, and the `effect` from
        0 to 1 by the stated `measure`. `alarm` marks p <= 0.01 with a Cramer's V of 0.5 (0.7 for one subtype
        against the rest) or a correlation ratio of 0.7, and `advice` then says how to refit.

    Examples
    --------
    >>> import omicsub
    >>> omics, clinical = omicsub.example_cohort()
    >>> omicsub.audit_subtypes(clinical["sex"], omics, clinical).query("alarm")["check"].tolist()
    ['sex']
    """
    if omics is None and (kinds is not None or batch is not None):
        raise InputError("`kinds` and `batch` describe the omics, but no omics were given.")
    fit, table = Fit.of(subtypes), None if clinical is None else as_clinical(clinical)
    subjects = Subjects.of(fit)
    prepared = None if omics is None else prepare_like_fit(fit, subjects, omics, kinds, batch)
    return subjects.report(audit_table(fit, subjects, prepared, table, require_seed(seed)))
