"""Each patient's values of the strongest markers, for heatmaps and violins."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pandas as pd

from omicsub.aliases import Clinical, Features, Kinds, Omics, PerPatient, Subtypes
from omicsub.clinical.columns import column_names, require_columns
from omicsub.clinical.levels import in_level_order
from omicsub.docstrings import documented
from omicsub.errors import InputError, listing, require_choice, require_whole
from omicsub.evidence.association import association_table, values_of, variables_of
from omicsub.evidence.features.markers import omic_markers
from omicsub.evidence.features.measurements import Measured, measure_subtypes
from omicsub.evidence.subjects import Subjects
from omicsub.io.inputs import as_clinical
from omicsub.preprocessing.kinds import DISCRETE
from omicsub.progress import reporting
from omicsub.record.fit import Fit

HEATMAP_ROWS = 16
VIOLINS = 9
MOST_TRACKS = 4
MOST_LEVELS = 6
FEATURES = """
    features : dict or DataFrame, optional
        The features to show: lists by omic, or a table with `omic` and `feature`, such as `subtype_signatures` gives.
        By default the subtypes take turns at naming their strongest marker."""


def strongest_markers(markers: Iterable[pd.DataFrame], most: int) -> pd.DataFrame:
    """The `most` strongest of each subtype, from each omic's markers."""
    tables = [own.groupby("subtype", observed=True).head(most) for own in markers]
    return pd.concat(tables, ignore_index=True).dropna(subset="p_value").sort_values("p_value", kind="stable")


def _in_turn(markers: pd.DataFrame, most: int) -> pd.DataFrame:
    if markers.empty:
        raise InputError("No feature to show differs between the patients.")
    turn = markers.groupby("subtype", observed=True).cumcount()
    chosen = markers.iloc[turn.to_numpy().argsort(kind="stable")].drop_duplicates(["omic", "feature"]).head(most)
    return chosen.sort_values(["subtype", "auc"], ascending=[True, False])


def heatmap_features(markers: pd.DataFrame, top: int = HEATMAP_ROWS) -> pd.DataFrame:
    graded = markers[markers["test"] != "Fisher"]  # mutations have the oncoprint
    omics = [own for _, own in (graded if len(graded) else markers).groupby("omic")]
    return pd.concat([_in_turn(own, top) for own in omics or [markers]])


def violin_features(markers: pd.DataFrame, measured: list[Measured], top: int = VIOLINS) -> pd.DataFrame:
    return _in_turn(markers[markers["omic"].isin([omic.name for omic in measured if omic.kind not in DISCRETE])], top)


def _named_features(features: Features) -> pd.DataFrame:
    if isinstance(features, Mapping):
        pairs = [(omic, name) for omic, names in features.items() for name in column_names(names)]
        features = pd.DataFrame(pairs, columns=["omic", "feature"])
    if not isinstance(features, pd.DataFrame) or not {"omic", "feature"} <= set(features) or features.empty:
        raise InputError("`features` must be lists of features by omic, or a table with rows of omic and feature.")
    return features[["omic", "feature"]].astype(str).drop_duplicates()


def shown_patients(fit: Fit, subjects: Subjects) -> pd.DataFrame:
    """By patient key, in the order in which heatmaps show them."""
    patients = fit.ordered()[["sample", "subtype"]]
    patients = patients[patients.index.isin(subjects.labels.index)]
    return patients.assign(position=np.arange(len(patients)) + 1)[["sample", "position", "subtype"]]


def feature_cells(measured: list[Measured], features: pd.DataFrame, patients: pd.DataFrame) -> pd.DataFrame:
    """Feature by feature, in the order given. A value is missing where the patient lacks it."""
    omics, tables = {omic.name: omic for omic in measured}, []
    for name, own in features.reset_index(drop=True).groupby("omic", sort=False)["feature"]:
        require_choice("Each omic in `features`", name, omics)
        if len(absent := own[~own.isin(omics[name].features)]):
            raise InputError(f"Omic {name!r} has no {listing(absent)}: it has {listing(omics[name].features, 3)}.")
        values = omics[name].frame(own).reindex(patients.index).astype(float)
        z_scores = (values - values.mean()) / values.std().clip(lower=1e-9)
        numbers = {"value": values.to_numpy().ravel("F"), "z_score": z_scores.to_numpy().ravel("F")}
        cells = patients.iloc[np.tile(np.arange(len(patients)), len(own))].set_axis(own.index.repeat(len(patients)))
        tables.append(cells.assign(omic=name, feature=own.to_numpy().repeat(len(patients)), **numbers))
    return pd.concat(tables).sort_index(kind="stable").reset_index(drop=True)


def drawable(variables: dict[str, pd.Series]) -> dict[str, pd.Series]:
    """The first few that are numbers, or have few enough levels for distinct colours."""
    fit = [name for name, own in variables.items() if own.dtype.kind in "iuf" or own.nunique() <= MOST_LEVELS]
    return {name: variables[name] for name in fit[:MOST_TRACKS]}


def heatmap_cells(cells: pd.DataFrame, tracks: dict[str, pd.Series], patients: pd.DataFrame) -> pd.DataFrame:
    """The tracks' rows, above the features'."""
    parts = []
    for name, column in tracks.items():
        column, part = column.reindex(patients.index), patients.assign(omic=None, feature=str(name), z_score=np.nan)
        if column.dtype.kind in "iuf" and column.nunique() > 2:
            parts.append(part.assign(track=True, value=column.astype(float), level=None, ordered=False))
        else:
            scale = in_level_order(column).cat
            levels, part = list(scale.categories), part.assign(ordered=scale.ordered)
            names = {level: f"{level:g}" if isinstance(level, float) else str(level) for level in levels}
            number = {level: float(place) for place, level in enumerate(levels, 1)}
            column = column.astype(object)
            parts.append(part.assign(track=True, value=column.map(number), level=column.map(names).astype(object)))
    table = pd.concat([*parts, cells.assign(track=False, level=None, ordered=False)], ignore_index=True)
    return table[["sample", "position", "subtype", "track", "omic", "feature", "value", "z_score", "level", "ordered"]]


def _tracks(subjects: Subjects, clinical: Clinical, names: Sequence[str] | str | None) -> dict[str, pd.Series]:
    table = as_clinical(clinical)
    if names is None:
        wanted = list(association_table(subjects, table, variables_of(table), 0).dropna(subset="p_value")["variable"])
    else:
        require_columns(table, wanted := column_names(names))
    rows = subjects.rows(table)
    variables = {name: values_of(rows[name], subjects) for name in wanted}
    return drawable(variables) if names is None else variables


@reporting()
@documented(features=FEATURES)
def heatmap_table(
    subtypes: Subtypes,
    omics: Omics,
    clinical: Clinical | None = None,
    *,
    features: Features | None = None,
    top: int = HEATMAP_ROWS,
    tracks: Sequence[str] | str | None = None,
    kinds: Kinds | None = None,
    batch: PerPatient | None = None,
) -> pd.DataFrame:
    """The cells of a heatmap of each omic's markers, under tracks of clinical variables.

    Parameters
    ----------
    {subtypes}
    {omics}
    clinical : DataFrame or path, optional
        A table with one row per patient, for the tracks.
    {features}
    top : int
        The most markers to choose in each omic. Mutations are left to `oncoprint_table` if there are other omics.
    tracks : sequence of str, optional
        The columns of `clinical` to show; by default the four most tied to the subtypes.
    {kinds_and_batch_of_fit}

    Returns
    -------
    DataFrame
        One row per cell, from the top row down: `sample`, its `position` from the left, `subtype`, whether the row is a
        clinical `track`, `omic` (missing for tracks), `feature`, `value` (counts as log2) and `z_score`. A track of
        categories has each as text in `level`, its place among them in `value`, and whether they are `ordered`.

    Examples
    --------
    >>> import omicsub
    >>> omics, clinical = omicsub.simulate_cohort(40, (60, 40), effect=3)
    >>> len(omicsub.heatmap_table(clinical["subtype"], omics, clinical, top=5, tracks="event"))
    440
    """
    if tracks is not None and clinical is None:
        raise InputError("`tracks` was given, but no `clinical` table.")
    fit, top = Fit.of(subtypes), require_whole("top", top, 1)
    subjects, measured = measure_subtypes(fit, omics, kinds, batch)
    if features is None:
        markers = (omic_markers(omic, subjects, most=top) for omic in measured)
        features = heatmap_features(strongest_markers(markers, top), top)
    patients = shown_patients(fit, subjects)
    variables = {} if clinical is None else _tracks(subjects.copy(), clinical, tracks)
    cells = feature_cells(measured, _named_features(features), patients)
    return subjects.report(heatmap_cells(cells, variables, patients))


def violin_cells(cells: pd.DataFrame) -> pd.DataFrame:
    return cells.drop(columns=["position", "z_score"]).dropna(subset="value", ignore_index=True)


@reporting()
@documented(features=FEATURES)
def violin_table(
    subtypes: Subtypes,
    omics: Omics,
    *,
    features: Features | None = None,
    top: int = VIOLINS,
    kinds: Kinds | None = None,
    batch: PerPatient | None = None,
) -> pd.DataFrame:
    """Each patient's value of the strongest markers, or of given features.

    Parameters
    ----------
    {subtypes}
    {omics}
    {features}
    top : int
        The most markers to choose, over all omics but mutations and copy-number calls.
    {kinds_and_batch_of_fit}

    Returns
    -------
    DataFrame
        `sample`, `subtype`, `omic`, `feature` and `value` (counts as log2), feature by feature.

    Examples
    --------
    >>> import omicsub
    >>> omics, clinical = omicsub.simulate_cohort(40, (60, 40), effect=3)
    >>> len(omicsub.violin_table(clinical["subtype"], omics, top=3))
    120
    """
    fit, top = Fit.of(subtypes), require_whole("top", top, 1)
    subjects, measured = measure_subtypes(fit, omics, kinds, batch)
    if features is None:
        markers = (omic_markers(omic, subjects, most=top) for omic in measured)
        features = violin_features(strongest_markers(markers, top), measured, top)
    cells = feature_cells(measured, _named_features(features), shown_patients(fit, subjects))
    return subjects.report(violin_cells(cells))
