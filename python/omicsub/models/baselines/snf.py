"""Similarity network fusion (Wang et al. 2014), as SNFtool computes it."""

from __future__ import annotations

import numpy as np
from scipy import sparse

from omicsub.cohort.alignment import Cohort
from omicsub.errors import InputError, listing
from omicsub.models.baselines.affinity import KERNEL_WIDTH, affinity, strongest
from omicsub.models.baselines.base import BaselineEstimator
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


def snf_graph(omics: list[np.ndarray], neighbours: int) -> np.ndarray:
    graphs = [_balance(affinity(values, neighbours)) for values in omics]
    if len(graphs) > 1:
        kernels = [sparse.csr_array(strongest(graph, neighbours)) for graph in graphs]
        for _ in track(range(ROUNDS), "Fusing networks"):
            total = sum(graphs[1:], graphs[0])
            # The rows are rescaled next, so the sum of the other graphs does as well as their mean.
            graphs = [
                _balance(kernel @ np.ascontiguousarray((kernel @ (total - graph)).T))
                for kernel, graph in zip(kernels, graphs, strict=True)
            ]
    return _balance(np.sum(graphs, axis=0, dtype=np.float64))


class SNF(BaselineEstimator):
    """Similarity network fusion, as a baseline. Every patient needs every omic.

    Raw counts are logged, and each omic's 2,000 most variable features are z-scored.

    Parameters
    ----------
    n_clusters : int, optional
        Left out, it is chosen from 2 to 8 by SNFtool's eigengap.
    n_neighbors : int, optional
        20 by default.
    kinds, verbose
        As for `SMMSN`.
    random_state : int
        Unused, as nothing is random; it lets one call serve every estimator.

    Attributes
    ----------
    assignments_, labels_, embedding_, n_clusters_, k_evidence_, preprocessing_, dropped_
        As for `SMMSN`.
    affinity_ : ndarray
        The fused graph, in the order of `assignments_`.
    """

    method = "snf"

    def _graph(self, cohort: Cohort) -> tuple[np.ndarray, Step]:
        if len(partial := cohort.names[cohort.patients[~cohort.present().all(axis=1)]]):
            raise InputError(
                f"SNF needs every omic for every patient, but {len(partial)} ({listing(partial, 3)}) lack one: "
                "leave them out, or use NEMO, SMMSN or Subtype-WGME."
            )
        neighbours = self._neighbours(NEIGHBOURS, len(cohort.names))
        text = "The omics' graphs were fused by SNF ({neighbours} neighbours, sigma {sigma}, {rounds} iterations)."
        step = Step.of("snf", text, neighbours=neighbours, sigma=KERNEL_WIDTH, rounds=ROUNDS)
        return snf_graph([omic.values for omic in cohort.omics], neighbours), step

    def _score_ks(self, eigenvalues: np.ndarray, ks: np.ndarray) -> np.ndarray:
        # SNFtool takes the gaps of the graph without its diagonal, which is half of every row.
        values = 2 * eigenvalues - 1
        return np.asarray((values[ks - 1] - values[ks]) * values[ks - 1] / values[ks])
