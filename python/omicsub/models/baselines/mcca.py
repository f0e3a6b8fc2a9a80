"""Multiple canonical correlation analysis with k-means, as a comparator."""

from __future__ import annotations

import numpy as np
import pandas as pd
from scipy import linalg

from omicsub.aliases import Kinds, Omics, PerPatient
from omicsub.integration.candidate_ks import candidate_ks, check_distinct
from omicsub.integration.partitions import by_size
from omicsub.integration.pca import pad_rows, pca
from omicsub.integration.prepare import prepare
from omicsub.integration.spectral import kmeans_labels
from omicsub.preprocessing.recipes import BASELINE

LARGEST_RANK = 200


def canonical_variates(scores: list[np.ndarray], count: int) -> list[np.ndarray]:
    """Maximise the summed covariance between omics, taking each omic's own covariance as the identity.

    That is the criterion of Witten and Tibshirani (2009) without their sparsity penalty. One omic gives its PCA.
    """
    joint = np.hstack(scores).astype(np.float64)
    owner = np.repeat(np.arange(len(scores)), [part.shape[1] for part in scores])
    between = joint.T @ joint * ((owner[:, None] != owner) | (len(scores) == 1))
    loadings = linalg.eigh(between)[1][:, ::-1][:, :count]
    parts = [loadings[owner == omic] for omic in range(len(scores))]
    return [
        own @ (part / np.maximum(np.linalg.norm(part, axis=0), 1e-12)) for own, part in zip(scores, parts, strict=True)
    ]


def mcca_subtypes(omics: Omics, k: int, kinds: Kinds | None = None, batch: PerPatient | None = None) -> pd.Series:
    cohort = prepare(omics, kinds, batch).standardised(BASELINE).cohort
    ks = candidate_ks(k, len(cohort.names))
    [k], present = check_distinct(ks, cohort), cohort.present()
    axes = [pca(omic.values, LARGEST_RANK) for omic in cohort.omics]
    scores = [
        pad_rows(left * np.sqrt(eigenvalues), rows) for (left, eigenvalues), rows in zip(axes, present.T, strict=True)
    ]
    labels = kmeans_labels(np.sum(canonical_variates(scores, k), axis=0) / present.sum(axis=1, keepdims=True), k)
    return pd.Series(np.argsort(by_size(labels, k))[labels[cohort.input_order]] + 1, cohort.names.tolist())
