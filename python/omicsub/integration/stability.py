"""How the partition of the fused graph changes when some patients are left out."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax
from sklearn.metrics import adjusted_rand_score

from omicsub.integration.partitions import match, one_hot
from omicsub.integration.projection import Views
from omicsub.integration.spectral import Spectrum, spectrum_of
from omicsub.parallel import in_parallel
from omicsub.record.fields import Step

RESAMPLES = 16
RESAMPLED_SHARE = 0.8
PATIENTS_FOR_CHECKS = 500  # more would cost time and change little
PATIENTS_PER_SUBTYPE = 20
STABILITY = Step.of(
    "stability",
    "Its stability is the mean adjusted Rand index with the spectral clustering of {resamples} draws of {share:.0%} of "
    "the patients (at most {most}, or {per_subtype} a subtype), with the weights and components held fixed.",
    resamples=RESAMPLES,
    share=RESAMPLED_SHARE,
    most=PATIENTS_FOR_CHECKS,
    per_subtype=PATIENTS_PER_SUBTYPE,
)


@dataclass
class Resample:
    rows: np.ndarray
    spectrum: Spectrum


@dataclass
class SpectralInit:
    """Spectral clustering of the fused graph: the networks' initial target."""

    points: np.ndarray
    labels: np.ndarray
    memberships: np.ndarray  # soft, and softest for patients who move between resamples
    stability: float  # mean adjusted Rand index between the resamples' partitions and the cohort's


def subsample_size(k: int) -> int:
    return max(PATIENTS_FOR_CHECKS, PATIENTS_PER_SUBTYPE * k)


def resample(views: Views, largest_k: int) -> list[Resample]:
    """The draws are fixed, so that what is reported depends on the data alone."""
    patients = len(views.present)
    size = min(max(round(RESAMPLED_SHARE * patients), largest_k + 1), patients, subsample_size(largest_k))
    rng = np.random.default_rng(0)
    draws = [np.sort(rng.choice(patients, size, replace=False)) for _ in range(RESAMPLES)]
    return in_parallel(
        lambda rows: Resample(rows, spectrum_of(views.subset(rows), largest_k)), draws, "Resampling patients"
    )


def spectral_init(whole: Spectrum, resamples: list[Resample], k: int) -> SpectralInit:
    points, labels = whole.diffusion_map(k), whole.partition(k)
    members = one_hot(labels, k)
    centres = members.T @ points / np.maximum(members.sum(axis=0), 1)[:, None]
    distances = (points**2).sum(axis=1, keepdims=True) - 2 * points @ centres.T + (centres**2).sum(axis=1)
    scatter = max((distances * members).sum(axis=1).mean(), 1e-6)
    closeness = softmax(-distances / scatter, axis=1)

    votes, agreements = members.copy(), []
    for sample in resamples:
        found = one_hot(sample.spectrum.partition(k, tries=3), k)
        votes[sample.rows] += found[:, match(members[sample.rows], found)]
        agreements.append(adjusted_rand_score(labels[sample.rows], found.argmax(axis=1)))
    memberships = (closeness + votes / votes.sum(axis=1, keepdims=True)) / 2
    # A patient who moves in most resamples ties with its second subtype, and keeps its own.
    own = (memberships * members).sum(axis=1, keepdims=True)
    memberships = np.minimum(memberships, own * (1 - 1e-3 * (1 - members)))
    memberships /= memberships.sum(axis=1, keepdims=True)
    return SpectralInit(points, labels, memberships.astype(np.float32), float(np.mean(agreements)))
