"""One partition from several methods' labels."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
import pandas as pd

from omicsub.aliases import Subtypes
from omicsub.cohort.sample_ids import is_unnamed, match_ids, patient_keys
from omicsub.errors import InputError, listing, require_k
from omicsub.evidence.subjects import Subjects
from omicsub.integration.partitions import by_size, one_hot
from omicsub.integration.spectral import kmeans_labels
from omicsub.record.assignments import assignment_table


def codes_by_patient(labelings: Mapping[str, Subtypes]) -> tuple[pd.DataFrame, pd.Index]:
    """A column of codes for each labeling, and the patients' names as first given."""
    if not isinstance(labelings, Mapping) or len(labelings) < 2:
        raise InputError("labelings must be two or more fits or sets of labels, each with a name.")
    names = pd.Series(dtype=object)
    columns: dict[str, pd.Series] = {}
    for name, labels in labelings.items():
        subjects = Subjects.of(labels)
        if not columns:
            first, keys = subjects, patient_keys(subjects.ids)
        else:
            known = first.ids if is_unnamed(first.ids) else names.index
            keys = match_ids(subjects.ids, known, repr(name), listing(columns))
            if not keys.isin(names.index).any() or (not first.named and len(keys) != len(first.ids)):
                raise InputError(f"{name!r} and {listing(columns)} are not of the same patients: name them by sample.")
        once = ~keys.duplicated()
        codes = pd.Series(subjects.codes, subjects.labels.index).reindex(patient_keys(subjects.ids))
        columns[name] = codes.set_axis(keys)[once]
        new = once & ~keys.isin(names.index) & codes.notna().to_numpy()
        names = pd.concat([names, pd.Series(subjects.ids[new], keys[new], dtype=object)])
    return pd.DataFrame({name: codes.reindex(names.index) for name, codes in columns.items()}), pd.Index(names.tolist())


def combine_subtypes(labelings: Mapping[str, Subtypes], k: int | None = None) -> pd.DataFrame:
    """Merge several methods' labels into one partition, by k-means on their indicator columns.

    Parameters
    ----------
    labelings : dict
        Two or more fits, or labels named by sample, each under its own name. They need not label the same patients.
    k : int, optional
        The number of subtypes; by default the median of the labelings' numbers.

    Returns
    -------
    DataFrame
        By sample: `subtype` (1 to k, largest first), `confidence`, and `prob_1` to `prob_k`. A probability is the mean,
        over the labelings that have the patient, of the share of its group there that is in that subtype.

    Examples
    --------
    >>> import omicsub
    >>> omicsub.combine_subtypes({"a": [1, 1, 1, 2, 2], "b": [5, 5, 5, 4, 4], "c": [1, 1, 2, 2, 2]})["subtype"].tolist()
    [1, 1, 1, 2, 2]
    """
    codes, names = codes_by_patient(labelings)
    k = int(codes.nunique().median()) if k is None else require_k(k)
    if (distinct := len(codes.drop_duplicates())) < k:
        raise InputError(f"k = {k} is too many subtypes: together the labelings make only {distinct} groups.")
    order = codes.index.argsort()  # so that the order of the input changes nothing
    indicators = [pd.get_dummies(column).to_numpy(float)[order] for _, column in codes.items()]
    # A patient whom a labeling lacks takes its average there.
    filled = [np.where(own.any(axis=1, keepdims=True), own, own.sum(axis=0) / own.sum()) for own in indicators]
    clusters = one_hot(kmeans_labels(np.hstack(filled), k), k)
    votes = sum(own @ (own.T @ clusters / own.sum(axis=0)[:, None]) for own in indicators) + 1e-6 * clusters
    if (filled_subtypes := len(set(votes.argmax(axis=1)))) < k:
        raise InputError(f"The labelings support only {filled_subtypes} subtypes together: set `k` to that.")
    return assignment_table(votes[np.argsort(order)], by_size(votes.argmax(axis=1), k), names)
