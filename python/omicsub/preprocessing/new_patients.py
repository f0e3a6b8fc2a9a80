"""Giving new patients the training cohort's omics and features."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy import sparse

from omicsub.cohort.alignment import Cohort, align
from omicsub.cohort.containers import Table
from omicsub.cohort.dropped import DropLog
from omicsub.cohort.omic import Omic, choose_features
from omicsub.errors import InputError, collecting, listing
from omicsub.preprocessing.covariates import Term, design_matrix
from omicsub.preprocessing.pipeline import per_patient_table
from omicsub.preprocessing.scaler import Scaler
from omicsub.record.fields import OmicRecord

FEWEST_IN_COHORT = 10  # fewer patients say too little about their platform
FAR_COVARIATE = 4  # in training SDs


def align_to_training(
    tables: dict[str, Table], scalers: list[Scaler], records: list[OmicRecord], feature_map: Mapping[str, str]
) -> tuple[Cohort, dict[str, np.ndarray]]:
    """The patients with the model's features, and which of these each omic had."""
    known, widths = {scaler.omic: scaler for scaler in scalers}, {record.omic: record.features for record in records}
    unused = [record.omic for record in records if not record.features_used]
    tables = {name: table for name, table in tables.items() if name not in unused}
    if (unknown := [name for name in tables if name not in known]) or not tables:
        raise InputError(f"The model has no omic called {listing(unknown or unused)}; it has {listing(known, 20)}.")
    cohort = align(tables, linked=False, sort_features=False)
    for omic in cohort.omics:
        _check_positions(omic, known[omic.name], widths[omic.name])
    found = {omic.name: _match_features(omic, known[omic.name], feature_map) for omic in cohort.omics}
    cohort.drop_patients_without_data("they have a value for none of the model's features")
    return cohort, found


def new_design(cohort: Cohort, terms: list[Term], adjust: pd.DataFrame | None, training_patients: int) -> np.ndarray:
    if adjust is None:
        return np.full((len(cohort.names), len(terms)), np.nan, np.float32)
    if foreign := [name for name in adjust.columns if name not in {term.covariate for term in terms}]:
        raise InputError(f"The model was not adjusted for {listing(foreign)}: leave it out of `adjust`.")
    design = design_matrix(terms, covariates := per_patient_table(cohort, adjust))
    for name, column in covariates.dropna(axis=1, how="all").items():
        if (own := [term for term in terms if term.covariate == name])[0].level is None:
            _check_range(own[0], column.dropna().astype(float), training_patients)
        else:
            _check_levels(own, column.dropna().astype(str))
    return np.asarray(design, np.float32)


def _check_range(term: Term, values: pd.Series, training_patients: int) -> None:
    """The model has only the mean and SD. However skewed, none of n values lies √n SDs out (Samuelson 1968)."""
    distances, largest = (values - term.mean).abs() / term.sd, values.abs().max()
    beyond = distances.max() > max(np.sqrt(training_patients), FAR_COVARIATE)
    mostly_far = len(values) >= 3 and distances.median() > FAR_COVARIATE
    # Fractions for percentages lie only a few SDs out, but all next to 0.
    shrunk = 0 < largest < abs(term.mean) / 20 and abs(term.mean) > 2 * term.sd / np.sqrt(len(values))
    if beyond or mostly_far or shrunk:
        raise InputError(
            f"The covariate {term.covariate!r} runs from {values.min():.3g} to {values.max():.3g}, far outside its "
            f"values in the fit (mean {term.mean:.3g}, SD {term.sd:.3g}). Give it in the fit's unit, or leave it out "
            "of `adjust` to have it estimated."
        )


def _check_levels(terms: list[Term], values: pd.Series) -> None:
    """The fit's first level has no term, so one other value may be that."""
    levels = [term.level for term in terms]
    if len(others := values[~values.isin(levels)].unique()) > 1:
        raise InputError(
            f"The covariate {terms[0].covariate!r} has {listing(others)}, but the fit knew only one level besides "
            f"{listing(levels)}. Spell them as in the fit, or leave them missing in `adjust` to have them estimated."
        )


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


def _match_features(omic: Omic, scaler: Scaler, feature_map: Mapping[str, str]) -> np.ndarray:
    """Give the omic the model's features, and return which of them it had."""
    wanted, source = scaler.index, np.full(len(scaler.features), -1)
    positions = scaler.positions(omic.features, feature_map)
    if not len(known := np.flatnonzero(positions >= 0)):
        raise InputError(
            f"Omic {omic.name!r} has none of the model's {len(wanted)} features: it has {listing(omic.features[:3])} "
            f"where the model has {listing(wanted[:3])}. Translate them by `feature_map`, or leave this omic out."
        )
    if np.bincount(positions[known]).max() > 1:
        rows = np.arange(len(omic.patients))
        with collecting():  # several probes for each gene are expected here
            best = choose_features(omic.name, wanted[positions[known]], omic.values[:, known], rows, DropLog())
        known = known[best]
    source[positions[known]] = known
    found, omic.features = source >= 0, wanted
    if sparse.issparse(omic.values):
        moves = (np.ones(len(known), np.float32), (known, positions[known]))
        omic.values = omic.values @ sparse.csr_array(moves, shape=(len(positions), len(wanted)))
        if scaler.transform.name in ("mutated", "capped"):
            return found
        omic.make_dense()
    else:
        omic.values = omic.values.take(source, axis=1)
    omic.values[:, ~found] = np.nan
    missing = np.isnan(omic.values)
    omic.keep_patients(~missing.all(axis=1))
    if omic.patients.empty:
        raise InputError(f"Omic {omic.name!r} has only missing values in the model's features.")
    # An empty column is an absent feature; but a few patients' scattered missing cells count as they did in training.
    measured = ~missing.all(axis=0)
    return measured if len(omic.patients) >= FEWEST_IN_COHORT or measured.sum() < found.sum() / 2 else found
