"""The SMMSN estimator."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import pandas as pd

from omicsub.docstrings import documented
from omicsub.integration.projection import Views
from omicsub.integration.stability import SpectralInit
from omicsub.models.deep import SHARED_DOCS, DeepEstimator, Trained
from omicsub.models.nn.random import TorchRandom
from omicsub.models.smmsn.graph import Anchors
from omicsub.models.smmsn.settings import PRESETS
from omicsub.models.smmsn.trained import TrainedSMMSN
from omicsub.models.smmsn.training import train
from omicsub.preprocessing.recipes import SMMSN_PAPER
from omicsub.record.fields import Step


@documented(**SHARED_DOCS)
class SMMSN(DeepEstimator):
    """Subtypes by the self-supervised multi-fusion strategy network (doi:10.3389/fgene.2024.1466825).

    {integration}

    The networks start from that clustering: an autoencoder and a graph network for each omic, whose fused outputs
    supervise each other. By default, the subtypes owe most of their quality to the steps before the networks.
    `FusedGraph` is that clustering alone, and `methods_text` names every step of a fit.

    Parameters
    ----------
    {n_clusters}
    {preset}
    {kinds}
    {keep_sex}
    {training}
    {verbose}

    Attributes
    ----------
    {attributes}

    Examples
    --------
    >>> from omicsub import SMMSN, example_cohort
    >>> omics, clinical = example_cohort()
    >>> SMMSN(n_clusters=3).fit(omics).assignments_.shape
    (92, 5)
    """

    method = "smmsn"
    _paper_recipe = SMMSN_PAPER

    def _train(
        self, views: Views, init: SpectralInit, rng: TorchRandom, force_guide: bool
    ) -> tuple[Trained, pd.DataFrame, Step]:
        settings = PRESETS[self.preset].force_guide() if force_guide else PRESETS[self.preset]
        k = init.memberships.shape[1]
        widths = tuple(max(width, k) for width in settings.widths)
        settings = replace(settings, restarts=self._restarts(settings.restarts), widths=widths)
        anchors = Anchors.fit(views.points, views.present, settings.neighbours)
        network, history = train(anchors, views.weights, init.memberships, settings, rng)
        return TrainedSMMSN(network.cpu(), anchors), history, settings.step(len(views.present))

    def _cpu_seconds(self, views: Views) -> float:
        settings = PRESETS["default"]
        return 2.3e-4 * self._restarts(settings.restarts) * views.present[: settings.batch_size].size

    def _restore_trained(self, state: dict[str, Any]) -> Trained:
        return TrainedSMMSN.from_state(state)
