"""Giving new patients the training cohort's features and preprocessing."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from omicsub.cohort.alignment import Cohort, align
from omicsub.cohort.dropped import DropLog
from omicsub.cohort.omic import Omic, choose_features
from omicsub.cohort.sparse import Values
from omicsub.errors import InputError, listing, warn
from omicsub.io.inputs import as_tables
from omicsub.preprocessing.kinds import DISCRETE, LARGEST_LOGGED_VALUE, check_kind, detect_kind
from omicsub.preprocessing.scaler import Scaler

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


def align_to_training(omics: Any, scalers: list[Scaler], rescale: bool, unused: list[str]) -> NewPatients:
    """`unused` names the omics that the fit was given but could not use."""
    known = {scaler.omic: scaler for scaler in scalers}
    tables = {name: table for name, table in as_tables(omics).items() if name not in unused}
    if (unknown := [name for name in tables if name not in known]) or not tables:
        raise InputError(f"The model has no omic called {listing(unknown or unused)}; it has {listing(known, 20)}.")
    cohort = align(tables, linked=False, sort_features=False)
    found = {omic.name: _match_features(omic, known[omic.name]) for omic in cohort.omics}
    overlap = {name: float(features.mean()) for name, features in found.items()}
    cohort.drop_patients_without_data("they have a value for none of the model's features")
    if partial := [f"{share:.1%} of {name!r}" for name, share in overlap.items() if share < 1]:
        warn(f"Of the model's features, the new patients have {', '.join(partial)}; the rest count as average.")

    given = {omic.name: omic for omic in cohort.omics}
    present = np.zeros((len(cohort.patients), len(scalers)), bool)
    extreme = np.zeros(len(present), bool)
    values: list[Values] = [np.empty((0, len(scaler.features)), np.float32) for scaler in scalers]
    for position, scaler in enumerate(scalers):
        if omic := given.get(scaler.omic):
            rows = present[:, position] = cohort.patients.isin(omic.patients)
            deviation = _standardise(omic, scaler, found[omic.name], rescale)
            extreme[rows] |= deviation > EXTREME_DEVIATION * scaler.usual_deviation
            values[position] = omic.values
    return NewPatients(cohort, values, present, extreme, overlap)


def _match_features(omic: Omic, scaler: Scaler) -> np.ndarray:
    """Give the omic the model's features, and return which of them it had."""
    wanted, source = scaler.index, np.full(len(scaler.features), -1)
    places = scaler.places(omic.features)
    known = np.flatnonzero(places >= 0)
    if np.bincount(places[known]).max(initial=0) > 1:
        chosen = choose_features(omic.name, omic.features, omic.values, np.arange(len(omic.patients)), DropLog())
        known = np.intersect1d(known, chosen)
    source[places[known]] = known
    found = source >= 0
    if found.mean() < LEAST_OVERLAP:
        raise InputError(
            f"Omic {omic.name!r} has {found.sum()} of the model's {len(wanted)} features, and at least "
            f"{LEAST_OVERLAP:.0%} are needed: it has {listing(omic.features[:3])} where the model has "
            f"{listing(wanted[~found][:3])}, so rename them or leave this omic out."
        )
    if not omic.named_features and not found.all():
        raise InputError(f"Omic {omic.name!r} lacks some features, and without names they can't be matched.")
    omic.features = wanted
    if sparse.issparse(omic.values):
        moves = (np.ones(len(known), np.float32), (known, places[known]))
        omic.values = omic.values @ sparse.csr_array(moves, shape=(len(places), len(wanted)))
        if scaler.transform == "any":
            return found
        omic.make_dense()
    else:
        omic.values = omic.values.take(source, axis=1)
    omic.values[:, ~found] = np.nan
    omic.keep_patients(~np.isnan(omic.values).all(axis=1))
    if omic.patients.empty:
        raise InputError(f"Omic {omic.name!r} has only missing values in the model's features.")
    return found


def _standardise(omic: Omic, scaler: Scaler, found: np.ndarray, rescale: bool) -> np.ndarray:
    if rescale and len(omic.patients) < FEWEST_TO_RESCALE:
        raise InputError(
            f"Rescaling takes a cohort's own means, so it needs at least {FEWEST_TO_RESCALE} patients, but omic "
            f"{omic.name!r} has {len(omic.patients)}."
        )
    if sparse.issparse(omic.values):
        omic.values, deviation = scaler.apply_sparse(omic.values.minimum(1), found, rescale)
        return deviation
    if not rescale:
        if scaler.transform != "none":
            check_kind(omic.name, scaler.kind, omic.values, "; if it is from another platform, set `rescale`")
        return scaler.apply(omic.values)
    # Another platform may give logarithms where the training data were counts, or the reverse.
    raw = detect_kind(omic.values) == "counts" and (
        scaler.kind == "counts" or np.nanmax(omic.values) > LARGEST_LOGGED_VALUE
    )
    return scaler.apply_rescaled(omic.values, raw and scaler.kind not in (*DISCRETE, "as_is"))
