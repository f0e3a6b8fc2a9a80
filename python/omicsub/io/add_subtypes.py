"""Joining subtypes back to the user's samples."""

from __future__ import annotations

import pandas as pd

from omicsub.aliases import AnnotatedData, Subtypes
from omicsub.cohort.containers import obs_ids
from omicsub.cohort.sample_ids import match_ids, patient_keys
from omicsub.docstrings import documented
from omicsub.errors import InputError, listing
from omicsub.io.inputs import as_assignments


def subtypes_for(samples: pd.Index, subtypes: Subtypes) -> pd.DataFrame:
    """The subtype and confidence of each sample's patient, missing where there is none."""
    found = as_assignments(subtypes).filter(["subtype", "confidence"])
    keys = match_ids(samples, found.index, "the samples", "the subtypes")
    found = found.set_axis(patient_keys(found.index)).dropna(subset="subtype").astype({"subtype": "category"})
    if not keys.isin(found.index).any():
        raise InputError(
            f"None of these samples has a subtype: they are called {listing(samples[:3])}, and the subtypes are for "
            f"{listing(found.index[:3])}."
        )
    distinct = found["subtype"].groupby(level=0).nunique()
    if len(conflicts := distinct.index[distinct > 1]):
        raise InputError(f"The subtypes have conflicting values for {listing(conflicts)}.")
    return found[~found.index.duplicated()].reindex(keys).set_axis(samples)


@documented()
def add_subtypes(data: AnnotatedData, subtypes: Subtypes, *, name: str = "subtype", overwrite: bool = False) -> None:
    """Write subtypes into the `.obs` of an AnnData or MuData, in place.

    Parameters
    ----------
    data : AnnData or MuData
        Its samples are matched to the subtypes by ID. Those without a subtype get a missing value.
    {subtypes}
    name : str
        The new column; the confidence, if there is one, goes into ``name + "_confidence"``.
    overwrite : bool
        Whether to replace columns of those names.

    Examples
    --------
    >>> import anndata, omicsub
    >>> omics, clinical = omicsub.example_cohort()
    >>> data = anndata.AnnData(omics["protein"])
    >>> omicsub.add_subtypes(data, clinical["published_subtype"])
    >>> list(data.obs.columns)
    ['subtype']
    """
    found = subtypes_for(obs_ids(data), subtypes).rename(columns={"subtype": name, "confidence": f"{name}_confidence"})
    if not overwrite and len(taken := found.columns.intersection(data.obs.columns)):
        raise InputError(f".obs already has a column {taken[0]!r}: choose another `name`, or set `overwrite`.")
    for column in found:
        data.obs[column] = found[column].array
