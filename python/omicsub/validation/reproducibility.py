"""Whether a second cohort falls into groups at the first one's centroids, beyond what any centroids would give."""

from __future__ import annotations

import numpy as np
import pandas as pd

from omicsub.integration.graph import nearest
from omicsub.integration.partitions import one_hot
from omicsub.integration.pca import unit_rows
from omicsub.parallel import blocks
from omicsub.progress import track

NULL_QUANTILE = 0.95


def unit_deviations(profiles: np.ndarray) -> np.ndarray:
    """Their dot products are Pearson's correlations."""
    return unit_rows(profiles - profiles.mean(axis=-1, keepdims=True))


def _statistics(profiles: np.ndarray, neighbours: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """In-group proportions and centroid correlations, each draws by subtypes. An empty group has the least of both."""
    draws, k, width = centroids.shape
    correlations = centroids.reshape(-1, width) @ profiles.T
    groups = correlations.reshape(draws, k, -1).argmax(axis=1)
    members = one_hot(groups, k).swapaxes(1, 2)
    sizes = members.sum(axis=2)
    in_group = np.einsum("dkp,dp->dk", members, groups == groups[:, neighbours]) / np.maximum(sizes, 1)
    found = unit_rows(members.reshape(draws * k, -1) @ profiles).reshape(centroids.shape)
    return np.stack([in_group, np.where(sizes > 0, np.einsum("dkf,dkf->dk", found, centroids), -1)])


def reproducibility(
    centroids: list[np.ndarray], profiles: list[np.ndarray], permutations: int, seed: int
) -> pd.DataFrame:
    """One row per centroid. The lists have an entry per omic, with the same features in both.

    Patients go to the centroid that they correlate with most, which always gives groups that resemble the centroids.
    So the null shuffles the features' names within each omic, and assigns the patients again.
    """
    rng, widths = np.random.default_rng(seed), [own.shape[1] for own in centroids]
    true, patients = (unit_deviations(np.hstack(own, dtype=np.float32)) for own in (centroids, profiles))
    neighbours = nearest(patients, patients, 1, skip_self=True)[0][:, 0]
    by_omic = np.split(np.arange(sum(widths)), np.cumsum(widths)[:-1])
    parts = []
    for draws in track(blocks(permutations, len(true) * max(patients.shape)), "Permuting centroids"):
        orders = [np.concatenate([rng.permutation(own) for own in by_omic]) for _ in range(draws.start, draws.stop)]
        parts.append(_statistics(patients, neighbours, np.stack([true[:, order] for order in orders])))
    observed, null = _statistics(patients, neighbours, true[None]), np.concatenate(parts, axis=1)
    p_values = (1 + (null >= observed - 1e-6).sum(axis=1)) / (1 + permutations)
    limits = np.quantile(null, NULL_QUANTILE, axis=1)
    sizes = np.bincount((patients @ true.T).argmax(axis=1), minlength=len(true))
    in_group, correlation = np.where(sizes > 0, observed[:, 0], np.nan)
    return pd.DataFrame(
        {
            "n_nearest": sizes,
            "in_group_proportion": in_group,
            "null_in_group": limits[0],
            "p_in_group": p_values[0],
            "centroid_correlation": correlation,
            "null_correlation": limits[1],
            "p_correlation": p_values[1],
        }
    ).astype(dict.fromkeys(("in_group_proportion", "null_in_group", "centroid_correlation", "null_correlation"), float))
