"""The tables behind the figures of the patients' arrangement, for Python's figures and R's alike."""

from __future__ import annotations

from contextlib import suppress

import numpy as np
import pandas as pd
from sklearn.metrics import silhouette_samples

from omicsub.aliases import Omics, Subtypes
from omicsub.cohort.sample_ids import patient_keys
from omicsub.docstrings import documented
from omicsub.errors import InputError
from omicsub.evidence.features.measurements import as_clustered, prepare_like_fit
from omicsub.evidence.subjects import Subjects
from omicsub.integration.graph import joint_points
from omicsub.integration.pca import pca
from omicsub.integration.prepare import PreparedCohort
from omicsub.progress import reporting
from omicsub.record.fit import Fit

MOST_IN_CONSENSUS = 400
MOST_IN_SILHOUETTE = 3000


def omics_space(fit: Fit, prepared: PreparedCohort) -> pd.DataFrame:
    """The weighted omics' principal components, side by side."""
    views = prepared.integrated.views
    return _in_order(
        fit, pd.DataFrame(joint_points(views.scores, views.weights), prepared.standardised().cohort.patients)
    )


def latent_space(fit: Fit, prepared: PreparedCohort | None) -> pd.DataFrame:
    """The fit's embedding; for other labels, the weighted omics."""
    if "embedding" in fit.tables:
        space = fit.tables["embedding"].set_index("sample")
        return _in_order(fit, space.set_axis(patient_keys(space.index)))
    if prepared is None:
        raise InputError("These labels come with no latent space, and no omics were given to make one from.")
    return omics_space(fit, prepared)


def _in_order(fit: Fit, space: pd.DataFrame) -> pd.DataFrame:
    if len(shared := fit.ordered().index.intersection(space.index, sort=False)) < 3:
        raise InputError("The subtypes and the omics have too few patients in common.")
    return space.loc[shared]


@reporting()
@documented()
def embedding_table(subtypes: Subtypes, omics: Omics | None = None) -> pd.DataFrame:
    """The patients on the first two principal components of the fit's latent space.

    Parameters
    ----------
    {subtypes}
    omics : dict of DataFrame, MuData or path, optional
        With them, the silhouette is measured on the weighted omics, which also stand in where labels have no latent
        space. In a model's own space it is far too high.

    Returns
    -------
    DataFrame
        `sample`, `subtype`, `pc1`, `pc2`, the `silhouette` width of up to 3,000 patients, and the
        `silhouette_space` that it was measured in.

    Examples
    --------
    >>> import omicsub
    >>> omics, clinical = omicsub.simulate_cohort()
    >>> omicsub.embedding_table(clinical["subtype"], omics).shape
    (120, 6)
    """
    fit = Fit.of(subtypes)
    prepared = None if omics is None else prepare_like_fit(fit, Subjects.of(fit), omics, None, None)
    with suppress(InputError):  # some of the fit's omics will do
        prepared = prepared and as_clustered(fit, prepared)
    return project(fit, latent_space(fit, prepared), None if prepared is None else omics_space(fit, prepared))


def project(fit: Fit, space: pd.DataFrame, omics: pd.DataFrame | None) -> pd.DataFrame:
    left, eigenvalues = pca((space - space.mean()).to_numpy(np.float32), 2)
    scores = np.pad(left * np.sqrt(eigenvalues), ((0, 0), (0, 2 - len(eigenvalues))))
    table = fit.ordered().loc[space.index, ["sample", "subtype"]].assign(pc1=scores[:, 0], pc2=scores[:, 1])
    points = space if omics is None else omics[omics.index.isin(space.index)]
    points = points[:: -(-len(points) // MOST_IN_SILHOUETTE)]
    codes, table["silhouette"] = pd.factorize(table["subtype"][points.index])[0], np.nan
    if 1 < len(set(codes)) < len(codes):
        table.loc[points.index, "silhouette"] = silhouette_samples(points.to_numpy(np.float64), codes)
    return table.assign(silhouette_space="latent space" if omics is None else "weighted omics").reset_index(drop=True)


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
    table = Fit.of(subtypes).ordered(MOST_IN_CONSENSUS)
    probabilities = table.filter(regex="^prob_").to_numpy(float)
    if not probabilities.size:
        raise InputError("These labels come with no probabilities, from which a consensus would be drawn.")
    row, column = np.divmod(np.arange(len(table) ** 2), len(table))
    samples = table["sample"].to_numpy()
    pairs = {"sample": samples[row], "other": samples[column], "subtype": table["subtype"].to_numpy()[row]}
    together = (probabilities @ probabilities.T).ravel()
    return pd.DataFrame(pairs | {"row": row + 1, "column": column + 1, "probability": together})
