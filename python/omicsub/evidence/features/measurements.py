"""The omics of the labelled patients, on the scale on which their values are compared."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse

from omicsub.aliases import Kinds, Omics, PerPatient, Subtypes
from omicsub.cohort.alignment import align
from omicsub.cohort.containers import Table, dense
from omicsub.cohort.sample_ids import patient_keys
from omicsub.errors import InputError, listing
from omicsub.evidence.subjects import Subjects
from omicsub.integration.prepare import PreparedCohort, prepare
from omicsub.io.inputs import as_tables
from omicsub.preprocessing.centring import centre
from omicsub.preprocessing.kinds import DISCRETE, declared_kinds
from omicsub.preprocessing.moments import column_moments
from omicsub.preprocessing.pipeline import subset
from omicsub.record.fit import Fit


@dataclass
class Measured:
    name: str
    kind: str
    # Counts as depth-corrected log2, mutations as 0/1 and maybe sparse, the rest as given; missing cells stay NaN.
    values: np.ndarray | sparse.csc_array
    patients: pd.Index
    features: pd.Index

    def columns(self, which: slice | np.ndarray) -> np.ndarray:
        return dense(self.values[:, which])

    def filled(self, rows: np.ndarray, columns: slice) -> np.ndarray:
        """A copy with the feature's mean in missing cells, and in rows of -1: the patients who lack the omic."""
        values = self.columns(columns)
        part = values[rows]
        part[rows < 0] = np.nan
        return np.where(missing, column_moments(values)[0], part) if (missing := np.isnan(part)).any() else part

    def of_features(self, keep: np.ndarray) -> Measured:
        return self if keep.all() else replace(self, values=self.values[:, keep], features=self.features[keep])

    def frame(self, features: Iterable[str]) -> pd.DataFrame:
        names = list(features)
        return pd.DataFrame(self.columns(self.features.get_indexer(names)), self.patients, names)


def _spelt_as_labels(name: str, table: Table, subjects: Subjects) -> Table:
    if table.samples is None and not subjects.named:
        return table
    keys = subjects.spelt(table.sample_names, f"omic {name!r}")
    samples = table.sample_names.astype(object).where(keys == patient_keys(table.sample_names), keys)
    return replace(table, samples=samples, aliquots=table.own_names)


def prepare_like_fit(
    fit: Fit, subjects: Subjects, omics: Omics, kinds: Kinds | None, batch: PerPatient | None, reusable: bool = False
) -> PreparedCohort:
    """The labelled patients' omics, with the fit's kinds, batches and covariates unless others are given."""
    tables = as_tables(omics, single_use=True)
    tables = {name: _spelt_as_labels(name, table, subjects) for name, table in tables.items()}
    cohort = align(tables, linked=False)
    subjects.meet(cohort.patients, "the omics")
    cohort = subset(cohort, subjects.labels.index)
    declared = (fit.record.kinds if fit.record else {}) | declared_kinds(kinds, list(tables))
    batch = fit.batch if batch is None else batch
    if batch is None and fit.record and fit.record.had_batches:
        raise InputError("This fit removed batch effects, but its release did not store the batches: give `batch`.")
    own_kinds = {omic.name: declared[omic.name] for omic in cohort.omics if omic.name in declared}
    keep_sex = bool(fit.record and fit.record.params.get("keep_sex"))
    return prepare(cohort, own_kinds, batch, fit.adjust, reusable=reusable, keep_sex=keep_sex)  # type: ignore[arg-type]


def as_clustered(fit: Fit, prepared: PreparedCohort) -> PreparedCohort:
    """Just the omics that the fit was made on: the evidence may be given more."""
    given = [omic.name for omic in prepared.annotated.cohort.omics]
    if fit.record is None or len(given) == len(fit.record.omics) == 1:
        return prepared
    if lacking := [omic.omic for omic in fit.record.omics if omic.features_used and omic.omic not in given]:
        raise InputError(f"The fit was made on {listing(lacking)} too, but the omics given are {listing(given)}.")
    return prepared.of_omics(fit.record.kinds)


def measure(prepared: PreparedCohort, subjects: Subjects) -> list[Measured]:
    subjects.keep(prepared.transformed.cohort.patients, "no usable omic")
    return measure_patients(prepared, subjects.labels.index)


def measure_patients(prepared: PreparedCohort, patients: pd.Index) -> list[Measured]:
    """Calls stay calls; other omics have the batches' and covariates' effects taken out."""
    annotated, measured = prepared.annotated, []
    for omic in subset(prepared.transformed.cohort, patients).omics:
        kind, values = annotated.encodings[omic.name].kind, omic.values
        if kind not in DISCRETE and (annotated.batch is not None or annotated.terms):
            mean = column_moments(values := values.copy())[0]
            centre(values, annotated.batches(omic), annotated.design(omic))
            values += mean
        values = values.tocsc() if sparse.issparse(values) else values
        measured.append(Measured(omic.name, kind, values, omic.patients, omic.features))
    return measured


def measure_subtypes(
    subtypes: Subtypes, omics: Omics, kinds: Kinds | None, batch: PerPatient | None
) -> tuple[Subjects, list[Measured]]:
    fit = Fit.of(subtypes)
    subjects = Subjects.of(fit)
    return subjects, measure(prepare_like_fit(fit, subjects, omics, kinds, batch), subjects)
