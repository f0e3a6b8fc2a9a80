"""The largest cohorts, and how time and memory grow towards them. Peaks include the simulated input."""

import pandas as pd
from clock import in_new_process, output, peak_gb, seconds
from sklearn.metrics import adjusted_rand_score

import omicsub

SHAPES = [(1000, 60_000), (10_000, 6000), (10_000, 60_000), (10_000, 2000), (100_000, 2000), (90, 369_420)]


def simulate(patients, features):
    return omicsub.simulate_cohort(patients, (features // 2, features // 3, features // 6), 4, seed=11)


def fit(name, patients, features):
    (omics, clinical), model = simulate(patients, features), getattr(omicsub, name)(4, verbose=False)
    took, peak = seconds(lambda: model.fit(omics)), peak_gb()
    one = {omic: values[:1] for omic, values in omics.items()}
    return (
        took,
        peak,
        adjusted_rand_score(clinical["subtype"], model.labels_),
        1000 * seconds(lambda: model.assign(one), 5),
    )


def biomarkers(patients, features):
    omics, clinical = simulate(patients, features)
    return seconds(lambda: omicsub.find_biomarkers(clinical["subtype"], omics, clinical)), peak_gb()


def measure():
    rows = [
        (f"{name}, {patients:,} x {features:,}", *in_new_process(fit, name, patients, features))
        for name in ("SMMSN", "SubtypeWGME")
        for patients, features in SHAPES
    ]
    rows.append(("find_biomarkers, 90 x 369,420", *in_new_process(biomarkers, 90, 369_420)))
    rows.append(("Rscript -e 'library(omicsub)'", seconds(lambda: output("Rscript", "-e", "library(omicsub)"), 3)))
    return pd.DataFrame(rows, columns=["work", "seconds", "peak, GB", "ARI", "assigning one patient, ms"])
