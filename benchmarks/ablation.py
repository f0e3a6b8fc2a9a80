"""What each part of the models adds on real cohorts, scored by the same yardstick as the peers.

    python benchmarks/ablation.py FOLDER

FOLDER holds the yardstick's quality.py and cohorts.py, which are not part of this repository.
"""

import sys
import warnings
from importlib import import_module

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

from omicsub import SMMSN, SubtypeWGME
from omicsub.integration.graph import fuse
from omicsub.integration.paper_projection import plain_projection
from omicsub.integration.prepare import prepare
from omicsub.integration.projection_fitting import weighted_projection
from omicsub.integration.spectral import kmeans_labels, spectrum


def graph_alone(reduce):
    def subtypes(omics, k, _seed):
        cohort = prepare(omics).standardised().cohort
        _, views = reduce([omic.values for omic in cohort.omics], cohort.present())
        points = spectrum(fuse(views.scores, views.present, views.weights), k).diffusion_map(k)
        return pd.Series(kmeans_labels(points, k), cohort.names[cohort.patients])

    return subtypes


def network(model, **options):
    return lambda omics, k, seed: (
        model(k, random_state=seed, verbose=False, **options).fit(omics).assignments_["subtype"]
    )


VARIANTS = {
    "preprocessing and fused graph, no weights": graph_alone(plain_projection),
    "the same with feature and omic weights": graph_alone(weighted_projection),
    "SMMSN, one network": network(SMMSN, n_restarts=1),
    "SMMSN, consensus (the default)": network(SMMSN),
    "Subtype-WGME, one network": network(SubtypeWGME, n_restarts=1),
    "Subtype-WGME, consensus (the default)": network(SubtypeWGME),
    "Subtype-WGME, a dense layer for the mixer": network(SubtypeWGME, whole_encoder="dense"),
    "Subtype-WGME, no mixer": network(SubtypeWGME, whole_encoder="none"),
}

if __name__ == "__main__":
    warnings.simplefilter("ignore")
    sys.path.insert(0, sys.argv[1])
    score, cohorts = import_module("quality").score, import_module("cohorts").load_all()
    for name, subtypes in VARIANTS.items():
        runs = [[subtypes(cohort.omics, cohort.k, seed) for seed in (0, 1)] for cohort in cohorts]
        scores = pd.DataFrame(
            score(run, c.clinical) for c, pair in zip(cohorts, runs, strict=True) for run in pair
        ).mean()
        seeds = np.mean([adjusted_rand_score(*pair) for pair in runs])
        print(f"| {name} | {scores['ari']:.3f} | {scores['logp']:.2f} | {seeds:.2f} |", flush=True)
