"""The canonical_omic tables behind the figures of the patients' arrangement, for Python's figures and R's alike."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import silhouette_samples

from omicsub.cohort.alignment import align
from omicsub.cohort.sample_ids import patient_keys
from omicsub.errors import InputError
from omicsub.integration.graph import joint_points
from omicsub.integration.pca import pca
from omicsub.integration.projection_fitting import weighted_projection
from omicsub.io.inputs import as_tables
from omicsub.models.record import Record
from omicsub.preprocessing.pipeline import preprocess
from omicsub.preprocessing.recipes import DEFAULT

MOST_IN_CONSENSUS = 400
MOST_IN_SILHOUETTE = 3000


def ordered(record: Record, most: int | None = None) -> pd.DataFrame:
    """The assignments by patient key: subtype by subtype, the surest first, thinned evenly to `most`."""
    table = record.assignments.dropna(subset="subtype")
    table = table.assign(sample=table.index, doubt=-table.get("confidence", 0)).set_axis(patient_keys(table.index))
    table = table[~table.index.duplicated()].sort_values(["subtype", "doubt"], kind="stable").drop(columns="doubt")
    return table.iloc[np.unique(np.linspace(0, len(table) - 1, most).round().astype(int))] if most else table


def latent_space(record: Record, omics: Any = None) -> pd.DataFrame:
    """The fit's embedding; for other labels, the omics as our models would see them. In the order of `ordered`."""
    if "embedding" in record.tables:
        space = record.tables["embedding"].set_index("sample")
        space = space.set_axis(patient_keys(space.index))
    elif omics is None:
        raise InputError("These labels come with no latent space, and no omics were given to make one from.")
    else:
        cohort = align(as_tables(omics))
        preprocess(cohort, DEFAULT)
        _, views = weighted_projection([omic.values for omic in cohort.omics], cohort.present())
        space = pd.DataFrame(joint_points(views.scores, views.weights), cohort.patients)
    if len(shared := ordered(record).index.intersection(space.index, sort=False)) < 3:
        raise InputError("The subtypes and the omics have too few patients in common.")
    return space.loc[shared]


def embedding_table(subtypes: Any, omics: Any = None) -> pd.DataFrame:
    """Each patient's `subtype`, first two principal components in the latent space, and `silhouette` there."""
    record = Record.of(subtypes)
    return project(record, latent_space(record, omics))


def project(record: Record, space: pd.DataFrame) -> pd.DataFrame:
    centred = (space - space.mean()).to_numpy(np.float32)
    left, eigenvalues = pca(centred, 2)
    scores = np.pad(left * np.sqrt(eigenvalues), ((0, 0), (0, 2 - len(eigenvalues))))
    table = ordered(record).loc[space.index, ["sample", "subtype"]].assign(pc1=scores[:, 0], pc2=scores[:, 1])
    rows = np.arange(0, len(table), -(-len(table) // MOST_IN_SILHOUETTE))
    silhouette, codes = np.full(len(table), np.nan), pd.factorize(table["subtype"])[0][rows]
    if 1 < len(set(codes)) < len(rows):
        silhouette[rows] = silhouette_samples(centred[rows], codes)
    return table.assign(silhouette=silhouette).reset_index(drop=True)


def consensus_table(subtypes: Any) -> pd.DataFrame:
    """For each pair of up to 400 patients, the `probability` under the fit that they share a subtype."""
    table = ordered(Record.of(subtypes), MOST_IN_CONSENSUS)
    probabilities = table.filter(regex=r"^prob_\d+$").to_numpy(float)
    if not probabilities.size:
        raise InputError("These labels come with no probabilities, from which a consensus would be drawn.")
    row, column = np.divmod(np.arange(len(table) ** 2), len(table))
    samples = table["sample"].to_numpy()
    pairs = {"sample": samples[row], "other": samples[column], "subtype": table["subtype"].to_numpy()[row]}
    together = (probabilities @ probabilities.T).ravel()
    return pd.DataFrame(pairs | {"row": row + 1, "column": column + 1, "probability": together})
