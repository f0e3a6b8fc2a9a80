"""A 50-gene panel against logistic regression on all genes, each cross-validated in five folds.

    python benchmarks/panel.py FOLDER

FOLDER holds the yardstick's cohorts.py, which is not part of this repository.
"""

import sys
import warnings
from importlib import import_module

import numpy as np
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from omicsub import FusedGraph, subtype_panel


def accuracies(genes, labels):
    labels = labels.reindex(genes.index).dropna()
    labels = labels[labels.map(labels.value_counts()) >= 5]
    genes = genes.loc[labels.index]
    logged = np.log2(genes + 1) if genes.min(axis=None) >= 0 and genes.max(axis=None) > 100 else genes
    # Keeping every component changes no prediction, and saves time.
    on_all = make_pipeline(SimpleImputer(), StandardScaler(), PCA(), LogisticRegression(max_iter=500))
    everything = cross_val_predict(
        on_all, logged.to_numpy(), labels, cv=StratifiedKFold(5, shuffle=True, random_state=0)
    )
    panel = subtype_panel(labels, genes, verbose=False).agreement_.query("chosen").iloc[0]
    return np.mean(everything == labels), *panel[["agreement", "called", "agreement_called"]]


def main(cohorts):
    for name, omics, clinical, k in cohorts:
        if "mrna" in omics and omics["mrna"].shape[1] >= 1000:
            found = FusedGraph(k, verbose=False).fit(omics).assignments_["subtype"]
            scores = [score for labels in (found, clinical["label"]) for score in accuracies(omics["mrna"], labels)]
            print(f"| {name} | {len(omics['mrna'])} |", *(f"{score:.2f} |" for score in scores), flush=True)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    sys.path.insert(0, sys.argv[1])
    main((one.folder.name, one.omics, one.clinical, one.k) for one in import_module("cohorts").load_all())
