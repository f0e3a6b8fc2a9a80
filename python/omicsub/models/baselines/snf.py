"""Similarity network fusion (Wang et al. 2014), as SNFtool computes it."""

from __future__ import annotations

from functools import partial

import numpy as np
from scipy import sparse

from omicsub.cohort.alignment import Cohort
from omicsub.docstrings import documented
from omicsub.errors import InputError, listing
from omicsub.models.baselines.affinity import KERNEL_WIDTH, affinity, strongest
from omicsub.models.baselines.base import DESCRIPTIONS, BaselineEstimator
from omicsub.parallel import in_parallel
from omicsub.progress import track
from omicsub.record.fields import Step

NEIGHBOURS = 20
ROUNDS = 20


def _balance(graph: np.ndarray) -> np.ndarray:
    """Half of each row on the diagonal and half on the rest, then made symmetric."""
    np.fill_diagonal(graph, 0)
    rest = graph.sum(axis=1, keepdims=True)
    graph *= 0.25 / np.where(rest > 0, rest, 1)
    balanced = graph + graph.T
    np.fill_diagonal(balanced, 0.5)
    return np.asarray(balanced)


def _diffuse(total: np.ndarray, own: tuple[sparse.csr_array, np.ndarray]) -> np.ndarray:
    """The rows are rescaled next, so the sum of the other graphs does as well as their mean."""
    kernel, graph = own
    return _balance(kernel @ np.ascontiguousarray((kernel @ (total - graph)).T))


def snf_graph(omics: list[np.ndarray], neighbours: int) -> np.ndarray:
    graphs = [_balance(affinity(values, neighbours)) for values in omics]
    if len(graphs) > 1:
        kernels = [sparse.csr_array(strongest(graph, neighbours)) for graph in graphs]
        for _ in track(range(ROUNDS), "Fusing networks"):
            total, parts = sum(graphs[1:], graphs[0]), list(zip(kernels, graphs, strict=True))
            # Two at a time, as each holds three matrices of patients by patients.
            pairs = (
                in_parallel(partial(_diffuse, total), parts[first : first + 2]) for first in range(0, len(parts), 2)
            )
            graphs = [graph for pair in pairs for graph in pair]
    return _balance(np.sum(graphs, axis=0, dtype=np.float64))


@documented(**DESCRIPTIONS)
class SNF(BaselineEstimator):
    """Similarity network fusion, as a baseline. Every patient needs every omic.

    {preprocessing}

    Parameters
    ----------
    n_clusters : int, optional
        The number of subtypes. Left out, it is chosen from 2 to 8 by the largest eigengap, as in SNFtool 2.3.1.
    n_neighbors : int, optional
        The size of each patient's neighbourhood; 20 by default.
    {kinds}
    {random_state}
    {verbose}

    Attributes
    ----------
    {attributes}

    Examples
    --------
    >>> from omicsub import SNF, simulate_cohort
    >>> omics, clinical = simulate_cohort(90, subtypes=3, effect=2)
    >>> SNF().fit(omics).n_clusters_
    3
    """

    method = "snf"

    def _graph(self, cohort: Cohort) -> tuple[np.ndarray, Step]:
        if len(lacking := cohort.names[cohort.patients[~cohort.present().all(axis=1)]]):
            raise InputError(
                f"SNF needs every omic for every patient, but {len(lacking)} ({listing(lacking, 3)}) lack one: "
                "leave them out, or use NEMO, SMMSN or Subtype-WGME."
            )
        neighbours = self._neighbours(NEIGHBOURS, len(cohort.names))
        text = "The omics' graphs were fused by SNF ({neighbours} neighbours, sigma {sigma}, {rounds} iterations)."
        step = Step.of("snf", text, neighbours=neighbours, sigma=KERNEL_WIDTH, rounds=ROUNDS)
        return snf_graph([omic.values for omic in cohort.omics], neighbours), step

    def _score_gaps(self, gaps: np.ndarray, ks: list[int]) -> np.ndarray:
        return gaps
