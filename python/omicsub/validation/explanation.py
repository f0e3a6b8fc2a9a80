"""The features that put one patient in its subtype rather than in the runner-up."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from omicsub.aliases import Covariates, FeatureMap, Omics
from omicsub.cohort.alignment import Cohort, spelt_alike
from omicsub.cohort.containers import Table, dense
from omicsub.cohort.dropped import DropLog
from omicsub.cohort.omic import choose_features, choose_samples
from omicsub.cohort.sample_ids import match_ids, patient_keys
from omicsub.datasets.matching import match_features
from omicsub.docstrings import documented
from omicsub.errors import InputError, listing, require_whole, warn
from omicsub.io.covariates import as_covariates
from omicsub.io.feature_map import as_feature_map
from omicsub.io.inputs import as_tables
from omicsub.models.base import NEW_PATIENTS, SubtypeEstimator
from omicsub.models.panel import SubtypePanel, are_numbers, one_omic, refuse_corrections
from omicsub.progress import reporting
from omicsub.record.assignments import assignment_table, with_names
from omicsub.validation.attribution import integrated_gradients


@dataclass
class Profile:
    """One omic of the patient, in the order of the model's features."""

    omic: str
    features: list[str]
    positions: np.ndarray  # of each given feature among these, or -1
    values: np.ndarray  # as the model takes them, with the average training patient at 0
    sd: np.ndarray  # of the training patients' `values`
    axes: np.ndarray  # features by the components that the model responds to


@dataclass
class Patient:
    cohort: Cohort
    key: str
    profiles: list[Profile]
    assign: Callable[[list[np.ndarray]], pd.DataFrame]  # from variants of the profiles' values


@documented(new_patients=NEW_PATIENTS)
def explain_subtype(
    model: SubtypeEstimator | SubtypePanel,
    omics: Omics,
    sample: str | int,
    n: int | None = None,
    *,
    rescale: bool | None = None,
    feature_map: FeatureMap | None = None,
    adjust: Covariates | None = None,
    seed: int = 0,
    verbose: bool = True,
) -> pd.DataFrame:
    """List the features that put one patient in its subtype rather than in the runner-up.

    A contribution is the feature's difference from the average training patient, times the model's mean slope in that
    feature on the way from there to this patient (integrated gradients, smoothed by noise). It describes the model,
    and not a cause of the disease. Correlated features share their effect.

    Parameters
    ----------
    model : estimator or SubtypePanel
        Fitted, or from `load`.
    sample : str or int
        The patient's name in `omics`; or its row, from 0, where patients have no names.
    n : int, optional
        How many features to list; by default all that were measured.
    {new_patients}
    {seed}
    {verbose}

    Returns
    -------
    DataFrame
        The largest contribution first: `omic`, `feature`, its `value` as given, its `contribution` to the probability
        of `subtype` less that of `runner_up` (negative where it speaks for the runner-up), its `z_score` after the
        model's preprocessing, and the `sample`.

    Examples
    --------
    >>> import omicsub
    >>> omics, clinical = omicsub.simulate_cohort()
    >>> model = omicsub.FusedGraph(3).fit(omics)
    >>> list(omicsub.explain_subtype(model, omics, clinical.index[0], n=5))
    ['omic', 'feature', 'value', 'contribution', 'z_score', 'subtype', 'runner_up', 'sample']
    """
    if not isinstance(model, SubtypeEstimator | SubtypePanel) or not hasattr(model, "record_"):
        raise InputError("explain_subtype() needs a fitted model or a panel: labels alone can't assign a patient.")
    n, seed = None if n is None else require_whole("`n`", n, 1), require_whole("`seed`", seed, 0)
    tables = dict([one_omic(omics, model._omic)]) if isinstance(model, SubtypePanel) else as_tables(omics)
    names = as_feature_map(feature_map, tables)
    with reporting(verbose):
        if isinstance(model, SubtypePanel):
            refuse_corrections(rescale, adjust)
            patient = _in_panel(model, tables, sample, names)
        else:
            patient = _in_estimator(model, tables, sample, names, rescale, adjust)
        values = [profile.values for profile in patient.profiles]
        own, runner_up = _first_two(patient.assign([row[None].copy() for row in values]))

        def margin(variants: list[np.ndarray]) -> np.ndarray:
            table = patient.assign(variants)
            return np.asarray(table[f"prob_{own}"] - table[f"prob_{runner_up}"])

        contributions = integrated_gradients(margin, values, [profile.axes for profile in patient.profiles], seed)
    tables = spelt_alike(tables)
    parts = [
        pd.DataFrame({"omic": profile.omic, "feature": profile.features}).assign(
            value=_as_given(tables[profile.omic], patient.key, profile),
            contribution=contribution.astype(np.float64),
            z_score=profile.values.astype(np.float64) / profile.sd,
        )
        for profile, contribution in zip(patient.profiles, contributions, strict=True)
    ]
    table = pd.concat(parts).dropna(subset="value").sort_values("contribution", ascending=False, kind="stable")[:n]
    colours = model.record_.subtype_colours or {}
    numbered = are_numbers(colours)
    pair = [int(own), int(runner_up)] if numbered else [own, runner_up]
    table = table.assign(subtype=pair[0], runner_up=pair[1], sample=patient.cohort.names[patient.key])
    table.attrs = {} if numbered else {"colours": dict(colours)}
    return table.reset_index(drop=True)


def _key(cohort: Cohort, sample: str | int) -> str:
    asked = pd.Index([str(sample)], dtype=object)
    key = match_ids(asked, cohort.patients, "`sample`", "the omics")[0] if cohort.named else asked[0]
    if key not in cohort.patients:
        raise InputError(f"The omics have no usable `sample` {str(sample)!r}: they have {listing(cohort.names, 3)}.")
    return str(key)


def _in_estimator(
    model: SubtypeEstimator,
    tables: dict[str, Table],
    sample: str | int,
    names: Mapping[str, str],
    rescale: bool | None,
    adjust: Covariates | None,
) -> Patient:
    new = model._transfer.align(tables, as_covariates(adjust), rescale, names)
    row = new.cohort.patients.get_loc(key := _key(new.cohort, sample))
    present, profiles = new.present[row], []
    for position, (scaler, (weights, axes)) in enumerate(zip(model._scalers, model._axes(), strict=True)):
        if present[position]:
            values = new.values[position][np.array([new.present[:row, position].sum()])][0]
            positions, spanned = (
                scaler.positions(tables[scaler.omic].feature_names.map(str), names),
                weights[:, None] * axes,
            )
            profiles.append(Profile(scaler.omic, scaler.features, positions, values, scaler.scale, spanned))

    def assign(variants: list[np.ndarray]) -> pd.DataFrame:
        given, count = iter(variants), len(variants[0])
        values = [
            next(given) if has else np.empty((0, len(scaler.features)), np.float32)
            for has, scaler in zip(present, model._scalers, strict=True)
        ]
        probabilities = model._probabilities(values, np.tile(present, (count, 1)))
        return with_names(assignment_table(probabilities, model._numbering, pd.RangeIndex(count)), model.record_)

    return Patient(new.cohort, key, profiles, assign)


def _in_panel(panel: SubtypePanel, tables: dict[str, Table], sample: str | int, names: Mapping[str, str]) -> Patient:
    cohort, ranks = panel._ranks(tables, names or None)
    ranks = ranks[[cohort.patients.get_loc(key := _key(cohort, sample))]]
    call, classifier = panel._calls(ranks, pd.RangeIndex(1)).iloc[0], panel._classifier
    if pd.isna(call["nearest"]):
        raise InputError(
            f"{str(sample)!r} lacks {call['features_missing']} of the panel's values, so it has no subtype."
        )
    if call["no_call"]:
        warn(f"{str(sample)!r} gets no call; this explains its nearest subtype.")
    offsets = (classifier.completed(ranks)[0] - classifier.mean).astype(np.float32)
    positions = match_features(tables[panel._omic].feature_names, panel._features, names)
    profile = Profile(
        panel._omic, panel._features, positions, np.nan_to_num(offsets), classifier.sd, np.eye(len(offsets))
    )

    def assign(variants: list[np.ndarray]) -> pd.DataFrame:
        found = classifier.compare(np.where(np.isnan(offsets), np.nan, classifier.mean + variants[0]))
        return panel._probabilities(found, pd.RangeIndex(len(variants[0])))

    return Patient(cohort, key, [profile], assign)


def _first_two(assigned: pd.DataFrame) -> tuple[str, str]:
    own = str(assigned["subtype"].iloc[0])
    others = assigned.filter(regex="^prob_").iloc[0].drop(f"prob_{own}")
    return own, str(others.idxmax()).removeprefix("prob_")


def _as_given(table: Table, key: str, profile: Profile) -> np.ndarray:
    """The user's own value for each of the model's features, or NaN. Repeats are settled as they are for `assign`."""
    source, samples, positions = table.indexable, table.sample_names, profile.positions
    rows = choose_samples(profile.omic, samples, table.own_names, source, DropLog())
    columns, values = np.flatnonzero(positions >= 0), np.full(len(profile.features), np.nan)
    if np.bincount(positions[columns]).max() > 1:
        targets = pd.Index(profile.features)[positions[columns]]
        columns = columns[choose_features(profile.omic, targets, source[:, columns], rows, DropLog())]
    values[positions[columns]] = dense(source[rows[patient_keys(samples[rows]) == key]])[0, columns]
    return values
