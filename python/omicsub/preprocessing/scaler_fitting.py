"""Standardising one omic by a recipe, and keeping what was done as a `Scaler`."""

from __future__ import annotations

import numpy as np
from scipy import sparse

from omicsub.cohort.dropped import DropLog
from omicsub.cohort.omic import Omic
from omicsub.cohort.sparse import CentredSparse
from omicsub.parallel import blocks, in_parallel
from omicsub.preprocessing.filters import varies
from omicsub.preprocessing.kinds import DISCRETE, TRANSFORMS
from omicsub.preprocessing.recipes import Recipe
from omicsub.preprocessing.scaler import Scaler
from omicsub.preprocessing.transforms import column_moments, depth_reference, transform

CLIP = 3.0


def fit_scaler(omic: Omic, kind: str, recipe: Recipe, batches: np.ndarray, dropped: DropLog) -> Scaler | None:
    step = "none" if kind == "mutation" and not recipe.by_kind else TRANSFORMS.get(kind, "none")
    reference = np.empty(0, np.float32)
    if sparse.issparse(omic.values):
        omic.values = CentredSparse.centred(omic.values.minimum(1), batches)
        centres, spread = omic.values.centres, np.sqrt(omic.values.sums_of_squares(0) / len(omic.values))
    else:
        differs = varies(omic.values)
        dropped.features(omic.name, omic.features[~differs], "constant")
        omic.keep_features(differs)
        reference = depth_reference(omic.values) if kind == "counts" and recipe.by_kind else reference
        transform(omic.values, step, reference, recipe.zero_fill)
        centres = _centre(omic.values, batches, kind)
        _, spread, count = column_moments(omic.values)
        if recipe.impute_first:
            spread *= np.sqrt(count / len(omic.values))

    keep = _informative(omic, spread, centres, recipe, dropped)
    omic.keep_features(keep)
    if not keep.any():
        return None
    spread = np.ones_like(spread[keep]) if kind == "as_is" else spread[keep]
    tempered = recipe.by_kind and kind != "as_is"
    clipped = tempered and kind not in DISCRETE
    scaler = Scaler(
        omic=omic.name,
        kind=kind,
        features=omic.features.tolist(),
        transform=step,
        zero_fill=recipe.zero_fill,
        depth_reference=reference[keep] if len(reference) else reference,
        centres=centres[:, keep],
        spread=spread,
        clip=CLIP if clipped else 0.0,
        shift=_clipped_means(omic.values, spread) if clipped else np.zeros_like(spread),
        # Half-way between z-scores, which inflate flat features, and raw values, which a few features rule.
        gain=np.sqrt(np.minimum(spread / np.quantile(spread, 1 if kind in DISCRETE else 0.95), 1))
        if tempered
        else np.ones_like(spread),
        usual_deviation=0.0,
    )
    deviation = scaler.standardise(omic.values, spread)
    scaler.usual_deviation = float(np.quantile(deviation, 0.99, method="higher"))
    return scaler


def _clipped_means(centred: np.ndarray, spread: np.ndarray) -> np.ndarray:
    def means(columns: slice) -> np.ndarray:
        return column_moments(np.clip(centred[:, columns] / spread[columns], -CLIP, CLIP))[0]

    return np.concatenate(in_parallel(means, blocks(*centred.shape[::-1])))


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


def _informative(omic: Omic, spread: np.ndarray, centres: np.ndarray, recipe: Recipe, dropped: DropLog) -> np.ndarray:
    flat = spread <= 1e-6 * np.abs(centres).max(axis=0)
    dropped.features(omic.name, omic.features[flat], "constant")
    faint = ~flat & (spread < recipe.least_variance**0.5)
    dropped.features(omic.name, omic.features[faint], f"variance below {recipe.least_variance}")
    keep = ~flat & ~faint
    if recipe.most_features:
        surplus = keep & (np.argsort(np.argsort(-spread, kind="stable")) >= recipe.most_features)
        dropped.features(omic.name, omic.features[surplus], f"not among the {recipe.most_features} most variable")
        keep &= ~surplus
    return np.asarray(keep)
