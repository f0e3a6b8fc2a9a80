"""Do the subtypes exist in an independent cohort?"""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
import pandas as pd

from omicsub.aliases import Clinical, Covariates, FeatureMap, Omics, Subtypes
from omicsub.clinical.endpoints import UNSPECIFIED
from omicsub.clinical.survival import Survival, find_survival
from omicsub.cohort.sparse import Values, sums_of_squares
from omicsub.docstrings import documented
from omicsub.errors import InputError, collecting, listing, require_seed, require_whole, warn
from omicsub.evidence.adjustment import FDR, holm
from omicsub.evidence.subjects import Subjects
from omicsub.evidence.survival.cox import fit_cox
from omicsub.evidence.survival.kaplan_meier import curves, summarise
from omicsub.evidence.survival.logrank import compare_groups
from omicsub.integration.partitions import one_hot
from omicsub.integration.pca import pad_rows
from omicsub.io.inputs import as_clinical, as_tables
from omicsub.models.base import TRANSFER_OPTIONS, SubtypeEstimator
from omicsub.models.transfer import NewPatients
from omicsub.preprocessing.new_patients import FEWEST_IN_COHORT
from omicsub.progress import reporting
from omicsub.record.fit import Fit
from omicsub.validation.reproducibility import reproducibility
from omicsub.validation.subtype_axes import spread_and_separation

MARKER_SHARE = 0.25  # of each omic's shared features, within these limits
MARKER_LIMITS = (200, 500)
FEWEST_FEATURES = 5
FEWEST_PATIENTS = 3
LEAST_CORRELATION = 0.4
LEAST_SPREAD = 0.75
PERMUTATIONS = 1000
LOG_RANK_PERMUTATIONS = 2000
SURVIVAL_COLUMNS = ["events", "median", "hazard_ratio", "lower", "upper", "p_value", "p_log_rank", "time_unit"]


def _columns(values: Values, keep: np.ndarray) -> np.ndarray:
    return values[:, keep] if isinstance(values, np.ndarray) else values.columns(keep)[:]


def _z_scores(cohort: NewPatients, position: int, keep: np.ndarray) -> np.ndarray:
    """Zeros for those who lack the omic."""
    values = _columns(cohort.values[position], keep)
    centred = values - values.mean(axis=0)
    return pad_rows(centred / np.maximum(centred.std(axis=0), 1e-6), cohort.present[:, position])


def _centroids_and_profiles(
    old: NewPatients, members: np.ndarray, new: NewPatients
) -> tuple[list[np.ndarray], list[np.ndarray], list[np.ndarray]]:
    """The centroids, and both cohorts' z-scores, by omic, over the shared features that best separate the subtypes.

    The second cohort has no say in their choice, so that shuffling their names is a fair null.
    """
    centroids, first, profiles = [], [], []
    for position in np.flatnonzero(old.present.any(axis=0) & new.present.any(axis=0)).tolist():
        values, own = old.values[position], members[old.present[:, position]]
        sizes = own.sum(axis=0)[:, None]
        centre = (np.ones((1, len(own)), np.float32) @ values) / len(own)
        sd = np.sqrt(np.maximum(sums_of_squares(values, 0) / len(own) - centre[0] ** 2, 0))
        means = (own.T @ values - sizes * centre) / np.maximum(sizes, 1) / np.maximum(sd, 1e-6)
        shared = np.flatnonzero(old.found[position] & new.found[position] & (sd > 1e-6))
        # Each subtype's best markers first, so that a small subtype has as many as a large one.
        best_rank = np.argsort(np.argsort(-np.abs(means[sizes[:, 0] > 0][:, shared]), axis=1), axis=1).min(axis=0)
        count = int(np.clip(MARKER_SHARE * len(shared), *MARKER_LIMITS))
        keep = np.sort(shared[np.argsort(best_rank, kind="stable")[:count]])
        centroids.append(means[:, keep])
        first.append(_z_scores(old, position, keep))
        profiles.append(_z_scores(new, position, keep))
    if (width := sum(own.shape[1] for own in centroids)) < FEWEST_FEATURES:
        raise InputError(f"`omics` and `new_omics` share {width} of the model's features: too few for centroids.")
    return centroids, first, profiles


def _tests(old: NewPatients, members: np.ndarray, new: NewPatients, permutations: int, seed: int) -> pd.DataFrame:
    centroids, first, profiles = _centroids_and_profiles(old, members, new)
    table = reproducibility(centroids, profiles, permutations, seed)
    table["p_adjusted"] = holm(table["p_correlation"])
    labelled, joined = members.any(axis=1), np.hstack(centroids)
    along_axes = spread_and_separation(
        np.hstack(first)[labelled], members[labelled], joined, np.hstack(profiles), permutations, seed
    )
    return table.join(along_axes).assign(features=joined.shape[1])


def _verdicts(table: pd.DataFrame) -> pd.DataFrame:
    met = pd.DataFrame(
        {
            "too few patients": table[["n_new", "n_nearest"]].min(axis=1) >= FEWEST_PATIENTS,
            "weak correlation": (table["p_adjusted"] <= FDR) & (table["centroid_correlation"] >= LEAST_CORRELATION),
            "too little spread": table["relative_spread"] >= LEAST_SPREAD,
            "no evidence of groups": table["p_one_gaussian"] <= FDR,
        }
    )
    reproduced = met.all(axis=1)
    reason = met.idxmin(axis=1).mask(reproduced)
    distinct = reproduced & (holm(table["p_separation"]) <= FDR)
    return pd.DataFrame({"reproduced": reproduced, "reason": reason, "distinct": distinct})


def _survival(labels: pd.Series, survival: Survival, which: str, seed: int) -> pd.DataFrame:
    """By subtype, as text; hazard ratios are against all other patients, so both cohorts have one reference."""
    if labels.nunique() < 2:
        warn(f"The {which} cohort has one subtype, so its survival can't be compared.")
        return pd.DataFrame(columns=SURVIVAL_COLUMNS)
    subjects = Subjects.of(labels)
    followed = subjects.follow(survival.in_unit("years"))
    with collecting():  # of survival by years, which is not asked for
        table = summarise(curves(subjects.labels, followed), followed, [])
    members = (pd.DataFrame({"member": subjects.codes == code}) for code in range(len(table)))
    ratios = pd.concat([fit_cox(followed, own).terms for own in members], ignore_index=True)
    p_value = compare_groups(followed, subjects.codes, LOG_RANK_PERMUTATIONS, seed)["p_value"]
    table = subjects.report(table.join(ratios).assign(p_log_rank=p_value))
    return table.set_axis(table["subtype"].astype(str))[SURVIVAL_COLUMNS]


def _find_survivals(
    tables: dict[str, Clinical | None], endpoint: str | None, time: str | None, event: str | None
) -> dict[str, Survival]:
    survivals: dict[str, Survival] = {}
    for name, table in tables.items():
        try:
            survivals |= {} if table is None else {name: find_survival(as_clinical(table), endpoint, time, event)}
        except InputError as error:
            raise InputError(f"In `{name}`: {error}") from None
    if not survivals and (endpoint or time or event):
        raise InputError(f"{endpoint or time or event!r} was given for survival, but no `clinical` table.")
    if len(named := {survival.name for survival in survivals.values()} - {UNSPECIFIED}) > 1:
        raise InputError(f"The clinical tables give {listing(sorted(named))}: choose one `endpoint` that both have.")
    return survivals


def _first_cohort(
    model: SubtypeEstimator, omics: Omics, subtypes: Subtypes | None, adjust: Covariates | None, wanted: list[str]
) -> tuple[pd.Series, NewPatients]:
    """Its labels, and its omics as the model preprocesses them."""
    tables = as_tables(omics)
    if lacking := [name for name in wanted if name not in tables]:
        raise InputError(f"`omics` must be those of the first cohort, but lack {listing(lacking)} of `new_omics`.")
    fit = Fit.of_model(model) if subtypes is None else Fit.of(subtypes)
    adjust, labels = fit.adjust if adjust is None else adjust, fit.assignments_["subtype"]
    with collecting():  # what is odd about these patients was said by the fit
        if labels.empty:
            labels = model.assign(tables, rescale=False, adjust=adjust)["subtype"]
        return labels, model.align_new({name: tables[name] for name in wanted}, False, adjust)


@reporting()
@documented(transfer_options=TRANSFER_OPTIONS)
def validate_subtypes(
    model: SubtypeEstimator,
    omics: Omics,
    new_omics: Omics,
    clinical: Clinical | None = None,
    new_clinical: Clinical | None = None,
    *,
    subtypes: Subtypes | None = None,
    endpoint: str | None = None,
    time: str | None = None,
    event: str | None = None,
    rescale: bool | None = None,
    feature_map: FeatureMap | None = None,
    adjust: Covariates | None = None,
    new_adjust: Covariates | None = None,
    permutations: int = PERMUTATIONS,
    seed: int = 0,
) -> pd.DataFrame:
    """Test whether each subtype exists in an independent cohort, which may come from another platform.

    The model's `assign` gives the new cohort's prevalence and survival. The tests put each new patient at the first
    cohort's nearest centroid (Kapp and Tibshirani 2007). They do so again with the features' names shuffled, which any
    cohort with similar co-expression beats, and with draws from one Gaussian that has the new cohort's covariance.

    The tests standardise each cohort by itself. So a subtype that is much rarer in the new cohort may fail, and an
    absent one may pass if other patients vary along the same genes, even those of another cancer.

    Parameters
    ----------
    model : estimator
        Fitted, or from `load`.
    omics : dict of DataFrame, MuData or path
        The omics that it was fitted on.
    new_omics : dict of DataFrame, MuData or path
        Any of these omics, under the same names, for at least 10 other patients.
    clinical, new_clinical : DataFrame or path, optional
        Each cohort's survival.
    subtypes : DataFrame, Series, dict or path, optional
        The first cohort's subtypes, for a model from `load`, which has none. Left out, it assigns them.
    {survival_columns}
    {transfer_options}
    adjust, new_adjust : DataFrame, optional
        Each cohort's values of the covariates that the fit was adjusted for; by default the fit's, or else estimated.
    permutations : int
        The draws from each null; at least 200.
    {seed}

    Returns
    -------
    DataFrame
        One row per `subtype`, with:

        - `n` and `prevalence`; `n_new` and `prevalence_new`; and `n_nearest`, the new patients nearest its centroid.
        - Their `in_group_proportion`, the share whose nearest neighbour is among them, and the `centroid_correlation`
          of their mean. Each has the shuffles' 95th percentile (`null_in_group`, `null_correlation`) and a p-value
          (`p_in_group`, `p_correlation`); `p_adjusted` is the latter by Holm's method.
        - `relative_spread`: the new cohort's SD along the subtype's discriminant axis, relative to its other
          co-expression, where the first cohort's is 1. It falls where the subtype is absent or rarer.
        - `separation`: the correlation of being in the group with the place on that axis, with the Gaussian's 95th
          percentile (`null_separation`) and `p_separation`. `p_one_gaussian` tests all subtypes together.
        - `reproduced`: `n_new` and `n_nearest` are at least 3, the correlation at least 0.4, `relative_spread` at least
          0.75, and `p_adjusted` and `p_one_gaussian` at most 0.05. If not, `reason` names the first that fails. The
          in-group proportion doesn't count.
        - `distinct`: it is reproduced, and its own `p_separation` is at most 0.05 by Holm's method. That shows no gap:
          skewed data are no Gaussian either.
        - The `features` compared, the `permutations`, and whether any omic was `rescaled`.
        - With survival: `events`, `median` and its `time_unit`, the `hazard_ratio` against all other patients
          (`lower`, `upper`, and Wald's `p_value`), and the permutation `p_log_rank` of all subtypes; the same ending in
          `_new`; and the `endpoint`.

    Examples
    --------
    >>> import omicsub
    >>> omics, clinical = omicsub.simulate_cohort(120, (200,), effect=2)
    >>> first, second = omics["omic1"][:80], omics["omic1"][80:]
    >>> omicsub.validate_subtypes(omicsub.FusedGraph(3).fit(first), first, second)["reproduced"].tolist()
    [True, True, True]
    """
    if not isinstance(model, SubtypeEstimator):
        raise InputError("validate_subtypes() needs one of omicsub's fitted models, and not labels or a panel.")
    permutations, seed = require_whole("permutations", permutations, 200), require_seed(seed)
    survivals = _find_survivals({"clinical": clinical, "new_clinical": new_clinical}, endpoint, time, event)
    new = model.align_new(new_omics, rescale, new_adjust, feature_map)
    return validation_table(model, omics, new, survivals, subtypes, seed, adjust, permutations)


def validation_table(
    model: SubtypeEstimator,
    omics: Omics,
    new: NewPatients,
    survivals: Mapping[str, Survival],
    subtypes: Subtypes | None,
    seed: int,
    adjust: Covariates | None = None,
    permutations: int = PERMUTATIONS,
) -> pd.DataFrame:
    """`survivals` has that of the first cohort as "clinical", that of the second as "new_clinical", or neither."""
    if len(new.present) < FEWEST_IN_COHORT:
        raise InputError(f"Validation needs at least {FEWEST_IN_COHORT} new patients, not {len(new.present)}.")
    labels, old = _first_cohort(model, omics, subtypes, adjust, list(new.scales))
    colours = model.record_.subtype_colours
    names = pd.Index(list(colours) if colours else range(1, model.n_clusters_ + 1))
    text, subjects = names.astype(str), Subjects.of(labels)
    if unknown := [name for name in subjects.subtypes if str(name) not in text]:
        raise InputError(f"`subtypes` has {listing(unknown)}, but the model has {listing(names, 20)}.")
    sizes = subjects.labels.astype(str).value_counts().reindex(text, fill_value=0).to_numpy()
    patients = old.cohort.patients
    patients = subjects.spelt(patients, "`omics`") if old.cohort.named else patients
    subjects.meet(patients, "`omics`")
    codes = text.get_indexer(subjects.labels.astype(str).reindex(patients))
    tests = _tests(old, one_hot(codes, len(names)) * (codes >= 0)[:, None], new, permutations, seed)
    _warn_of_overlap(old, new)

    new_labels = model.assign_aligned(new)["subtype"]
    new_sizes = new_labels.astype(str).value_counts().reindex(text, fill_value=0).to_numpy()
    table = pd.DataFrame({"subtype": pd.Categorical(names, names) if colours else names, "n": sizes})
    table = table.assign(prevalence=sizes / sizes.sum(), n_new=new_sizes, prevalence_new=new_sizes / new_sizes.sum())
    table = table.join(tests)
    table = table.join(_verdicts(table)).assign(permutations=permutations, rescaled="rescaled" in new.scales.values())
    for name, survival in survivals.items():
        own, which, suffix = (labels, "first", "") if name == "clinical" else (new_labels, "new", "_new")
        part = _survival(own, survival, which, seed).reindex(text).reset_index(drop=True)
        table = table.join(part.add_suffix(suffix))
    if survivals:
        table["endpoint"] = min(survivals.values(), key=lambda survival: survival.name == UNSPECIFIED).endpoint
    table.attrs |= {"colours": dict(colours)} if colours else {}
    return table


def _warn_of_overlap(old: NewPatients, new: NewPatients) -> None:
    shared = new.cohort.names[new.cohort.names.index.isin(old.cohort.patients)]
    if old.cohort.named and new.cohort.named and len(shared):
        warn(
            f"{len(shared)} new patients ({listing(shared, 3)}) have the names of patients in the first cohort. If "
            "they are the same people, this is no independent validation."
        )
