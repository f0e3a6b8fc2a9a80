"""Fitting each omic's preprocessing by a recipe: ours, either paper's, or the baselines'."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from omicsub.data.audit import Audit
from omicsub.data.blocks import blocks
from omicsub.data.cohort import Cohort
from omicsub.data.kinds import DISCRETE, check_kind, declared_kinds, detect_kind
from omicsub.data.limits import check_memory
from omicsub.data.omic import Omic
from omicsub.data.scaler import Scaler, column_moments, depth_reference, transform
from omicsub.data.sparse import CentredSparse
from omicsub.errors import InputError, listing, warn
from omicsub.progress import track

CLIP = 3.0
SMALLEST_BATCH = 3
FEWEST_TO_TELL_FAILURE = 10  # features


@dataclass(frozen=True)
class Recipe:
    by_kind: bool = False  # correct depth, cap mutations, clip outliers and keep part of each feature's spread
    most_missing_per_feature: float = 1.0
    most_missing_per_patient: float = 1.0
    zero_fill: bool = False
    impute_first: bool = False  # missing cells count as the mean before the variance is taken
    least_variance: float = 0.0
    most_features: int | None = None


DEFAULT = Recipe(by_kind=True, most_missing_per_feature=0.5)
SMMSN_PAPER = Recipe(most_missing_per_feature=0.2, most_missing_per_patient=0.2)
WGME_PAPER = Recipe(zero_fill=True, least_variance=0.2)
BASELINE = Recipe(most_missing_per_feature=0.2, impute_first=True, most_features=2000)


def preprocess(
    cohort: Cohort, recipe: Recipe, kinds: Mapping[str, str] | str | None = None, batch: Any = None
) -> tuple[list[Scaler], pd.DataFrame]:
    """Standardise the cohort's omics in place. Return their scalers and a table of what was done."""
    declared = declared_kinds(kinds, [omic.name for omic in cohort.omics])
    batches = _batches(cohort, batch)
    widths = {omic.name: len(omic.features) for omic in cohort.omics}
    for omic in cohort.omics:
        if sparse.issparse(omic.values):
            _settle_sparse(omic, declared, recipe)
        _check_usable(omic)
        if not sparse.issparse(omic.values):
            _drop_incomplete_features(omic, recipe, cohort.audit)
            _drop_failed_assays(omic, declared.get(omic.name), cohort.audit)
    cohort.drop_patients_without_data("none of their assays has usable values")
    if recipe.most_missing_per_patient < 1:
        _drop_incomplete_patients(cohort, recipe.most_missing_per_patient)
    scalers, rows = [], []
    for omic in track(cohort.omics, "Preprocessing omics"):
        kind = declared.get(omic.name) or detect_kind(omic.values)
        check_kind(omic.name, kind, omic.values)
        scaler = _fit_scaler(omic, kind, recipe, batches[omic.patients].to_numpy(), cohort.audit)
        scalers += [scaler] if scaler else []
        steps = _describe(scaler, recipe) if scaler else "left out: no feature passed the filters"
        rows.append((omic.name, kind, len(omic.patients), widths[omic.name], len(omic.features), steps))
    if emptied := [omic.name for omic in cohort.omics if omic.features.empty]:
        problem = f"No feature of {listing(emptied)} passes this preset's filters on variance and missing values"
        if not scalers:
            raise InputError(f"{problem}.")
        warn(f"{problem}, so it was left out.")
        cohort.omics = [omic for omic in cohort.omics if not omic.features.empty]
        cohort.drop_patients_without_data("none of their omics passed the filters")
    return scalers, pd.DataFrame(rows, columns=["omic", "kind", "patients", "features", "features_used", "steps"])


def _batches(cohort: Cohort, batch: Any) -> pd.Series:
    if batch is None:
        return pd.Series("", cohort.patients)
    batches = cohort.per_patient("batch", batch).astype(str)
    sizes = batches.value_counts()
    if len(small := sizes.index[sizes < SMALLEST_BATCH]):
        raise InputError(
            f"Batch {listing(small)} has fewer than {SMALLEST_BATCH} patients, too few to tell its shift from "
            "their biology: merge it with a similar batch."
        )
    return batches


def _settle_sparse(omic: Omic, declared: dict[str, str], recipe: Recipe) -> None:
    """Mutation calls stay sparse under our recipe. Nothing else does once it is transformed."""
    if (declared.get(omic.name) or detect_kind(omic.values)) != "mutation" or not recipe.by_kind:
        check_memory(f"Omic {omic.name!r}", 4 * math.prod(omic.values.shape))
        omic.values = omic.values.toarray()


def _varies(values: Any) -> np.ndarray:
    if sparse.issparse(values):
        return np.asarray(values.max(axis=0).toarray() > values.min(axis=0).toarray()).ravel()
    return np.asarray(np.fmax.reduce(values) > np.fmin.reduce(values))


def _check_usable(omic: Omic) -> None:
    if len(omic.features) < 2:
        raise InputError(f"Omic {omic.name!r} has only one feature ({omic.features[0]!r}); it needs at least 2.")
    if len(omic.patients) < 3:
        raise InputError(f"Omic {omic.name!r} has only {len(omic.patients)} patients; it needs at least 3.")
    if not _varies(omic.values).any():
        raise InputError(f"Omic {omic.name!r} is constant: no feature differs between patients.")


def _drop_incomplete_features(omic: Omic, recipe: Recipe, audit: Audit) -> None:
    missing = sum(np.isnan(omic.values[rows]).sum(axis=0) for rows in blocks(*omic.values.shape))
    incomplete = np.asarray(missing / len(omic.values) > recipe.most_missing_per_feature)
    share = f"{recipe.most_missing_per_feature:.0%}"
    if incomplete.all():
        raise InputError(f"Every feature of omic {omic.name!r} is missing in more than {share} of its patients.")
    audit.features(omic.name, omic.features[incomplete], f"missing in more than {share} of patients")
    omic.keep_features(~incomplete)


def _drop_failed_assays(omic: Omic, kind: str | None, audit: Audit) -> None:
    """One value throughout is a sample without mutations or copy changes; in any other omic, a failed assay."""
    failed = ~_varies(omic.values.T)
    if (
        failed.any()
        and len(omic.features) >= FEWEST_TO_TELL_FAILURE
        and (kind or detect_kind(omic.values)) not in DISCRETE
    ):
        audit.samples(omic.name, omic.typed[failed], "the same value for every feature")
        warn(f"In omic {omic.name!r}, {listing(omic.typed[failed])} has one value throughout, and is taken to lack it.")
        omic.keep_patients(~failed)
        _check_usable(omic)


def _drop_incomplete_patients(cohort: Cohort, most_missing: float) -> None:
    complete = cohort.patients
    for omic in cohort.omics:
        complete = complete.intersection(omic.patients[np.isnan(omic.values).mean(axis=1) <= most_missing])
    reason = f"more than {most_missing:.0%} of an omic is missing, which the paper's preset does not allow"
    if len(complete) < 3:
        raise InputError(f"For all but {len(complete)} patients {reason}: use the default preset.")
    for omic in cohort.omics:
        omic.keep_patients(omic.patients.isin(complete))
    cohort.drop_patients_without_data(reason)


def _fit_scaler(omic: Omic, kind: str, recipe: Recipe, batches: np.ndarray, audit: Audit) -> Scaler | None:
    step = "log" if kind == "counts" else "any" if kind == "mutation" and recipe.by_kind else "none"
    reference = np.empty(0, np.float32)
    if sparse.issparse(omic.values):
        omic.values = CentredSparse.centred((omic.values > 0).astype(np.float32), batches)
        centres, spread = omic.values.centres, np.sqrt(omic.values.sums_of_squares(0) / len(omic.values))
    else:
        varies = _varies(omic.values)
        audit.features(omic.name, omic.features[~varies], "constant")
        omic.keep_features(varies)
        reference = depth_reference(omic.values) if kind == "counts" and recipe.by_kind else reference
        transform(omic.values, step, reference, recipe.zero_fill)
        centres = _centre(omic.values, batches, kind)
        _, spread, count = column_moments(omic.values)
        if recipe.impute_first:
            spread *= np.sqrt(count / len(omic.values))

    keep = _informative(omic, spread, centres, recipe, audit)
    omic.keep_features(keep)
    if not keep.any():
        return None
    spread = np.ones_like(spread[keep]) if kind == "as_is" else spread[keep]
    tempered = recipe.by_kind and kind != "as_is"
    scaler = Scaler(
        omic=omic.name,
        kind=kind,
        features=omic.features.tolist(),
        transform=step,
        zero_fill=recipe.zero_fill,
        depth_reference=reference[keep] if len(reference) else reference,
        centres=centres[:, keep],
        spread=spread,
        clip=CLIP if tempered and kind not in DISCRETE else 0.0,
        shift=np.zeros_like(spread),
        # Half-way between z-scores, which inflate flat features, and raw values, which a few features rule.
        gain=np.sqrt(np.minimum(spread / np.quantile(spread, 1 if kind in DISCRETE else 0.95), 1))
        if tempered
        else np.ones_like(spread),
        usual_deviation=0.0,
    )
    if scaler.clip:
        for columns in blocks(*omic.values.shape[::-1]):
            clipped = np.clip(omic.values[:, columns] / spread[columns], -CLIP, CLIP)
            scaler.shift[columns] = column_moments(clipped)[0]
    if isinstance(omic.values, CentredSparse):
        omic.values *= 1 / spread
        deviation = np.concatenate([np.abs(omic.values[rows]).mean(axis=1) for rows in blocks(*omic.values.shape)])
        omic.values *= scaler.gain
    else:
        deviation = scaler.standardise(omic.values, spread)
    scaler.usual_deviation = float(np.quantile(deviation, 0.99, method="higher"))
    return scaler


def _centre(values: np.ndarray, batches: np.ndarray, kind: str) -> np.ndarray:
    """Subtract each batch's mean in place. Where a batch has next to no values, the cohort's mean stands in."""
    overall = column_moments(values)[0] * (kind != "as_is")
    names = np.unique(batches)
    if len(names) == 1:
        values -= overall
        return overall[None]
    centres = []
    for name in names:
        mean, _, count = column_moments(values[batches == name])
        centres.append(np.where(count > 1, mean, overall))
        values[batches == name] -= centres[-1]
    return np.stack(centres)


def _informative(omic: Omic, spread: np.ndarray, centres: np.ndarray, recipe: Recipe, audit: Audit) -> np.ndarray:
    flat = spread <= 1e-6 * np.abs(centres).max(axis=0)
    audit.features(omic.name, omic.features[flat], "constant")
    faint = ~flat & (spread < recipe.least_variance**0.5)
    audit.features(omic.name, omic.features[faint], f"variance below {recipe.least_variance}")
    keep = ~flat & ~faint
    if recipe.most_features:
        surplus = keep & (np.argsort(np.argsort(-spread, kind="stable")) >= recipe.most_features)
        audit.features(omic.name, omic.features[surplus], f"not among the {recipe.most_features} most variable")
        keep &= ~surplus
    return np.asarray(keep)


def _describe(scaler: Scaler, recipe: Recipe) -> str:
    scaled = scaler.kind != "as_is"
    steps = {
        "missing cells set to 0": recipe.zero_fill,
        "depth corrected": len(scaler.depth_reference) > 0,
        "log2(1 + x)": scaler.transform == "log",
        "mutated or not": scaler.transform == "any",
        f"{len(scaler.centres)} batches centred": len(scaler.centres) > 1,
        f"variance of at least {recipe.least_variance}": recipe.least_variance > 0,
        f"at most the {recipe.most_features} most variable": recipe.most_features is not None,
        "z-scored": scaled,
        f"clipped at {scaler.clip:g}": scaler.clip > 0,
        "weighted by the root of the spread": scaled and recipe.by_kind,
    }
    return ", ".join(step for step, done in steps.items() if done) or "none"
