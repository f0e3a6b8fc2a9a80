"""Integrated gradients of a model that has no gradients, such as a vote of neighbours."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from omicsub.parallel import blocks
from omicsub.progress import track

NOISE = 1.0  # the perturbations' length, relative to that of the patient along the same axes
MOST_PAIRS = 2000
FEWEST_PAIRS_PER_AXIS = 4
CELLS = 2**27  # how many perturbed values the pairs may come to
CELLS_PER_PASS = 2**25


def _orthonormal(axes: np.ndarray) -> np.ndarray:
    """By the Gram matrix, as QR is slow for many features. Directions that the axes hardly span stay near 0."""
    eigenvalues, rotation = np.linalg.eigh(axes.T @ axes)
    return np.asarray(axes @ (rotation / np.sqrt(np.maximum(eigenvalues, 1e-5 * eigenvalues[-1]) + 1e-30)), np.float32)


def integrated_gradients(
    outcome: Callable[[list[np.ndarray]], np.ndarray], values: list[np.ndarray], axes: list[np.ndarray], seed: int
) -> list[np.ndarray]:
    """Each value times the outcome's mean slope in it, on the way from 0 to `values`. The lists are by omic.

    The slopes are fitted to pairs of opposite perturbations. These follow the `axes` (features by components) that the
    model responds to, so a few hundred pairs serve any number of features.
    """
    bases = [_orthonormal(own) for own in axes]
    sds = [NOISE * np.sqrt(np.mean((own @ basis) ** 2)) + 1e-6 for own, basis in zip(values, bases, strict=True)]
    ends, width = np.cumsum([basis.shape[1] for basis in bases]), sum(map(len, values))
    pairs = max(min(MOST_PAIRS, CELLS // (2 * width)), FEWEST_PAIRS_PER_AXIS * ends[-1])
    draws = np.random.default_rng(seed).standard_normal((pairs, ends[-1]), np.float32)
    way, differences = (np.arange(pairs, dtype=np.float32) + 0.5) / pairs, np.empty(pairs)
    spans = [np.vstack([own, basis.T]) for own, basis in zip(values, bases, strict=True)]
    for rows in track(blocks(pairs, 2 * width, CELLS_PER_PASS), "Perturbing the patient"):
        perturbed = []
        for span, sd, steps in zip(spans, sds, np.hsplit(draws[rows], ends[:-1]), strict=True):
            coordinates = np.column_stack([np.tile(way[rows], 2), np.vstack([steps, -steps]) * np.float32(sd)])
            perturbed.append(coordinates @ span)
        differences[rows] = np.subtract(*np.split(outcome(perturbed), 2)) / 2
    slopes = np.split(np.linalg.lstsq(draws, differences, rcond=None)[0].astype(np.float32), ends[:-1])
    return [own * (basis @ slope) / sd for own, basis, slope, sd in zip(values, bases, slopes, sds, strict=True)]
