"""Score methods against the established subtypes of real cohorts.

    python benchmarks/quality.py FOLDER [METHOD ...] [--missing]

FOLDER has one folder for each cohort, laid out as docs/cohorts.md describes. A method gets the omics and the number of
established subtypes, and nothing else.
"""

import argparse
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

import omicsub

METHODS = ("SMMSN", "SubtypeWGME", "FusedGraph", "NEMO", "SNF")
SEEDS = (0, 1)
LEAST_COVERAGE = 0.6  # of the patients, for an omic to be used
LACKING = 0.4  # of the patients, under --missing
PERMUTATIONS = 99_999

Omics = dict[str, pd.DataFrame]
Method = Callable[[Omics, int, int], pd.Series]  # from the omics, k and a seed to subtypes by sample


def estimator(name: str, **options: object) -> Method:
    def subtypes(omics: Omics, k: int, seed: int) -> pd.Series:
        model = getattr(omicsub, name)(k, random_state=seed, verbose=False, **options)
        return model.fit(omics).assignments_["subtype"]

    return subtypes


def cohorts(folder: Path, missing: bool) -> Iterator[tuple[str, Omics, pd.DataFrame]]:
    """Only the patients who have every omic are kept, so that each method can run."""
    for table in sorted(folder.glob("*/clinical.csv")):
        clinical = pd.read_csv(table, index_col="sample", dtype={"sample": str})
        files = sorted(table.parent.glob("*.tsv.gz"))
        omics = {file.name.split(".")[0]: pd.read_csv(file, sep="\t", index_col=0).T for file in files}
        omics = {name: values for name, values in omics.items() if len(values) > LEAST_COVERAGE * len(clinical)}
        complete = np.all([clinical.index.isin(values.index) for values in omics.values()], axis=0)
        clinical = clinical[complete].sort_index()
        rng = np.random.default_rng(0)
        lacks, which = rng.random(len(clinical)) < LACKING * missing, rng.integers(len(omics), size=len(clinical))
        kept = [clinical.index[~lacks | (which != position)] for position in range(len(omics))]
        yield table.parent.name, {name: omics[name].loc[rows] for name, rows in zip(omics, kept, strict=True)}, clinical


def score(method: Method, omics: Omics, clinical: pd.DataFrame) -> dict[str, float]:
    """Means over the seeds. A patient without a subtype counts as one more subtype."""
    known = clinical["label"].dropna()
    runs = [method(omics, known.nunique(), seed).reindex(clinical.index, fill_value=-1) for seed in SEEDS]
    scores = {
        "ari": np.mean([adjusted_rand_score(known, run[known.index]) for run in runs]),
        "two_seeds": adjusted_rand_score(*runs),
    }
    if "time" in clinical:
        tests = [
            omicsub.survival_test(run, clinical, time="time", event="event", max_permutations=PERMUTATIONS)
            for run in runs
        ]
        scores["survival"] = -np.log10(pd.concat(tests)["p_value"]).mean()
    return scores


def report(folder: Path, methods: dict[str, Method], missing: bool = False) -> None:
    with warnings.catch_warnings(action="ignore", category=omicsub.OmicsubWarning):
        rows = [
            {"cohort": cohort, "method": name, **score(method, omics, clinical)}
            for cohort, omics, clinical in cohorts(folder, missing)
            for name, method in methods.items()
        ]
    if not rows:
        raise SystemExit(f"No folder in {folder} has a clinical.csv.")
    table = pd.DataFrame(rows)
    print(table.pivot(index="cohort", columns="method", values="ari")[list(methods)].round(2).to_string(), end="\n\n")
    print(table.groupby("method", sort=False).mean(numeric_only=True).round(3).to_string())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("methods", nargs="*", help=f"by default {', '.join(METHODS)}; SNF only without --missing")
    parser.add_argument("--missing", action="store_true", help="take one omic each from 40%% of the patients")
    args = parser.parse_args()
    names = args.methods or [name for name in METHODS if not (args.missing and name == "SNF")]
    report(args.folder, {name: estimator(name) for name in names}, args.missing)
