"""What each part of the models adds on real cohorts.

    python benchmarks/ablation.py FOLDER

FOLDER is as for quality.py.
"""

import sys
from pathlib import Path

import pandas as pd
from quality import Omics, estimator, report

from omicsub.integration.pca import pca
from omicsub.integration.prepare import prepare
from omicsub.integration.projection_fitting import DEFAULT_RANK, FLATTENING
from omicsub.integration.spectral import spectrum_of


def without_weights(omics: Omics, k: int, _seed: int) -> pd.Series:
    """The fused graph of each omic's own principal components, with all features and omics counting alike."""
    cohort, views = prepare(omics).standardised().cohort, prepare(omics).integrated.views
    views.scores[:], views.weights = 0, views.weights * 0 + 1 / len(cohort.omics)
    for scores, has, omic in zip(views.scores, views.present.T, cohort.omics, strict=True):
        left, eigenvalues = pca(omic.values, min(DEFAULT_RANK, scores.shape[1]))
        scores[has, : len(eigenvalues)] = left * eigenvalues ** (FLATTENING / 2)
    return pd.Series(spectrum_of(views, k).partition(k), cohort.names[cohort.patients])


VARIANTS = {
    "fused graph, no weights": without_weights,
    "FusedGraph": estimator("FusedGraph"),
    "SMMSN, one network": estimator("SMMSN", n_restarts=1),
    "SMMSN": estimator("SMMSN"),
    "WGME, one network": estimator("SubtypeWGME", n_restarts=1),
    "WGME": estimator("SubtypeWGME"),
    "WGME, dense for mixer": estimator("SubtypeWGME", whole_encoder="dense"),
    "WGME, no mixer": estimator("SubtypeWGME", whole_encoder="none"),
}

if __name__ == "__main__":
    report(Path(sys.argv[1]), VARIANTS)
