"""What the two baselines share: a fused graph, its spectral clustering, and new patients by their neighbours."""

from __future__ import annotations

from abc import abstractmethod
from typing import Any

import numpy as np
import pandas as pd

from omicsub.aliases import Kinds
from omicsub.cohort.alignment import Cohort
from omicsub.cohort.sparse import sums_of_squares
from omicsub.errors import InputError, collecting, require_whole
from omicsub.integration.candidate_ks import candidate_ks, check_distinct
from omicsub.integration.factor_model import RANK
from omicsub.integration.graph import SAME_PATIENT, nearest
from omicsub.integration.pca import basis, pca, unit_rows
from omicsub.integration.prepare import PreparedCohort
from omicsub.integration.structure_test import SIGNIFICANCE, report_structure
from omicsub.limits import check_memory
from omicsub.models.base import Placement, SubtypeEstimator
from omicsub.models.baselines.affinity import discretise, eigengaps, eigenpairs
from omicsub.models.transfer import Axes
from omicsub.preprocessing.kinds import DISCRETE
from omicsub.preprocessing.pipeline import Standardised
from omicsub.preprocessing.recipes import BASELINE, Recipe
from omicsub.record.fields import Step

VOTERS = 10
SPECTRAL_CLUSTERING = Step.of(
    "spectral_clustering", "The graph was partitioned by normalised spectral clustering, discretised after Yu and Shi."
)
TESTED_GRAPH = Step.of(
    "tested_graph",
    "Structure was tested on another graph, that of the weighted omics as FusedGraph fuses them.",
)
DESCRIPTIONS: dict[str, str] = {
    "preprocessing": """
        Raw counts are logged, and each omic's 2,000 most variable features are z-scored. As every estimator does, it
        warns where `select_k`'s test finds no structure.""",
    "random_state": """
        random_state : int
            Nothing in the method is random; this lets one call serve every estimator.""",
    "attributes": """
        assignments_ : DataFrame
            By sample: `subtype` (1 to k, largest first), `confidence`, and `prob_1` to `prob_k`.
        labels_ : ndarray
            The `subtype` column.
        embedding_ : ndarray
            Each patient's coordinates on the graph's leading eigenvectors.
        affinity_ : ndarray
            The fused graph, in the order of `assignments_`.
        n_clusters_ : int
            The number of subtypes.
        has_structure_ : bool
            False where the patients look like one population.
        k_evidence_ : DataFrame
            The method's `score` for each `k` that was considered, and the test of structure.
        preprocessing_ : DataFrame
            What was done to each omic.
        dropped_ : DataFrame
            Every sample and feature that was left out, and why.
        record_ : FitRecord
            Every setting and step as fields, which `methods_text` puts into words.""",
}


class BaselineEstimator(SubtypeEstimator):
    """The base of `SNF` and `NEMO`."""

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        n_neighbors: int | None = None,
        kinds: Kinds | None = None,
        random_state: int | None = 0,
        verbose: bool = True,
    ) -> None:
        self.n_clusters = n_clusters
        self.n_neighbors = n_neighbors
        self.kinds = kinds
        self.random_state = random_state
        self.verbose = verbose

    @abstractmethod
    def _graph(self, cohort: Cohort) -> tuple[np.ndarray, Step]: ...

    @abstractmethod
    def _score_gaps(self, gaps: np.ndarray, ks: list[int]) -> np.ndarray:
        """The original's own criterion for the number of subtypes."""

    def _recipe(self) -> Recipe:
        return BASELINE

    def _neighbours(self, usual: int, patients: int) -> int:
        if self.n_neighbors is None:
            return min(max(usual, 2), patients - 1)
        if (count := require_whole("The number of neighbours", self.n_neighbors, 2)) >= patients:
            raise InputError(f"{count} neighbours are too many for an omic of {patients} patients.")
        return count

    def _fit(self, prepared: PreparedCohort, standardised: Standardised) -> tuple[Placement, list[Step]]:
        cohort, omics = standardised.cohort, len(standardised.cohort.omics)
        ks = check_distinct(candidate_ks(self.n_clusters, len(cohort.names)), cohort)
        check_memory(
            f"{type(self).__name__} on {len(cohort.names):,} patients", 8 * (omics + 5) * len(cohort.names) ** 2
        )
        graph, fusion = self._graph(cohort)
        scores = self._score_gaps(eigengaps(graph, ks), ks)
        k = ks[int(scores.argmax())]
        self.k_evidence_ = pd.DataFrame({"k": ks, "score": scores, "chosen": np.equal(ks, k)})
        self.affinity_ = graph[np.ix_(cohort.input_order, cohort.input_order)]
        vectors = eigenpairs(graph, k)[1]
        probabilities, embedding = discretise(vectors), unit_rows(vectors)
        self._profiles = [omic.values for omic in cohort.omics]
        self._votes = [probabilities[rows] for rows in cohort.present().T]
        self._embeddings = [embedding[rows] for rows in cohort.present().T]
        steps = [fusion, SPECTRAL_CLUSTERING]
        if self.n_clusters is None:
            rule = "The number of subtypes, {k}, was chosen from {least} to {most} by the method's own eigengap."
            steps.append(Step.of("choice_of_k", rule, k=k, least=ks[0], most=ks[-1]))
        return Placement(probabilities, embedding), steps

    def _keep(self, prepared: PreparedCohort, standardised: Standardised, placed: Placement, steps: list[Step]) -> None:
        with collecting():  # the test's own preprocessing would repeat this fit's warnings
            p_value = prepared.structure_p_value
        self.k_evidence_ = self.k_evidence_.assign(structure_p_value=p_value, has_structure=p_value <= SIGNIFICANCE)
        super()._keep(prepared, standardised, placed, [*steps, TESTED_GRAPH, report_structure(p_value)])

    def _axes(self) -> Axes:
        return [(np.ones(own.shape[1], np.float32), basis(own, *pca(own, RANK))) for own in self._profiles]

    def _place(self, values: list[Any], present: np.ndarray) -> Placement:
        """Neither original assigns new patients. Here the nearest training patients vote, by inverse distance.

        A training patient is recognised by its twin. But strangers often share a profile of calls, such as no mutation
        at all, so there twins decide only for a patient who has them in every omic.
        """
        votes, twins_votes = np.zeros((2, len(present), 2 * self.n_clusters_))
        recognised, twins_throughout = np.zeros(len(votes), bool), np.ones(len(votes), bool)
        ballots = map(np.hstack, zip(self._votes, self._embeddings, strict=True))
        omics = zip(values, present.T, self._scalers, self._profiles, ballots, strict=True)
        for own, rows, scaler, profiles, known in omics:
            found, distances = nearest(own, profiles, VOTERS)
            relative = distances / sums_of_squares(profiles, 1).mean()
            twins = relative < SAME_PATIENT
            next_nearest = relative.min(axis=1, where=~twins, initial=1, keepdims=True)
            votes[rows] += np.einsum("pn,pnk->pk", 1 / np.maximum(relative, next_nearest), known[found])
            rarity = twins / np.maximum(twins.sum(axis=1, keepdims=True), 1) ** 3  # a lone twin tells the most
            twins_votes[rows] += np.einsum("pn,pnk->pk", rarity, known[found])
            recognised[rows] |= twins.any(axis=1) & (scaler.kind not in DISCRETE)
            twins_throughout[rows] &= twins.any(axis=1)
        votes = np.where((recognised | twins_throughout)[:, None], twins_votes, votes)
        return Placement(*np.hsplit(votes / votes[:, : self.n_clusters_].sum(axis=1, keepdims=True), 2))

    def _state(self) -> dict[str, Any]:
        return {"profiles": self._profiles, "votes": self._votes, "embeddings": self._embeddings}

    def _restore(self, state: dict[str, Any]) -> None:
        self._profiles, self._votes, self._embeddings = state["profiles"], state["votes"], state["embeddings"]
