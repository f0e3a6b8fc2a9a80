"""The steps after the fit, in units of one forest or one fit, and two fits that share the cores."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from clock import output, seconds
from sklearn.ensemble import RandomForestClassifier

import omicsub
from omicsub.evidence.features.gene_sets import gene_sets_or_hallmark

CONSENSUS_CLUSTER_PLUS = """
x <- matrix(readBin("values", "double", {0} * {1}), ncol = {0})
took <- system.time(ConsensusClusterPlus::ConsensusClusterPlus(x, maxK = 4, reps = 50, seed = 1, plot = "pdf"))
cat(took[["elapsed"]])
"""
FITS = """
import omicsub, sys, time
model, omics = getattr(omicsub, sys.argv[1])(3), omicsub.example_cohort()[0]
model.fit(omics)
start = time.perf_counter()
for _ in range(5):
    model.fit(omics)
print(time.perf_counter() - start)
"""


def cohort(patients, features):
    omics, clinical = omicsub.simulate_cohort(patients, features, 4, effect=0.6, seed=23)
    genes = sorted(set().union(*gene_sets_or_hallmark(None).values()))[: features[0]]
    omics["omic1"].columns = [*genes, *omics["omic1"].columns[len(genes) :]]
    return omics, clinical.assign(age=np.random.default_rng(23).normal(60, 9, patients))


def consensus_cluster_plus(values, folder):
    """With its defaults: average linkage on one matrix of Pearson distances."""
    values.astype(float).tofile(folder / "values")
    return float(output("Rscript", "-e", CONSENSUS_CLUSTER_PLUS.format(*values.shape), folder=folder).split()[-1])


def after_the_fit(patients, features, folder):
    omics, clinical = cohort(patients, features)
    values, model = np.hstack(list(omics.values())), omicsub.SMMSN(4)
    forest = seconds(lambda: RandomForestClassifier(100, max_depth=10, n_jobs=-1).fit(values, clinical["subtype"]), 2)
    fit = seconds(lambda: model.fit(omics), 2)
    consensus = seconds(lambda: omicsub.consensus_subtypes(model, omics))
    timed = {
        "find_biomarkers": lambda: omicsub.find_biomarkers(model, omics, clinical),
        "pathway_gsea and pathway_scores": lambda: (omicsub.pathway_gsea(model, omics), omicsub.pathway_scores(omics)),
        "subtype_report": lambda: omicsub.subtype_report(model, omics, clinical, folder / f"{patients}.html"),
    }
    rows = [(name, seconds(work), "one forest", forest) for name, work in timed.items()]
    rows += [("consensus_subtypes", consensus, "one SMMSN fit", fit)]
    rows += [("consensus_subtypes", consensus, "ConsensusClusterPlus", consensus_cluster_plus(values, folder))]
    return [(f"{name}, {patients:,} x {sum(features):,}", *rest) for name, *rest in rows]


def two_at_once(name, **variables):
    command, environment = [sys.executable, "-W", "ignore", "-c", FITS, name], os.environ | variables
    running = [subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) for _ in range(2)]
    return np.mean([float(process.communicate()[0]) for process in running]) / 5


def measure():
    with tempfile.TemporaryDirectory() as scratch:
        sizes = (130, (2500, 700)), (400, (7000, 3000)), (1500, (18_000, 7000))
        rows = [row for size in sizes for row in after_the_fit(*size, Path(scratch))]
    for name in ("SMMSN", "SubtypeWGME", "FusedGraph"):
        work = f"two {name} fits of the example at once"
        rows.append((work, two_at_once(name), "one thread each", two_at_once(name, OMP_NUM_THREADS="1")))
    table = pd.DataFrame(rows, columns=["work", "seconds", "unit", "unit, s"])
    return table.assign(ratio=table["seconds"] / table["unit, s"])
