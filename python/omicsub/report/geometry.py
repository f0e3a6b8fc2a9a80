"""The canonical_omic tables behind the figures of the patients' arrangement, for Python's figures and R's alike."""

from __future__ import annotations

import numpy as np
import pandas as pd
from sklearn.metrics import silhouette_samples

from omicsub.aliases import Omics, Subtypes
from omicsub.cohort.sample_ids import patient_keys
from omicsub.docstrings import documented
from omicsub.errors import InputError
from omicsub.evidence.features.measurements import prepare_like_fit
from omicsub.evidence.subjects import Subjects
from omicsub.integration.graph import joint_points
from omicsub.integration.pca import pca
from omicsub.integration.prepare import PreparedCohort
from omicsub.record.fit import Fit

MOST_IN_CONSENSUS = 400
MOST_IN_SILHOUETTE = 3000


def ordered(fit: Fit, most: int | None = None) -> pd.DataFrame:
    """The assignments by patient key: subtype by subtype, the surest first, thinned evenly to `most`."""
    table = fit.assignments_.dropna(subset="subtype")
    table = table.assign(sample=table.index, doubt=-table.get("confidence", 0)).set_axis(patient_keys(table.index))
    table = table[~table.index.duplicated()].sort_values(["subtype", "doubt"], kind="stable").drop(columns="doubt")
    return table.iloc[np.unique(np.linspace(0, len(table) - 1, most).round().astype(int))] if most else table


def latent_space(fit: Fit, prepared: PreparedCohort | None) -> pd.DataFrame:
    """The fit's embedding; for other labels, the weighted omics. In the order of `ordered`."""
    if "embedding" in fit.tables:
        space = fit.tables["embedding"].set_index("sample")
        space = space.set_axis(patient_keys(space.index))
    elif prepared is None:
        raise InputError("These labels come with no latent space, and no omics were given to make one from.")
    else:
        views = prepared.integrated.views
        space = pd.DataFrame(joint_points(views.scores, views.weights), prepared.standardised().cohort.patients)
    if len(shared := ordered(fit).index.intersection(space.index, sort=False)) < 3:
        raise InputError("The subtypes and the omics have too few patients in common.")
    return space.loc[shared]


@documented()
def embedding_table(subtypes: Subtypes, omics: Omics | None = None) -> pd.DataFrame:
    """The patients on the first two principal components of the fit's latent space.

    Parameters
    ----------
    {subtypes}
    omics : dict of DataFrame, MuData or path, optional
        For labels that have no latent space, whose place the weighted omics then take.

    Returns
    -------
    DataFrame
        `sample`, `subtype`, `pc1`, `pc2`, and the `silhouette` width of up to 3,000 patients.

    Examples
    --------
    >>> import omicsub
    >>> omics, clinical = omicsub.simulate_cohort()
    >>> omicsub.embedding_table(clinical["subtype"], omics).shape
    (120, 5)
    """
    fit = Fit.of(subtypes)
    own_space = omics is None or "embedding" in fit.tables
    prepared = None if own_space else prepare_like_fit(fit, Subjects.of(fit.assignments_), omics, None, None)
    return project(fit, latent_space(fit, prepared))


def project(fit: Fit, space: pd.DataFrame) -> pd.DataFrame:
    centred = (space - space.mean()).to_numpy(np.float32)
    left, eigenvalues = pca(centred, 2)
    scores = np.pad(left * np.sqrt(eigenvalues), ((0, 0), (0, 2 - len(eigenvalues))))
    table = ordered(fit).loc[space.index, ["sample", "subtype"]].assign(pc1=scores[:, 0], pc2=scores[:, 1])
    rows = np.arange(0, len(table), -(-len(table) // MOST_IN_SILHOUETTE))
    silhouette, codes = np.full(len(table), np.nan), pd.factorize(table["subtype"])[0][rows]
    if 1 < len(set(codes)) < len(rows):
        silhouette[rows] = silhouette_samples(centred[rows], codes)
    return table.assign(silhouette=silhouette).reset_index(drop=True)


def consensus_table(subtypes: Subtypes) -> pd.DataFrame:
    """For each pair of up to 400 patients, the probability under one fit that they share a subtype.

    Nothing is resampled: this is the product of the fit's probabilities with their transpose.

    Parameters
    ----------
    subtypes : estimator or DataFrame
        A fit, or a table with its `prob_` columns.

    Returns
    -------
    DataFrame
        `sample`, `other`, the first one's `subtype`, their `row` and `column` in a heatmap, and the `probability`.

    Examples
    --------
    >>> import omicsub
    >>> len(omicsub.consensus_table(omicsub.NEMO(3).fit(omicsub.simulate_cohort(30)[0])))
    900
    """
    table = ordered(Fit.of(subtypes), MOST_IN_CONSENSUS)
    probabilities = table.filter(regex=r"^prob_\d+$").to_numpy(float)
    if not probabilities.size:
        raise InputError("These labels come with no probabilities, from which a consensus would be drawn.")
    row, column = np.divmod(np.arange(len(table) ** 2), len(table))
    samples = table["sample"].to_numpy()
    pairs = {"sample": samples[row], "other": samples[column], "subtype": table["subtype"].to_numpy()[row]}
    together = (probabilities @ probabilities.T).ravel()
    return pd.DataFrame(pairs | {"row": row + 1, "column": column + 1, "probability": together})
