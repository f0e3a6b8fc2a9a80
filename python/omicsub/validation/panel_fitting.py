"""Choosing a panel's features, fitting its classifier, and cross-validating both."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.optimize import minimize_scalar
from scipy.stats import rankdata
from sklearn.linear_model import Ridge

from omicsub.integration.partitions import one_hot
from omicsub.models.rank_discriminant import Comparison, RankDiscriminant, is_unsure, ranks_within, stretched
from omicsub.parallel import blocks, in_parallel
from omicsub.preprocessing.moments import column_moments
from omicsub.progress import track

FOLDS = 5
SHORTLIST = 1500
SELECTION_PENALTY = 3.0  # of a feature's variance: several features for each signal are steadier than one
MODERATING_QUANTILE = 0.75  # of the features' standard deviations
SHRINKAGE = 0.6
LEAST_VARIANCE = 1 / 12  # that of rounding to a whole rank
SMOOTHING = 0.01  # of the labels, so that a cross-validation without errors still leaves some doubt
OUTLIER_SHARE = 1 / 3  # of the usual correlation with a centroid


def rank_in_place(values: np.ndarray) -> None:
    """Replace each sample's values by the share of its features below them, so that undetected ones are always 0."""

    def rank_rows(rows: slice) -> None:
        below = rankdata(values[rows], "min", axis=1, nan_policy="omit") - 1
        values[rows] = below / np.maximum(np.isfinite(below).sum(axis=1, keepdims=True), 1)

    in_parallel(rank_rows, blocks(*values.shape))


def select_features(ranks: np.ndarray, rows: np.ndarray, codes: np.ndarray, size: int) -> np.ndarray:
    """The best columns for these rows, in order, so that every smaller panel is the start of a larger one."""
    members = one_hot(codes[rows], codes.max() + 1)
    shares = members.mean(axis=0)
    contrasts = (members - shares) / shares**0.25  # small subtypes count for more than their size

    def summarise(columns: slice) -> np.ndarray:
        mean, sd, _ = column_moments(block := ranks[rows, columns])
        return np.stack([mean, sd, ((contrasts.T @ np.nan_to_num(block - mean)) ** 2).sum(axis=0)])

    mean, sd, separation = np.hstack(in_parallel(summarise, blocks(ranks.shape[1], len(rows))))
    # As SAM's fudge factor does, this favours large differences, which are likelier to hold on another platform.
    moderated = np.hypot(sd, np.quantile(sd, MODERATING_QUANTILE)) + 1e-6
    shortlist = np.argsort(-separation / moderated**2, kind="stable")[:SHORTLIST]
    z = np.nan_to_num((ranks[np.ix_(rows, shortlist)] - mean[shortlist]) / moderated[shortlist]).astype(np.float32)
    z /= z.std() or 1
    # The scores of a classifier on the whole shortlist are a less noisy target than the labels themselves.
    return shortlist[_forward_selection(z, Ridge(len(shortlist)).fit(z, contrasts).predict(z), size)]


def _forward_selection(z: np.ndarray, targets: np.ndarray, size: int) -> list[int]:
    """Add the column that most lowers the ridge loss, by extending a Cholesky factor."""
    covariances, variances = z.T @ targets / len(z), z.var(axis=0) + SELECTION_PENALTY
    factor = np.zeros((size, z.shape[1]), np.float32)
    chosen: list[int] = []
    for step in range(size):
        gains = (covariances**2).sum(axis=1) / variances
        gains[chosen] = -1
        chosen.append(best := int(gains.argmax()))
        pivot = np.sqrt(variances[best])
        factor[step] = (z[:, best] @ z / len(z) - factor[:, best] @ factor) / pivot
        covariances -= np.outer(factor[step], covariances[best] / pivot)
        variances = np.maximum(variances - factor[step] ** 2, SELECTION_PENALTY)
    return chosen


def fit_discriminant(values: np.ndarray, codes: np.ndarray) -> RankDiscriminant:
    ranks = stretched(ranks_within(values))
    ranks = np.where(np.isnan(ranks), column_moments(ranks)[0], ranks)
    centroids = np.stack([ranks[codes == code].mean(axis=0) for code in range(codes.max() + 1)])
    residuals = ranks - centroids[codes]
    covariance = residuals.T @ residuals / len(ranks)
    diagonal = (np.diag(covariance) + np.diag(covariance).mean()) / 2 + LEAST_VARIANCE
    shrunk = (1 - SHRINKAGE) * covariance + SHRINKAGE * np.diag(diagonal)
    return RankDiscriminant(centroids, shrunk, np.bincount(codes) / len(codes))


def _calibrated(classifier: RankDiscriminant, held_out: Comparison, codes: np.ndarray) -> RankDiscriminant:
    classifier = replace(
        classifier,
        usual_remoteness=max(float(np.median(held_out.remoteness)), LEAST_VARIANCE),
        least_correlation=OUTLIER_SHARE * max(float(np.median(held_out.correlation)), 0),
    )
    k = len(classifier.prior)
    targets = (1 - SMOOTHING) * np.eye(k)[codes] + SMOOTHING / k

    def log_loss(sharpness: float) -> float:
        return float(-(targets * replace(classifier, sharpness=sharpness).log_probabilities(held_out)).sum())

    return replace(classifier, sharpness=minimize_scalar(log_loss, bounds=(1e-3, 1.5)).x)


def _agreement(classifier: RankDiscriminant, held_out: Comparison, codes: np.ndarray) -> dict[str, float]:
    probabilities = np.exp(classifier.log_probabilities(held_out))
    nearest = probabilities.argmax(axis=1)
    called = ~is_unsure(probabilities, nearest) & (held_out.correlation > classifier.least_correlation)
    right = pd.Series(nearest == codes)
    return {
        "agreement": right.mean(),
        "balanced_agreement": right.groupby(codes).mean().mean(),
        "called": called.mean(),
        "agreement_called": right[called].mean(),
        "largest_subtype": classifier.prior.max(),
    }


def fit_panel(
    ranks: np.ndarray, codes: np.ndarray, sizes: list[int], size: int, seed: int
) -> tuple[np.ndarray, RankDiscriminant, pd.DataFrame]:
    """The `size` chosen columns, their classifier, and the cross-validated agreement for each of `sizes`."""
    patients = np.arange(len(codes))
    dealt = np.lexsort([np.random.default_rng(seed).permutation(patients), codes])
    folds = [dealt[fold::FOLDS] for fold in range(FOLDS)]
    found: dict[int, list[Comparison]] = {count: [] for count in sizes}
    for fold in track(folds, "Cross-validating the panel"):
        training = np.setdiff1d(patients, fold)
        values = ranks[:, select_features(ranks, training, codes, max(sizes))]
        for count in sizes:
            classifier = fit_discriminant(values[training, :count], codes[training])
            found[count].append(classifier.compare(classifier.completed(_ranks_or_ties(values[fold, :count]))))
    chosen, truth = select_features(ranks, patients, codes, max(sizes)), codes[np.concatenate(folds)]
    classifiers, rows = {}, []
    for count in sizes:
        held_out = Comparison(*map(np.concatenate, zip(*found[count], strict=True)))
        classifiers[count] = _calibrated(fit_discriminant(ranks[:, chosen[:count]], codes), held_out, truth)
        rows.append({"size": count, **_agreement(classifiers[count], held_out, truth), "chosen": count == size})
    return chosen[:size], classifiers[size], pd.DataFrame(rows)


def _ranks_or_ties(values: np.ndarray) -> np.ndarray:
    """A patient who lacks a whole panel counts as one without a call."""
    return ranks_within(np.where(np.isnan(values).all(axis=1, keepdims=True), 0, values))
