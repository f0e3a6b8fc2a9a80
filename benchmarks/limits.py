"""The largest cohorts. Peaks include the simulated input."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from clock import in_new_process, output, peak_gb, seconds
from scipy import sparse
from sklearn.metrics import adjusted_rand_score

import omicsub

SHAPES = [(1000, 60_000), (10_000, 60_000), (100_000, 2000), (90, 369_420)]


def simulate(patients, features):
    return omicsub.simulate_cohort(patients, (features // 2, features // 3, features // 6), 4, seed=11)


def fit(name, omics, truth):
    model = getattr(omicsub, name)(truth.nunique(), verbose=False)
    row = {"seconds": seconds(lambda: model.fit(omics)), "peak, GB": peak_gb()}
    return model, row | {"ARI": adjusted_rand_score(truth, model.labels_)}


def dense(name, patients, features):
    omics, clinical = simulate(patients, features)
    model, row = fit(name, omics, clinical["subtype"])
    with tempfile.TemporaryDirectory() as scratch:
        model.save(path := Path(scratch, "model"))
        loaded = omicsub.load(path)

    def assign_one():
        # Names as a file would give them, and not the very strings that the model has already seen.
        one = {omic: x[:1].set_axis("\n".join(x.columns).split(), axis=1) for omic, x in omics.items()}
        return 1000 * seconds(lambda: loaded.assign(one))

    return row | {"first new patient, ms": assign_one(), "later ones, ms": np.median([assign_one() for _ in range(5)])}


def mutations(name, patients, features):
    """A fit, the assignment of all its patients, and the markers, from calls that would be 4.8 GB if dense."""
    rng, truth = np.random.default_rng(11), pd.Series(np.arange(patients) % 4)
    drivers = rng.random((patients, 400)) < (rng.random((4, 400)) ** 4 / 2)[truth]
    passengers = sparse.random_array((patients, features - 400), density=0.002, dtype=np.float32, rng=rng) > 0
    omics = {"mutation": sparse.hstack([sparse.csr_array(drivers), passengers], format="csr")}
    model, row = fit(name, omics, truth)
    row["seconds"] += seconds(lambda: (model.assign(omics), omicsub.subtype_markers(truth, omics)))
    return row | {"peak, GB": peak_gb()}


def biomarkers(patients, features):
    omics, clinical = simulate(patients, features)
    took = seconds(lambda: omicsub.find_biomarkers(clinical["subtype"], omics, clinical))
    return {"seconds": took, "peak, GB": peak_gb()}


def measure():
    rows = {}
    for name in ("SMMSN", "SubtypeWGME"):
        rows |= {f"{name}, {shape[0]:,} x {shape[1]:,}": in_new_process(dense, name, *shape) for shape in SHAPES}
        rows[f"{name}, assign and markers, sparse 10,000 x 120,000"] = in_new_process(mutations, name, 10_000, 120_000)
    rows["find_biomarkers, 90 x 369,420"] = in_new_process(biomarkers, 90, 369_420)
    rows["Rscript -e 'library(omicsub)'"] = {"seconds": seconds(lambda: output("Rscript", "-e", "library(omicsub)"), 3)}
    return pd.DataFrame(rows).T.rename_axis("work").reset_index()
