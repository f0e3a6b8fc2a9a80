"""Features beside the usual way of doing the same in Python."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from clock import in_new_process, peak_gb, seconds
from lifelines import CoxPHFitter, KaplanMeierFitter
from lifelines.statistics import multivariate_logrank_test
from scipy import stats
from sklearn.cluster import KMeans
from sklearn.ensemble import RandomForestClassifier

import omicsub


def dense_affinity(frame, k):
    x = frame.to_numpy(float)
    x = stats.zscore(x[:, np.argsort(-x.var(axis=0))[:2000]])
    lengths = (x**2).sum(axis=1)
    distances = np.maximum(lengths + lengths[:, None] - 2 * x @ x.T, 0)
    local = np.sort(distances, axis=1)[:, 1 : k + 1].mean(axis=1)
    width = (local + local[:, None] + distances) / 6
    return np.exp(-((distances / width) ** 2) / 2) / width


def dense_strongest(graph, k):
    kept = np.where(graph >= np.sort(graph, axis=1)[:, [-k]], graph, 0)
    return kept / kept.sum(axis=1, keepdims=True)


def dense_cut(graph):
    scale = graph.sum(axis=1) ** -0.5
    return KMeans(4, random_state=0).fit_predict(np.linalg.eigh(graph * scale * scale[:, None])[1][:, -4:])


def dense_snf(omics):
    def balanced(graph):
        graph = graph - np.diag(np.diag(graph))
        graph = graph / graph.sum(axis=1, keepdims=True) / 2 + np.eye(len(graph)) / 2
        return (graph + graph.T) / 2

    graphs = [balanced(dense_affinity(x, 20)) for x in omics.values()]
    kernels = [dense_strongest(graph, 20) for graph in graphs]
    for _ in range(20):
        graphs = [
            balanced(kernel @ (sum(graphs) - own) @ kernel.T) for kernel, own in zip(kernels, graphs, strict=True)
        ]
    return dense_cut(balanced(sum(graphs)))


def dense_nemo(omics):
    graphs = [dense_strongest(dense_affinity(x, len(x) // 6), len(x) // 6) for x in omics.values()]
    return dense_cut(sum(graph + graph.T for graph in graphs))


def plain_biomarkers(values, clinical):
    """Ten full forests, and the chi-square p-value in place of permutations."""
    for seed in range(10):
        training = clinical.sample(frac=0.6, random_state=seed).index
        forest = RandomForestClassifier(100, max_depth=10, n_jobs=-1)
        forest.fit(values.loc[training], clinical["subtype"][training])
        best = values.columns[np.argsort(-forest.feature_importances_)[:50]]
    held_out = clinical.drop(training)[["time", "event"]]
    for _, column in values.drop(training)[best].items():
        high = column > column.median()
        multivariate_logrank_test(held_out["time"], high, held_out["event"])
        CoxPHFitter().fit(held_out.assign(high=high), "time", "event")


def read_with(reader, path):
    read = omicsub.read_omic if reader == "omicsub" else lambda path: pd.read_csv(path, sep="\t", index_col=0)
    before = peak_gb()
    return seconds(lambda: read(path)), peak_gb() - before


def reading(rows, columns, names):
    with tempfile.TemporaryDirectory() as scratch:
        numbers = np.random.default_rng(0).normal(8, 2, (500, columns)).round(4)
        lines = ["\t".join(map(str, row)) for row in numbers.tolist()]
        with (path := Path(scratch, "matrix.tsv")).open("w") as file:
            file.write("\t".join(["id", *(f"{names[1]}{n}" for n in range(columns))]) + "\n")
            file.writelines(f"{names[0]}{n}\t{lines[n % 500]}\n" for n in range(rows))
        (ours, peak), (theirs, _) = (in_new_process(read_with, reader, path) for reader in ("omicsub", "pandas"))
        what = f"read {path.stat().st_size / 1e9:.2f} GB, {names[0]}s in rows"
    return f"{what} (peak {peak * 2**30 / (4 * rows * columns):.1f} x the matrix)", "pandas.read_csv", ours, theirs


def measure():
    omics, clinical = omicsub.simulate_cohort(1000, (2000, 2000, 1000), 4, seed=7)
    clinical["age"] = np.random.default_rng(0).normal(60, 9, 1000)
    labels, few = clinical["subtype"], clinical[:300]
    wide = omicsub.simulate_cohort(1000, (100_000,), 4, seed=7)[0]
    design = pd.get_dummies(clinical, columns=["subtype"], drop_first=True)
    cases = {
        ("SNF, 1,000 patients", "dense NumPy"): (lambda: omicsub.SNF(4).fit(omics), lambda: dense_snf(omics), 3),
        ("NEMO, 1,000 patients", "dense NumPy"): (lambda: omicsub.NEMO(4).fit(omics), lambda: dense_nemo(omics), 3),
        ("100,000 permutations of 300 patients", "100 log-rank tests by lifelines"): (
            lambda: omicsub.survival_test(few["subtype"], few, max_permutations=100_000),
            lambda: [multivariate_logrank_test(few["time"], few["subtype"], few["event"]) for _ in range(100)],
            3,
        ),
        ("Kaplan-Meier, 1,000 patients", "lifelines"): (
            lambda: omicsub.survival_curves(labels, clinical),
            lambda: [KaplanMeierFitter().fit(own["time"], own["event"]) for _, own in clinical.groupby("subtype")],
            5,
        ),
        ("Cox with added concordance, 1,000 patients", "lifelines"): (
            lambda: omicsub.hazard_ratios(labels, clinical, "age"),
            lambda: [CoxPHFitter().fit(x, "time", "event").concordance_index_ for x in (design, design.iloc[:, :3])],
            5,
        ),
        ("biomarkers, 1,000 x 2,000", "scikit-learn and lifelines"): (
            lambda: omicsub.find_biomarkers(labels, omics["omic1"], clinical),
            lambda: plain_biomarkers(omics["omic1"], clinical),
            1,
        ),
        ("markers, 1,000 x 100,000", "scipy.stats.mannwhitneyu"): (
            lambda: omicsub.subtype_markers(labels, wide),
            lambda: [stats.mannwhitneyu(wide["omic1"][labels == g], wide["omic1"][labels != g]) for g in range(1, 5)],
            1,
        ),
    }
    rows = [reading(60_000, 2400, ("gene", "patient")), reading(2400, 60_000, ("patient", "gene"))]
    rows += [(*names, seconds(ours, n), seconds(theirs, n)) for names, (ours, theirs, n) in cases.items()]
    table = pd.DataFrame(rows, columns=["work", "peer", "omicsub, s", "peer, s"])
    return table.assign(**{"speed-up": table["peer, s"] / table["omicsub, s"]})
