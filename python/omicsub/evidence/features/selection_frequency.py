"""How often a candidate biomarker is among the best when the patients are split anew."""

from __future__ import annotations

import numpy as np
import pandas as pd

from omicsub.aliases import Classifier
from omicsub.evidence.features.forest import importances
from omicsub.evidence.features.measurements import Measured
from omicsub.integration.partitions import one_hot
from omicsub.parallel import blocks, in_parallel
from omicsub.progress import track

SHORTLISTED_SHARE = 0.05
SHORTLISTED_PER_CANDIDATE = 10


def most_important(importance: np.ndarray, top: int) -> np.ndarray:
    return np.argsort(-importance, kind="stable")[: min(top, int(np.count_nonzero(importance)))]


def _explained(omic: Measured, subtypes: pd.Series, splits: np.ndarray) -> np.ndarray:
    """Splits by features: how much the subtypes of the training patients explain of the level, or of the spread."""
    rows, codes = omic.patients.get_indexer(subtypes.index), subtypes.cat.codes.to_numpy()
    members = splits[:, None] * one_hot(codes, codes.max() + 1).T
    sizes = members.sum(axis=2, keepdims=True)

    def r_squared(values: np.ndarray) -> np.ndarray:
        values -= values.mean(axis=0)
        sums = np.tensordot(members, values, 1)
        of_mean = sums.sum(axis=1) ** 2 / sizes.sum(axis=1)
        total = members.sum(axis=1) @ values**2 - of_mean
        return np.asarray(((sums**2 / np.maximum(sizes, 1)).sum(axis=1) - of_mean) / np.where(total > 0, total, np.inf))

    def of_columns(columns: slice) -> np.ndarray:
        of_level = r_squared(values := omic.filled(rows, columns))
        return np.asarray(np.maximum(of_level, r_squared(np.abs(values))))

    return np.hstack(in_parallel(of_columns, blocks(len(omic.features), len(rows))))


def _shortlists(
    measured: list[Measured], subtypes: pd.Series, splits: np.ndarray, top: int, classifier: Classifier | None
) -> np.ndarray:
    """Splits by features: which are seen. A user's classifier sees them all."""
    kept = np.ones((len(splits), sum(len(omic.features) for omic in measured)), bool)
    length = max(round(SHORTLISTED_SHARE * kept.shape[1]), SHORTLISTED_PER_CANDIDATE * top)
    if classifier is None and len(splits) and length < kept.shape[1]:
        explained = np.hstack([_explained(omic, subtypes, splits) for omic in measured])
        for own, shares in zip(kept, explained, strict=True):
            own[np.argsort(-shares, kind="stable")[length:]] = False
    return kept


def times_selected(
    measured: list[Measured],
    subtypes: pd.Series,
    splits: np.ndarray,
    candidates: np.ndarray,
    top: int,
    classifier: Classifier | None,
    seed: int,
) -> np.ndarray:
    """In how many of the splits each candidate is among the `top`.

    A forest spends nearly all its time on features that can't get there. So each of these sees only the features that
    differ most between the subtypes in its own training patients.
    """
    ends = np.cumsum([len(omic.features) for omic in measured])
    counts, shortlists = np.zeros(ends[-1]), _shortlists(measured, subtypes, splits, top, classifier)
    for split, kept in enumerate(track(shortlists, "Ranking features in further splits")):
        shortlist = [omic.of_features(own) for omic, own in zip(measured, np.split(kept, ends[:-1]), strict=True)]
        # Under one seed, every split's trees would be offered the same features.
        importance = importances(shortlist, subtypes[splits[split]], classifier, seed + 1 + split, kept.mean())
        counts[np.flatnonzero(kept)[most_important(importance, top)]] += 1
    return counts[candidates]
