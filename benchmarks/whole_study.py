"""A study at full width, from its files to the report, through the shell."""

import resource
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from clock import in_new_process, output, seconds
from pyarrow import csv
from scipy.special import expit
from sklearn.metrics import adjusted_rand_score

import omicsub
from omicsub.datasets.genes import gene_table

PATIENTS, PROBES, GENES, MUTATIONS = 1000, 850_000, 60_000, 150_000
FEATURES_PER_WRITE = 10_000


def write_matrix(path, features, subtypes, measured, rng):
    """A twentieth of the features differ between the subtypes."""
    options = csv.WriteOptions(include_header=False, delimiter="\t", quoting_style="none")
    with path.open("wb") as file:
        file.write("\t".join(["id", *subtypes.index]).encode() + b"\n")
        for start in range(0, len(features), FEATURES_PER_WRITE):
            names = features[start : start + FEATURES_PER_WRITE]
            shifts = rng.standard_normal((subtypes.max() + 1, len(names))) * (rng.random(len(names)) < 0.05)
            values = measured(
                rng.normal(0, 2, len(names)) + shifts[subtypes] + rng.normal(0, 0.7, shifts[subtypes].shape)
            )
            columns = [pa.array(names), *(pa.array(own, from_pandas=True) for own in values)]
            csv.write_csv(pa.table(columns, ["id", *subtypes.index]), file, options)


def write_study(folder):
    rng, clinical = np.random.default_rng(5), omicsub.simulate_cohort(PATIENTS, (2,), 4, seed=5)[1]
    clinical.assign(age=rng.normal(60, 9, PATIENTS).round()).to_csv(folder / "clinical.csv")
    genes = list(dict.fromkeys([*gene_table().index, *(f"novel{n}" for n in range(GENES))]))[:GENES]

    def betas(logits):
        return np.where(rng.random(logits.shape) < 0.002, np.nan, expit(logits).round(4))

    def counts(logs):
        return rng.poisson(np.exp(logs + 3))

    write_matrix(folder / "methylation.tsv", [f"cg{n:08}" for n in range(PROBES)], clinical["subtype"], betas, rng)
    write_matrix(folder / "rna.tsv", genes, clinical["subtype"], counts, rng)
    calls = {
        "Hugo_Symbol": rng.choice(genes[:20_000], MUTATIONS),
        "Tumor_Sample_Barcode": rng.choice(clinical.index, MUTATIONS),
        "Variant_Classification": rng.choice(["Missense_Mutation", "Nonsense_Mutation", "Silent"], MUTATIONS),
    }
    pd.DataFrame(calls).to_csv(folder / "mutations.maf", sep="\t", index=False)


def run(folder):
    omics = [f"--omic={file.stem}={file.name}" for file in [*folder.glob("*.tsv"), *folder.glob("*.maf")]]
    command = [sys.executable, "-m", "omicsub", "run", *omics, "--clinical=clinical.csv", "-k", 4, "--overwrite"]
    took = seconds(lambda: output(*command, folder=folder))
    found, planted = (pd.read_csv(folder / file, index_col=0) for file in ("results/subtypes.csv", "clinical.csv"))
    return {
        "files, GB": sum(file.stat().st_size for file in folder.glob("*.*")) / 2**30,
        "seconds": took,
        "peak, GB": resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 2**20,
        "ARI": adjusted_rand_score(planted["subtype"], found["subtype"][planted.index]),
    }


def measure():
    with tempfile.TemporaryDirectory() as scratch:
        write_study(Path(scratch))
        return pd.DataFrame([in_new_process(run, Path(scratch))])
