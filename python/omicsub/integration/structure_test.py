"""Whether the cohort holds subtypes at all.

The null hypothesis is one Gaussian population with the cohort's own covariance, within and between omics.
Rotating the patients' axis at random draws from it exactly, and keeps that covariance.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from scipy import linalg

from omicsub.errors import NoStructureWarning, warn
from omicsub.integration.graph import fuse
from omicsub.integration.null_views import views_for_null
from omicsub.integration.projection import Views
from omicsub.integration.projection_fitting import FEWEST_FEATURES_FOR_NOISE
from omicsub.integration.screening import Screen
from omicsub.integration.spectral import spectrum
from omicsub.parallel import in_parallel
from omicsub.record.fields import Step

NULL_DRAWS = 39
FEWEST_TO_ROTATE = 30
SIGNIFICANCE = 1 / (NULL_DRAWS + 1)  # the cohort must beat every draw
LARGEST_TESTED_K = 8
FAINT_SIGNAL = 0.2


def report_structure(p_value: float) -> Step:
    """Warn if there is no evidence for subtypes of any number."""
    if p_value > SIGNIFICANCE:
        warn(
            f"No structure was found: the patients look like one population (p = {p_value:.2g}), so any subtypes "
            "are arbitrary cuts through it.",
            NoStructureWarning,
        )
    return Step.of(
        "structure_test",
        "Against {draws} simulated cohorts from one Gaussian with the same covariance, a test of the fused graph's "
        "spectrum found {verdict} (p = {p_value:.2g}). The test leaves out noisy and duplicated samples, takes beta "
        "values as normal scores, and takes mutations only if they co-occur beyond the patients' burden.",
        draws=NULL_DRAWS,
        verdict="structure" if p_value <= SIGNIFICANCE else "no structure",
        p_value=p_value,
    )


def structure_p_value(views: Views, screens: list[Screen], kinds: list[str]) -> float:
    """How often one population gives a graph that falls apart as readily as the cohort's, at its best k."""
    views, telling = views_for_null(views, screens, kinds)
    if _only_noise([screen for screen, tells in zip(screens, telling, strict=True) if tells]):
        return 1.0  # sparse or skewed noise is not Gaussian, and would pass for structure below
    rows, weights = views.present[:, telling].any(axis=1), views.weights[telling] / views.weights[telling].sum()
    scores, present = views.scores[telling][:, rows], views.present[rows][:, telling]
    patterns = np.unique(present, axis=0, return_inverse=True)[1].ravel()
    tested = _in_large_groups(patterns)
    scores, present, patterns = scores[:, tested], present[tested], patterns[tested]
    draws = [scores, *_rotations(scores, patterns)]
    spectra = in_parallel(
        lambda draw: spectrum(fuse(draw, present, weights), LARGEST_TESTED_K - 1).values, draws, "Testing structure"
    )
    separation = -np.log(np.maximum(1 - np.stack(spectra), 1e-6)).cumsum(axis=1)
    standardised = (separation - separation.mean(axis=0)) / np.maximum(separation.std(axis=0), 1e-9)
    best = standardised.max(axis=1)
    return float(np.mean(best >= best[0]))


def _only_noise(screens: list[Screen]) -> bool:
    """Whether no omic's features are more correlated than independent ones would be."""
    few_features = 0 < sum(len(screen.feature_ss) for screen in screens) < FEWEST_FEATURES_FOR_NOISE
    return not few_features and all(screen.signal < FAINT_SIGNAL for screen in screens)


def _in_large_groups(patterns: np.ndarray) -> np.ndarray:
    """Rotated among themselves, a few patients with rare mutations become a cluster, which hides the cohort's own."""
    large = np.bincount(patterns)[patterns] >= FEWEST_TO_ROTATE
    return np.asarray(large | (large.mean() < 0.5))


def _rotations(scores: np.ndarray, patterns: np.ndarray) -> Iterator[np.ndarray]:
    """The null draws. Patients who have the same omics are rotated among themselves, about their mean."""
    groups = []
    for pattern in np.unique(patterns):
        rows = patterns == pattern
        joint = np.hstack(list(scores[:, rows]))
        mean = joint.mean(axis=0)
        groups.append((rows, mean, np.linalg.qr(joint - mean, mode="r")))
    rng = np.random.default_rng(0)
    for _ in range(NULL_DRAWS):
        rotated = np.empty_like(scores)
        for rows, mean, factor in groups:
            directions = rng.standard_normal((rows.sum(), len(factor)), np.float32)
            frame, signs = linalg.qr(directions - directions.mean(axis=0), mode="economic", check_finite=False)
            turned = frame * np.copysign(1, np.diag(signs)) @ factor + mean
            rotated[:, rows] = np.stack(np.split(turned, len(scores), axis=1))
        yield rotated
