"""The views that the test for structure sees: without what makes one population look unlike a Gaussian."""

from __future__ import annotations

import numpy as np
from scipy.special import ndtri
from scipy.stats import rankdata

from omicsub.cohort.sparse import Values, sums_of_squares
from omicsub.integration.pca import pca
from omicsub.integration.projection import Views
from omicsub.integration.projection_fitting import FLATTENING
from omicsub.integration.screening import Screen
from omicsub.integration.stability import subsample_size

MOST_PROBES = 2000
MOST_GENES = 200
SHUFFLES = 39
PLAINLY_MORE = 1.5  # times a shuffle's association, which varies by a few percent


def views_for_null(views: Views, screens: list[Screen], kinds: list[str]) -> tuple[Views, np.ndarray]:
    """A sample without noisy patients and second copies, and which omics can show structure at all."""
    usable = np.ones(len(views.present), bool)
    for has, screen in zip(views.present.T, screens, strict=True):
        usable[np.flatnonzero(has)[np.r_[screen.noisy, screen.duplicates[:, 1]]]] = False
    rng = np.random.default_rng(0)
    sample = views.subset(np.sort(rng.permutation(np.flatnonzero(usable))[: subsample_size(0)]))
    telling = sample.present.sum(axis=0) > 2
    for omic in np.flatnonzero(telling):
        has = sample.present[:, omic]
        values, rows = sample.features[omic], sample.feature_rows[has, omic]
        if kinds[omic] == "beta":
            probes = _strongest(values, rows, sums_of_squares(values, 0), MOST_PROBES)
            scores = _of_normal_scores(probes, sample.scores.shape[2])
            sample.scores[omic, has] = np.pad(scores, [(0, 0), (0, sample.scores.shape[2] - scores.shape[1])])
        elif kinds[omic] == "mutation":
            # By frequency: the weights favour the genes that co-occur by chance.
            centred = _strongest(values, rows, screens[omic].feature_ss, MOST_GENES)
            telling[omic] = _co_occur(centred > centred.max(axis=0) / 2, rng)
    return sample, telling


def _strongest(values: Values, rows: np.ndarray, feature_ss: np.ndarray, count: int) -> np.ndarray:
    columns = np.sort(np.argsort(-feature_ss, kind="stable")[:count])
    return values[np.ix_(rows, columns)] if isinstance(values, np.ndarray) else values.columns(columns)[rows]


def _of_normal_scores(values: np.ndarray, rank: int) -> np.ndarray:
    """The bounds of beta values bend a Gaussian into a curved sheet. Ranks straighten it."""
    normal = ndtri(rankdata(values, axis=0) / (len(values) + 1)) * values.std(axis=0)
    left, eigenvalues = pca((normal - normal.mean(axis=0)).astype(np.float32), rank)
    return np.asarray(left * eigenvalues ** (FLATTENING / 2))


def _co_occur(calls: np.ndarray, rng: np.random.Generator) -> bool:
    """Whether genes are mutated together more than each patient's burden and each gene's frequency explain."""
    calls = calls[:, calls.any(axis=0)]
    if not calls.size:
        return False
    burdens, observed, found = calls.sum(axis=1, keepdims=True), _association(calls), []
    for _ in range(SHUFFLES):
        # Each patient draws as many genes again, without replacement, by their frequency.
        order = (rng.standard_exponential(calls.shape) / calls.sum(axis=0)).argsort(axis=1)
        shuffled = np.zeros_like(calls)
        np.put_along_axis(shuffled, order, np.arange(calls.shape[1]) < burdens, axis=1)
        found.append(_association(shuffled))
        if found[-1] >= observed or (len(found) > 4 and observed > PLAINLY_MORE * max(found)):
            break
    return max(found) < observed


def _association(calls: np.ndarray) -> float:
    """The first eigenvalue of a correspondence analysis, with margins padded so that rare genes can't make it."""
    burdens, counts = calls.sum(axis=1, keepdims=True), calls.sum(axis=0)
    residuals = (calls - burdens * counts / counts.sum()) / np.sqrt(
        (burdens + burdens.mean()) * (counts + counts.mean())
    )
    return float(np.linalg.eigvalsh(residuals.T @ residuals)[-1])
