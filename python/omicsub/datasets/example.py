"""The bundled example: TCGA's adrenocortical carcinoma cohort."""

from __future__ import annotations

from pathlib import Path

import pandas as pd

FOLDER = Path(__file__).parents[1] / "data" / "acc"
OMICS = ("mrna", "mirna", "cnv", "mutation", "protein")


def example_cohort() -> tuple[dict[str, pd.DataFrame], pd.DataFrame]:
    """Load 92 adrenocortical carcinomas from TCGA (Zheng et al. 2016), as in MultiAssayExperiment's miniACC.

    Returns
    -------
    omics : dict of DataFrame
        Five omics, patients in rows. Many patients lack one or more.
    clinical : DataFrame
        Survival (`time` in days, `event`), age, sex, stage, and the study's own subtypes (`published_subtype`).

    Examples
    --------
    >>> omics, clinical = example_cohort()
    >>> list(omics), len(clinical)
    (['mrna', 'mirna', 'cnv', 'mutation', 'protein'], 92)
    """
    omics = {name: pd.read_csv(FOLDER / f"{name}.tsv.gz", sep="\t", index_col=0).T for name in OMICS}
    return omics, pd.read_csv(FOLDER / "clinical.csv", index_col="sample")
