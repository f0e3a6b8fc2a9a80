"""Giving new patients the training cohort's features and preprocessing."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from omicsub.cohort.alignment import Cohort, align
from omicsub.cohort.containers import Table
from omicsub.cohort.dropped import DropLog
from omicsub.cohort.omic import Omic, choose_features
from omicsub.cohort.sparse import Values
from omicsub.errors import InputError, listing, warn
from omicsub.preprocessing.covariates import Term, design_matrix
from omicsub.preprocessing.filters import varies
from omicsub.preprocessing.kinds import DISCRETE, detect_encoding, is_non_negative
from omicsub.preprocessing.pipeline import per_patient_table
from omicsub.preprocessing.recipes import DEFAULT
from omicsub.preprocessing.scaler import Scaler
from omicsub.preprocessing.transforms import Transform, fit_transform
from omicsub.record.fields import OmicRecord

LEAST_OVERLAP = 0.3
FEWEST_TO_RESCALE = 10
EXTREME_DEVIATION = 1.5


@dataclass
class NewPatients:
    cohort: Cohort
    values: list[Values]  # for each of the model's omics, the standardised rows of those who have it
    present: np.ndarray  # patients by the model's omics
    extreme: np.ndarray  # whose values lie far beyond the training patients'
    overlap: dict[str, float]  # the share of the model's features that each given omic has


def align_to_training(
    tables: dict[str, Table],
    scalers: list[Scaler],
    records: list[OmicRecord],
    terms: list[Term],
    adjust: pd.DataFrame | None,
    rescale: bool,
) -> NewPatients:
    known, widths = {scaler.omic: scaler for scaler in scalers}, {record.omic: record.features for record in records}
    unused = [record.omic for record in records if not record.features_used]
    tables = {name: table for name, table in tables.items() if name not in unused}
    if (unknown := [name for name in tables if name not in known]) or not tables:
        raise InputError(f"The model has no omic called {listing(unknown or unused)}; it has {listing(known, 20)}.")
    cohort = align(tables, linked=False, sort_features=False)
    for omic in cohort.omics:
        _check_positions(omic, known[omic.name], widths[omic.name])
    found = {omic.name: _match_features(omic, known[omic.name]) for omic in cohort.omics}
    overlap = {name: float(features.mean()) for name, features in found.items()}
    cohort.drop_patients_without_data("they have a value for none of the model's features")
    if partial := [f"{share:.1%} of {name!r}" for name, share in overlap.items() if share < 1]:
        warn(f"Of the model's features, the new patients have {', '.join(partial)}; the rest count as average.")

    given, design = {omic.name: omic for omic in cohort.omics}, _design(cohort, terms, adjust)
    present = np.zeros((len(cohort.patients), len(scalers)), bool)
    extreme = np.zeros(len(present), bool)
    values: list[Values] = [np.empty((0, len(scaler.features)), np.float32) for scaler in scalers]
    for position, scaler in enumerate(scalers):
        if scaler.omic in given:
            omic = given[scaler.omic]
            rows = present[:, position] = cohort.patients.isin(omic.patients)
            deviation = _standardise(omic, scaler, found[omic.name], design[rows], rescale)
            extreme[rows] |= deviation > EXTREME_DEVIATION * scaler.usual_deviation
            values[position] = omic.values
    return NewPatients(cohort, values, present, extreme, overlap)


def _design(cohort: Cohort, terms: list[Term], adjust: pd.DataFrame | None) -> np.ndarray:
    if adjust is None:
        return np.full((len(cohort.names), len(terms)), np.nan, np.float32)
    if foreign := [name for name in adjust.columns if name not in {term.covariate for term in terms}]:
        raise InputError(f"The model was not adjusted for {listing(foreign)}: leave it out of `adjust`.")
    return np.asarray(design_matrix(terms, per_patient_table(cohort, adjust)), np.float32)


def _check_positions(omic: Omic, scaler: Scaler, width: int) -> None:
    """Features without names are matched by position, and only with others that have none."""
    if omic.named_features != scaler.named_features:
        lacking = "the model's" if omic.named_features else "these"
        raise InputError(f"The features of omic {omic.name!r} can't be matched, as {lacking} have no names.")
    if not omic.named_features and len(omic.features) != width:
        raise InputError(
            f"Omic {omic.name!r} has {len(omic.features)} features, and the model {width}: without names they "
            "can't be matched."
        )


def _match_features(omic: Omic, scaler: Scaler) -> np.ndarray:
    """Give the omic the model's features, and return which of them it had."""
    wanted, source = scaler.index, np.full(len(scaler.features), -1)
    positions = scaler.positions(omic.features)
    known = np.flatnonzero(positions >= 0)
    if np.bincount(positions[known]).max(initial=0) > 1:
        chosen = choose_features(omic.name, omic.features, omic.values, np.arange(len(omic.patients)), DropLog())
        known = np.intersect1d(known, chosen)
    source[positions[known]] = known
    found = source >= 0
    if found.mean() < LEAST_OVERLAP:
        raise InputError(
            f"Omic {omic.name!r} has {found.sum()} of the model's {len(wanted)} features, and at least "
            f"{LEAST_OVERLAP:.0%} are needed: it has {listing(omic.features[:3])} where the model has "
            f"{listing(wanted[~found][:3])}, so rename them or leave this omic out."
        )
    omic.features = wanted
    if sparse.issparse(omic.values):
        moves = (np.ones(len(known), np.float32), (known, positions[known]))
        omic.values = omic.values @ sparse.csr_array(moves, shape=(len(positions), len(wanted)))
        if scaler.transform.name in ("mutated", "capped") and not len(scaler.centring.slopes):
            return found
        omic.make_dense()
    else:
        omic.values = omic.values.take(source, axis=1)
    omic.values[:, ~found] = np.nan
    omic.keep_patients(~np.isnan(omic.values).all(axis=1))
    if omic.patients.empty:
        raise InputError(f"Omic {omic.name!r} has only missing values in the model's features.")
    return found


def _standardise(omic: Omic, scaler: Scaler, found: np.ndarray, design: np.ndarray, rescale: bool) -> np.ndarray:
    if rescale and len(omic.patients) < FEWEST_TO_RESCALE:
        raise InputError(
            f"Rescaling takes a cohort's own means, so it needs at least {FEWEST_TO_RESCALE} patients, but omic "
            f"{omic.name!r} has {len(omic.patients)}."
        )
    if sparse.issparse(omic.values):
        omic.values, deviation = scaler.apply_sparse(omic.values.sign(), found, rescale)
        return deviation
    if rescale:
        return scaler.apply_rescaled(omic.values, design, _own_transform(omic, scaler))
    if scaler.kind in ("counts", "mutation") and scaler.transform.name != "none" and not is_non_negative(omic.values):
        raise InputError(
            f"Omic {omic.name!r} is taken as {scaler.kind}, which can't be negative, but holds "
            f"{np.nanmin(omic.values):g}; if it is from another platform, set `rescale`."
        )
    return scaler.apply(omic.values, design)


def _own_transform(omic: Omic, scaler: Scaler) -> Transform:
    """Another platform may give logarithms where the training data were counts, or the reverse."""
    if scaler.kind in (*DISCRETE, "as_is"):
        return scaler.transform
    encoding = detect_encoding(omic)
    return (
        Transform("none")
        if encoding.kind in DISCRETE
        else fit_transform(omic.values, encoding, DEFAULT, varies(omic.values))
    )
