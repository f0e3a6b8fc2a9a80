"""The spectral method alone, without a network and without torch."""

from __future__ import annotations

from typing import Any

import numpy as np

from omicsub.aliases import Kinds
from omicsub.docstrings import documented
from omicsub.integration.calibration import calibration_steps
from omicsub.integration.extension import GraphExtension
from omicsub.integration.prepare import PreparedCohort
from omicsub.integration.projection import Views, training_views
from omicsub.integration.select_k import choose
from omicsub.models.base import Placement
from omicsub.models.integrated import ATTRIBUTES, INTEGRATION, N_CLUSTERS, IntegratedEstimator
from omicsub.preprocessing.pipeline import Standardised
from omicsub.preprocessing.recipes import DEFAULT, Recipe
from omicsub.record.fields import Step

MEMBERSHIPS = Step.of(
    "memberships",
    "No network was trained. A patient's probabilities average its closeness to each cluster's centre and "
    "its share of the resamples in that cluster.",
)


@documented(integration=INTEGRATION, n_clusters=N_CLUSTERS, attributes=ATTRIBUTES)
class FusedGraph(IntegratedEstimator):
    """Subtypes by spectral clustering of the fused graph: what `SMMSN` and `SubtypeWGME` start from.

    {integration}

    A new patient gets the weighted mean of its neighbours' probabilities.

    Parameters
    ----------
    {n_clusters}
    {kinds}
    {keep_sex}
    random_state : int
        Changes nothing, as the result depends on the data alone; it lets one call serve every estimator.
    {verbose}

    Attributes
    ----------
    {attributes}

    Examples
    --------
    >>> from omicsub import FusedGraph, example_cohort
    >>> omics, clinical = example_cohort()
    >>> FusedGraph(n_clusters=3).fit(omics).assignments_.shape
    (92, 5)
    """

    method = "graph"

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        kinds: Kinds | None = None,
        keep_sex: bool = False,
        random_state: int | None = 0,
        verbose: bool = True,
    ) -> None:
        self.n_clusters = n_clusters
        self.kinds = kinds
        self.keep_sex = keep_sex
        self.random_state = random_state
        self.verbose = verbose

    def _recipe(self) -> Recipe:
        return DEFAULT

    def _fit(self, prepared: PreparedCohort, standardised: Standardised) -> tuple[Placement, list[Step]]:
        selection, integrated = choose(prepared, self.n_clusters), prepared.integrated
        self._projection, self.k_evidence_ = integrated.projection, selection.evidence
        training, init = training_views(integrated.views), selection.init
        self._extension = GraphExtension(training.scores, training.present, np.hstack([init.memberships, init.points]))
        placed = Placement(init.memberships, init.points)
        if training is not integrated.views:
            placed = self._place_views(integrated.views)
        steps = [*integrated.steps, *selection.steps, MEMBERSHIPS, *calibration_steps(integrated.views)]
        return self._calibrate(placed, integrated.views), steps

    def _place_views(self, views: Views) -> Placement:
        return Placement(*np.array_split(self._extension(views), 2, axis=1))  # k probabilities, then k - 1 coordinates

    def _state(self) -> dict[str, Any]:
        return super()._state() | {"extension": vars(self._extension)}

    def _restore(self, state: dict[str, Any]) -> None:
        super()._restore(state)
        self._extension = GraphExtension(**state["extension"])
