"""The SMMSN estimator."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import pandas as pd

from omicsub.integration.projection import Views
from omicsub.integration.stability import SpectralInit
from omicsub.models.deep import DeepEstimator, Trained
from omicsub.models.nn.random import TorchRandom
from omicsub.models.smmsn.graph import Anchors
from omicsub.models.smmsn.settings import PRESETS
from omicsub.models.smmsn.trained import TrainedSMMSN
from omicsub.models.smmsn.training import build, train
from omicsub.preprocessing.recipes import SMMSN_PAPER


class SMMSN(DeepEstimator):
    """Subtypes by the self-supervised multi-fusion strategy network (doi:10.3389/fgene.2024.1466825).

    Each omic has an autoencoder and a graph network; their fused outputs supervise each other.

    Parameters
    ----------
    n_clusters : int, optional
        The number of subtypes. Left out, it is chosen from 2 to 8 as by `select_k`.
    preset : {"default", "paper"}
        "paper" uses the paper's preprocessing and sizes, and trains one network.
    kinds : dict or str, optional
        Overrides the detected kind of some or all omics: "counts", "continuous", "beta", "mutation", "gistic",
        or "as_is" for values that need no preprocessing.
    n_restarts : int, optional
        How many networks form the consensus; by default, the preset's number.
    random_state : int or None
        The seed. None draws a fresh one.
    device : str
        "auto" takes a CUDA GPU when there is one; or "cpu", "cuda", "cuda:1".
    verbose : bool
        Whether work that lasts more than a few seconds reports its progress.

    Attributes
    ----------
    assignments_ : DataFrame
        By sample: `subtype` (1 to k, largest first), `confidence`, and `prob_1` to `prob_k`.
    labels_ : ndarray
        The `subtype` column.
    embedding_ : ndarray
        Each patient's latent coordinates, with the restarts side by side.
    n_clusters_ : int
    has_structure_ : bool
        False where the patients look like one population.
    stability_ : float
        Agreement (ARI) of the starting partition under resampling.
    omic_weights_ : Series
    k_evidence_ : DataFrame
        The table of `select_k`, for the numbers that were considered.
    preprocessing_ : DataFrame
        What was done to each omic.
    dropped_ : DataFrame
        Every sample and feature that was left out, and why.
    history_ : DataFrame
        The losses at each training step.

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
    ) -> tuple[Trained, pd.DataFrame]:
        settings = PRESETS[self.preset].force_guide() if force_guide else PRESETS[self.preset]
        k = init.memberships.shape[1]
        widths = tuple(max(width, k) for width in settings.widths)
        settings = replace(settings, restarts=self._restarts(settings.restarts), widths=widths)
        anchors = Anchors.fit(views.points, views.present, settings.neighbours)
        objective = build(anchors, views.weights, k, settings, rng)
        history = train(objective, init.memberships)
        return TrainedSMMSN(objective.network.cpu(), anchors), history

    def _restore_trained(self, state: dict[str, Any]) -> Trained:
        return TrainedSMMSN.from_state(state)
