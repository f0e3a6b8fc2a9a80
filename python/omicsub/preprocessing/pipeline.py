"""A cohort's preprocessing in three stages, each with a type of its own: annotated, transformed, standardised.

A stage takes over the matrices of the one before, unless they are read-only: then it copies those that it changes.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse

from omicsub.aliases import Kinds, PerPatient
from omicsub.clinical.variables import one_row_each
from omicsub.cohort.alignment import Cohort
from omicsub.cohort.omic import Omic
from omicsub.cohort.sample_ids import match_ids
from omicsub.errors import InputError, listing, warn
from omicsub.limits import check_memory
from omicsub.preprocessing.batches import LARGE_BATCH
from omicsub.preprocessing.covariates import Term, design_matrix, fit_terms
from omicsub.preprocessing.filters import drop_failed_assays, drop_incomplete_patients, usable_features, varies
from omicsub.preprocessing.kinds import DISCRETE, Encoding, declared_kinds, detect_encoding
from omicsub.preprocessing.recipes import Recipe
from omicsub.preprocessing.scaler import Scaler
from omicsub.preprocessing.scaler_fitting import fit_scaler, shortlist
from omicsub.preprocessing.transforms import Transform, fit_transform
from omicsub.progress import track
from omicsub.record.fields import OmicRecord


@dataclass(frozen=True)
class Annotated:
    """The aligned values as given, with what is known about them."""

    cohort: Cohort
    encodings: dict[str, Encoding]
    batch: pd.Series | None  # by patient key, as is `adjust`
    adjust: pd.DataFrame | None
    terms: list[Term]

    def batches(self, omic: Omic) -> np.ndarray:
        return np.zeros(len(omic.patients)) if self.batch is None else self.batch[omic.patients].to_numpy()

    def design(self, omic: Omic) -> np.ndarray:
        covariates = pd.DataFrame() if self.adjust is None else self.adjust
        return np.asarray(design_matrix(self.terms, covariates.reindex(omic.patients)), np.float32)


@dataclass(frozen=True)
class Transformed:
    """Counts as depth-corrected log2, mutations as 0 and 1. Every feature is still there, and missing cells are NaN."""

    cohort: Cohort
    annotated: Annotated
    recipe: Recipe
    transforms: dict[str, Transform]
    varied: dict[str, np.ndarray]  # which features differ between patients, as given


@dataclass(frozen=True)
class Standardised:
    """What a fit starts from."""

    cohort: Cohort
    scalers: list[Scaler]
    records: list[OmicRecord]  # also of the omics that the filters emptied


def annotate(cohort: Cohort, kinds: Kinds | None, batch: PerPatient | None, adjust: pd.DataFrame | None) -> Annotated:
    declared = declared_kinds(kinds, [omic.name for omic in cohort.omics])
    encodings = {omic.name: detect_encoding(omic, declared.get(omic.name, omic.kind)) for omic in cohort.omics}
    batches = None if batch is None else cohort.per_patient("batch", batch).astype(str)
    covariates = None if adjust is None else per_patient_table(cohort, adjust)
    for omic in cohort.omics:
        if encodings[omic.name].kind not in DISCRETE:
            omic.make_dense()
            drop_failed_assays(omic, encodings[omic.name].kind, cohort.dropped)
    cohort.drop_patients_without_data("none of their assays has usable values")
    return Annotated(cohort, encodings, batches, covariates, [] if covariates is None else fit_terms(covariates))


def per_patient_table(cohort: Cohort, covariates: pd.DataFrame) -> pd.DataFrame:
    """In the order of the cohort's patients, and missing where a value is not known."""
    ours = cohort.names.index if cohort.named else pd.RangeIndex(len(cohort.names))
    covariates = covariates.set_axis(match_ids(covariates.index, ours, "`adjust`", "the omics"))
    if not (theirs := covariates.index.isin(cohort.patients)).any():
        raise InputError(f"`adjust` has {listing(covariates.index, 3)}, and none of the patients of the omics.")
    return one_row_each(covariates[theirs]).reindex(cohort.patients)


def _next_stage(cohort: Cohort) -> Cohort:
    """The same matrices under a new cohort, from which patients and features can be dropped."""
    dropped = replace(cohort.dropped, entries=list(cohort.dropped.entries))
    return replace(cohort, omics=[replace(omic) for omic in cohort.omics], dropped=dropped)


def subset(cohort: Cohort, patients: pd.Index) -> Cohort:
    part = _next_stage(cohort)
    for omic in part.omics:
        omic.keep_patients(omic.patients.isin(patients))
    omics = [omic for omic in part.omics if len(omic.patients)]
    return replace(part, omics=omics, names=part.names[part.names.index.isin(patients)])


def protect(cohort: Cohort) -> None:
    """Make later stages work on copies."""
    for omic in cohort.omics:
        if not sparse.issparse(omic.values):
            omic.values.flags.writeable = False


def _make_writable(omic: Omic) -> None:
    omic.make_dense()
    if not omic.values.flags.writeable:
        check_memory(f"Omic {omic.name!r}", omic.values.nbytes)
        omic.values = omic.values.copy()


def transform(annotated: Annotated, recipe: Recipe) -> Transformed:
    cohort, transforms, varied = _next_stage(annotated.cohort), {}, {}
    for omic in cohort.omics:
        encoding, varied[omic.name] = annotated.encodings[omic.name], varies(omic.values)
        own = transforms[omic.name] = fit_transform(omic.values, encoding, recipe, varied[omic.name])
        if sparse.issparse(omic.values) and own.name == "mutated":
            omic.values = omic.values.sign()
        elif own.changes_values or sparse.issparse(omic.values):
            _make_writable(omic)
            own.apply(omic.values)
    return Transformed(cohort, annotated, recipe, transforms, varied)


def standardise(transformed: Transformed) -> Standardised:
    cohort, annotated, recipe = _next_stage(transformed.cohort), transformed.annotated, transformed.recipe
    usable = {}
    for omic in cohort.omics:
        usable[omic.name] = usable_features(omic, transformed.varied[omic.name], recipe, cohort.dropped)
        if sparse.issparse(omic.values):
            continue
        if recipe.most_features and annotated.batch is None and not annotated.terms:
            usable[omic.name] = shortlist(omic, usable[omic.name], recipe.most_features, cohort.dropped)
        omic.keep_features(usable[omic.name])
        _make_writable(omic)
    if recipe.most_missing_per_patient < 1:
        drop_incomplete_patients(cohort, recipe.most_missing_per_patient)
    scalers, records = [], []
    for omic in track(cohort.omics, "Preprocessing omics"):
        kind, batches = annotated.encodings[omic.name].kind, annotated.batches(omic)
        own = transformed.transforms[omic.name].of_features(usable[omic.name])
        scaler = fit_scaler(omic, kind, own, recipe, batches, annotated.design(omic), cohort.dropped)
        record = OmicRecord(omic.name, kind, len(omic.patients), len(usable[omic.name]), len(omic.features))
        sizes = np.unique(batches, return_counts=True)[1]
        small = int((sizes < LARGE_BATCH).sum()) if len(sizes) > 1 else 0
        records.append(with_steps(replace(record, small_batches=small), scaler, recipe))
        scalers += [scaler] if scaler else []
    if emptied := [omic.name for omic in cohort.omics if omic.features.empty]:
        problem = f"No feature of {listing(emptied)} passes this preset's filters on variance and missing values"
        if not scalers:
            raise InputError(f"{problem}.")
        warn(f"{problem}, so it was left out.")
        cohort.omics = [omic for omic in cohort.omics if not omic.features.empty]
        cohort.drop_patients_without_data("none of their omics passed the filters")
    return Standardised(cohort, scalers, records)


def with_steps(record: OmicRecord, scaler: Scaler | None, recipe: Recipe) -> OmicRecord:
    record = replace(
        record,
        most_missing_per_feature=recipe.most_missing_per_feature,
        most_missing_per_patient=recipe.most_missing_per_patient,
        zero_fill=recipe.zero_fill,
        least_variance=recipe.least_variance,
        fewest_features=recipe.fewest_features,
        most_features=recipe.most_features,
    )
    if scaler is None:
        return record
    return replace(
        record,
        zero_is_missing=scaler.transform.zero_is_missing,
        given_logged=scaler.transform.logged,
        diploid=scaler.transform.diploid * (scaler.transform.name == "calls"),
        by_ploidy=scaler.transform.by_ploidy,
        log_base=scaler.transform.log_base,
        depth_corrected=len(scaler.transform.depth_reference) > 0,
        transform=scaler.transform.name,
        pseudocount=scaler.transform.pseudocount,
        detection_adjusted=scaler.detection is not None,
        batches=len(scaler.centring.centres),
        adjusted=len(scaler.centring.slopes) > 0,
        z_scored=scaler.kind != "as_is",
        clip=scaler.clip,
        sqrt_sd_scaled=scaler.kind != "as_is" and recipe.by_kind,
    )
