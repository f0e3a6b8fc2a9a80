"""NEMO: neighbourhood-based multi-omics clustering (Rappoport and Shamir 2019)."""

from __future__ import annotations

import numpy as np

from omicsub.cohort.alignment import Cohort
from omicsub.docstrings import documented
from omicsub.models.baselines.affinity import affinity, strongest
from omicsub.models.baselines.base import DESCRIPTIONS, BaselineEstimator
from omicsub.record.fields import Step

PATIENTS_PER_NEIGHBOUR = 6


def nemo_graph(omics: list[np.ndarray], present: np.ndarray, neighbours: list[int]) -> np.ndarray:
    total = np.zeros((len(present), len(present)))
    for values, rows, count in zip(omics, present.T, neighbours, strict=True):
        total[... if rows.all() else np.ix_(rows, rows)] += strongest(affinity(values, count), count)
    shared = present.astype(np.float64) @ present.T
    graph = (total + total.T) / np.maximum(shared, 1)
    if not shared.all():
        graph[shared == 0] = graph[np.tril(shared, -1) > 0].mean()
    return np.asarray(graph)


@documented(**DESCRIPTIONS)
class NEMO(BaselineEstimator):
    """Neighbourhood-based multi-omics clustering, as a baseline. Patients may lack omics.

    {preprocessing}

    Parameters
    ----------
    n_clusters : int, optional
        The number of subtypes. Left out, it is chosen from 2 to 8 by NEMO's rule: the largest eigengap times k.
    n_neighbors : int, optional
        The size of each patient's neighbourhood; a sixth of each omic's patients by default.
    {kinds}
    {random_state}
    {verbose}

    Attributes
    ----------
    {attributes}

    Examples
    --------
    >>> from omicsub import NEMO, simulate_cohort
    >>> omics, clinical = simulate_cohort(90, subtypes=3, effect=2)
    >>> NEMO().fit(omics).n_clusters_
    3
    """

    method = "nemo"

    def _graph(self, cohort: Cohort) -> tuple[np.ndarray, Step]:
        sizes = [len(omic.values) for omic in cohort.omics]
        neighbours = [self._neighbours(round(size / PATIENTS_PER_NEIGHBOUR), size) for size in sizes]
        text = "The omics' relative-similarity graphs were averaged by NEMO (neighbours by omic: {neighbours})."
        step = Step.of("nemo", text, neighbours=", ".join(map(str, neighbours)))
        return nemo_graph([omic.values for omic in cohort.omics], cohort.present(), neighbours), step

    def _score_gaps(self, gaps: np.ndarray, ks: list[int]) -> np.ndarray:
        return np.asarray(gaps * ks)
