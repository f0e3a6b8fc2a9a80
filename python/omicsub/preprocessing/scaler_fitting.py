"""Standardising one transformed omic by a recipe, and keeping what was done as a `Scaler`."""

from __future__ import annotations

import numpy as np
from scipy import sparse

from omicsub.cohort.dropped import DropLog
from omicsub.cohort.omic import Omic
from omicsub.preprocessing.centring import Centring, centre, centre_calls
from omicsub.preprocessing.detection import fit_detection
from omicsub.preprocessing.kinds import DISCRETE
from omicsub.preprocessing.moments import column_moments
from omicsub.preprocessing.recipes import Recipe
from omicsub.preprocessing.scaler import Scaler, clipped_means
from omicsub.preprocessing.transforms import Transform

CLIP = 3.0
NOT_MOST_VARIABLE = "not among the {} most variable"


def fit_scaler(
    omic: Omic, kind: str, transform: Transform, recipe: Recipe, batches: np.ndarray, design: np.ndarray, log: DropLog
) -> Scaler | None:
    """In place. None where no feature is left."""
    detection = None
    if sparse.issparse(omic.values):
        omic.values = centre_calls(omic.values, batches, design)
        centring, sd = Centring(omic.values.centres, omic.values.slopes), omic.values.sd()
    else:
        if kind == "counts" and recipe.by_kind and (detection := fit_detection(omic.values, transform, batches)):
            detection.remove(omic.values, transform)
        centring = centre(omic.values, batches, design)
        _, sd, count = column_moments(omic.values)
        if recipe.impute_first:
            sd *= np.sqrt(count / len(omic.values))

    keep = _informative(omic, sd, centring.centres, recipe, log)
    omic.keep_features(keep)
    if not keep.any():
        return None
    sd = np.ones_like(sd[keep]) if kind == "as_is" else sd[keep]
    by_sqrt_sd = recipe.by_kind and kind != "as_is"
    clipped = by_sqrt_sd and kind not in DISCRETE
    # Half-way between z-scores, which inflate flat features, and raw values, which a few features dominate.
    sqrt_sd = np.sqrt(np.minimum(sd / np.quantile(sd, 1 if kind in DISCRETE else 0.95), 1))
    scaler = Scaler(
        omic=omic.name,
        kind=kind,
        features=omic.features.tolist(),
        named_features=omic.named_features,
        transform=transform.of_features(keep),
        detection=detection and detection.of_features(keep),
        centring=centring.of_features(keep),
        sd=sd,
        clip=CLIP if clipped else 0.0,
        clipped_mean=clipped_means(omic.values, sd, CLIP * clipped),
        scale=sqrt_sd if by_sqrt_sd else np.ones_like(sd),
        usual_deviation=0.0,
    )
    deviation = scaler.standardise(omic.values, sd)
    scaler.usual_deviation = float(np.quantile(deviation, 0.99, method="higher"))
    return scaler


def shortlist(omic: Omic, usable: np.ndarray, most: int, log: DropLog) -> np.ndarray:
    """Twice the `most` variable features, so that the others need not be copied and centred only to be dropped."""
    _, sd, count = column_moments(omic.values)
    surplus = usable.copy()
    surplus[np.argsort(-(sd**2) * count * usable, kind="stable")[: 2 * most]] = False
    log.features(omic.name, omic.features[surplus], NOT_MOST_VARIABLE.format(most))
    return np.asarray(usable & ~surplus)


def _informative(omic: Omic, sd: np.ndarray, centres: np.ndarray, recipe: Recipe, log: DropLog) -> np.ndarray:
    flat = sd <= 1e-6 * np.abs(centres).max(axis=0)
    log.features(omic.name, omic.features[flat], "constant")
    ranks = np.argsort(np.argsort(-sd, kind="stable")) if recipe.fewest_features or recipe.most_features else 0
    faint = ~flat & (sd < recipe.least_variance**0.5) & (ranks >= recipe.fewest_features)
    log.features(omic.name, omic.features[faint], f"variance below {recipe.least_variance}")
    keep = ~flat & ~faint
    if recipe.most_features:
        surplus = keep & (ranks >= recipe.most_features)
        log.features(omic.name, omic.features[surplus], NOT_MOST_VARIABLE.format(recipe.most_features))
        keep &= ~surplus
    return np.asarray(keep)
