"""A signature for each subtype, of features that no other subtype's signature has."""

from __future__ import annotations

import numpy as np
import pandas as pd

from omicsub.aliases import Covariates, Kinds, Omics, PerPatient, Subtypes
from omicsub.docstrings import documented
from omicsub.errors import require_choice, require_whole
from omicsub.evidence.adjustment import significant
from omicsub.evidence.features.markers import COVARIATES, subtype_markers

SIZE = 100


@documented(covariates=COVARIATES)
def subtype_signatures(
    subtypes: Subtypes,
    omics: Omics,
    size: int = SIZE,
    *,
    direction: str = "up",
    covariates: Covariates | None = None,
    kinds: Kinds | None = None,
    batch: PerPatient | None = None,
) -> pd.DataFrame:
    """Choose each subtype's strongest markers in each omic, so that no feature serves two subtypes.

    A feature that is significant (false discovery rate up to 0.05) in several subtypes goes to the one where its
    effect is largest.

    Parameters
    ----------
    {subtypes}
    {omics}
    size : int
        The most features for each subtype and omic.
    direction : {"up", "down"}
        Whether to take the features that a subtype has more of, or less.
    {covariates}
    {kinds_and_batch_of_fit}

    Returns
    -------
    DataFrame
        The chosen rows of `subtype_markers`, with each one's `rank` in its signature.

    Examples
    --------
    >>> import omicsub
    >>> omics, clinical = omicsub.simulate_cohort(60, (200,), effect=3)
    >>> omicsub.subtype_signatures(clinical["subtype"], omics, 3)["feature"].is_unique
    True
    """
    size = require_whole("size", size, 1)
    require_choice("direction", direction, ("up", "down"))
    markers = subtype_markers(subtypes, omics, covariates=covariates, kinds=kinds, batch=batch)
    return choose_signatures(markers, size, direction)


def choose_signatures(markers: pd.DataFrame, size: int = SIZE, direction: str = "up") -> pd.DataFrame:
    markers = significant(markers)
    effect = markers["effect_size"] * (1 if direction == "up" else -1)
    markers = markers[(effect > 0).to_numpy()].iloc[np.argsort(-effect[effect > 0].to_numpy(), kind="stable")]
    markers = markers.drop_duplicates(["omic", "feature"]).sort_index()
    markers = markers.assign(rank=markers.groupby(["omic", "subtype"], observed=True).cumcount() + 1)
    return markers[markers["rank"] <= size].reset_index(drop=True)
