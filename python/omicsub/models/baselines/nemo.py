"""NEMO: neighbourhood-based multi-omics clustering (Rappoport and Shamir 2019)."""

from __future__ import annotations

import numpy as np

from omicsub.cohort.alignment import Cohort
from omicsub.models.baselines.affinity import affinity, strongest
from omicsub.models.baselines.base import BaselineEstimator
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


class NEMO(BaselineEstimator):
    """NEMO, as a baseline. Patients may lack omics.

    The preprocessing and the attributes are those of `SNF`.

    Parameters
    ----------
    n_clusters : int, optional
        Left out, it is chosen from 2 to 8 by NEMO's weighted eigengap.
    n_neighbors : int, optional
        A sixth of each omic's patients by default.
    kinds, random_state, verbose
        As for `SNF`.
    """

    method = "nemo"

    def _graph(self, cohort: Cohort) -> tuple[np.ndarray, Step]:
        sizes = [len(omic.values) for omic in cohort.omics]
        neighbours = [self._neighbours(round(size / PATIENTS_PER_NEIGHBOUR), size) for size in sizes]
        text = "The omics' relative-similarity graphs were averaged by NEMO (neighbours by omic: {neighbours})."
        step = Step.of("nemo", text, neighbours=", ".join(map(str, neighbours)))
        return nemo_graph([omic.values for omic in cohort.omics], cohort.present(), neighbours), step

    def _score_ks(self, eigenvalues: np.ndarray, ks: np.ndarray) -> np.ndarray:
        return np.asarray((eigenvalues[ks - 1] - eigenvalues[ks]) * ks)
