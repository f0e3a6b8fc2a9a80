"""Subtype-WGME's biomarker pipeline, with control of false discoveries."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd

from omicsub.aliases import Classifier, Clinical, Kinds, Omics, PerPatient, Subtypes
from omicsub.clinical.survival import Survival, find_survival
from omicsub.docstrings import documented
from omicsub.errors import InputError, require_seed, require_whole
from omicsub.evidence.adjustment import FDR, benjamini_hochberg
from omicsub.evidence.features.forest import feature_names, importances
from omicsub.evidence.features.measurements import Measured, measure_subtypes
from omicsub.evidence.features.selection_frequency import most_important, times_selected
from omicsub.evidence.subjects import Subjects
from omicsub.evidence.survival.permutations import MOST_PERMUTATIONS
from omicsub.evidence.survival.two_groups import two_groups
from omicsub.io.inputs import as_clinical
from omicsub.progress import reporting, track

TOP = 50
REPEATS = 10
TRAINING_SHARE = 0.6
SMALLEST_GROUP = 3
RESOLUTION = 5  # the smallest p-value is this far below what a lone biomarker needs
TEST_COLUMNS = ["threshold", "n_high", "n_low", "hazard_ratio", "lower", "upper", "p_value"]


def _training_patients(codes: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Six tenths of each subtype."""
    place = pd.Series(rng.random(len(codes))).groupby(codes).rank().to_numpy()
    return np.asarray(place <= np.maximum(np.round(TRAINING_SHARE * np.bincount(codes)), 1)[codes])


def split_high(values: pd.Series) -> pd.Series:
    """The median split, with values tied at the median on the side that leaves the halves most even."""
    above, from_median = values > values.median(), values >= values.median()
    return above if abs(above.mean() - 0.5) <= abs(from_median.mean() - 0.5) else from_median


def _validate(
    omic: Measured, feature: str, survival: Survival, seed: int, permutations: int
) -> tuple[dict[str, float], pd.Series]:
    values = omic.frame([feature])[feature].reindex(survival.patients).dropna()
    high = split_high(values) if len(values) else values > 0
    result = {"threshold": values[high].min(), "n_high": int(high.sum()), "n_low": int((~high).sum())}
    if min(result["n_high"], result["n_low"]) >= SMALLEST_GROUP:
        result |= two_groups(survival.rows(values.index), high.to_numpy(), seed, permutations)
    return result, high


@documented()
def find_biomarkers(
    subtypes: Subtypes,
    omics: Omics,
    clinical: Clinical,
    *,
    top: int = TOP,
    repeats: int = REPEATS,
    fdr: float = FDR,
    classifier: Classifier | None = None,
    kinds: Kinds | None = None,
    batch: PerPatient | None = None,
    endpoint: str | None = None,
    time: str | None = None,
    event: str | None = None,
    time_unit: str | None = None,
    horizon: float | None = None,
    strata: Sequence[str] | str | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """Find features that tell the subtypes apart and also predict survival in other patients.

    A forest ranks the features on six tenths of the patients. Each of the best splits the other four tenths at its
    median, for a log-rank test.

    Parameters
    ----------
    {subtypes}
    {omics}
    {clinical}
    top : int
        How many candidates are tested.
    repeats : int
        Over how many splits `frequency` is counted. The tests come from the first. In the others, the forest sees
        only the twentieth of the features that differ most between the subtypes there.
    fdr : float
        The false discovery rate at which a candidate is a `biomarker`.
    {classifier}
    {kinds_and_batch_of_fit}
    {survival_columns}
    {time_unit}
    {horizon}
    {strata}
    {seed}

    Returns
    -------
    DataFrame
        One row per candidate: `omic`, `feature`, `importance`, `frequency` among the top over the splits, the
        `threshold` from which a value is high, `n_high`, `n_low`, the `hazard_ratio` of high against low with its 95%
        interval, the permutation `p_value`, `p_adjusted`, `biomarker`, and the `endpoint`, `time_column` and
        `event_column` that were used. ``attrs["high"]`` tells for each row which validation patients were high.

    Examples
    --------
    >>> import omicsub
    >>> omics, clinical = omicsub.simulate_cohort(60, (50, 20), effect=(3, 0))
    >>> len(omicsub.find_biomarkers(clinical["subtype"], omics, clinical, top=3, repeats=1))
    3
    """
    top, repeats = require_whole("top", top, 1), require_whole("repeats", repeats, 1)
    seed = require_seed(seed)
    if not 0 < fdr < 1:
        raise InputError(f"fdr must lie between 0 and 1, not {fdr!r}.")
    survival = find_survival(as_clinical(clinical), endpoint, time, event, time_unit, horizon, strata)
    with reporting():
        subjects, measured = measure_subtypes(subtypes, omics, kinds, batch)
        return biomarkers_among(measured, subjects, subjects.follow(survival), seed, top, repeats, fdr, classifier)


def biomarkers_among(
    measured: list[Measured],
    subjects: Subjects,
    survival: Survival,
    seed: int,
    top: int = TOP,
    repeats: int = REPEATS,
    fdr: float = FDR,
    classifier: Classifier | None = None,
) -> pd.DataFrame:
    rng = np.random.default_rng(seed)
    splits = np.stack([_training_patients(subjects.codes, rng) for _ in range(repeats)])
    importance = importances(measured, subjects.labels[splits[0]], classifier, seed)
    best = most_important(importance, top)
    again = times_selected(measured, subjects.labels, splits[1:], best, top, classifier, seed)
    candidates = feature_names(measured).iloc[best].assign(importance=importance[best], frequency=(1 + again) / repeats)
    by_name, held_out = {omic.name: omic for omic in measured}, survival.rows(~splits[0])
    permutations = int(np.clip(RESOLUTION * top / fdr, RESOLUTION * TOP / FDR, MOST_PERMUTATIONS))
    validated = [
        _validate(by_name[omic], feature, held_out, seed, permutations)
        for omic, feature in track(candidates[["omic", "feature"]].to_numpy().tolist(), "Testing candidates")
    ]
    tests = pd.DataFrame([test for test, _ in validated], columns=TEST_COLUMNS)
    table = pd.concat([candidates.reset_index(drop=True), tests], axis=1)
    table["p_adjusted"] = benjamini_hochberg(table["p_value"])
    table["biomarker"] = table["p_adjusted"] <= fdr
    table = table.assign(**survival.source)
    table.attrs["high"] = [high.to_dict() for _, high in validated]
    return subjects.report(table)
