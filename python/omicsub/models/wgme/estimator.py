"""The Subtype-WGME estimator."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import pandas as pd

from omicsub.aliases import Kinds
from omicsub.docstrings import documented
from omicsub.errors import require_choice
from omicsub.integration.projection import Views
from omicsub.integration.stability import SpectralInit
from omicsub.models.deep import SHARED_DOCS, DeepEstimator, Trained
from omicsub.models.nn.random import TorchRandom
from omicsub.models.wgme.batches import Batches
from omicsub.models.wgme.mixture import fit_mixture
from omicsub.models.wgme.network import Network
from omicsub.models.wgme.settings import PRESETS, WHOLE_ENCODERS
from omicsub.models.wgme.trained import TrainedWGME, embed
from omicsub.models.wgme.training import Trainer
from omicsub.preprocessing.recipes import WGME_PAPER, Recipe
from omicsub.record.fields import Step


@documented(**SHARED_DOCS)
class SubtypeWGME(DeepEstimator):
    """Subtypes by the whole-genome multi-omics encoder (Cell Reports Methods, 2024).

    {integration}

    That clustering guides the networks: an MLP-Mixer reads all features and a dense encoder each omic, and a Gaussian
    mixture on their adversarially regularised latent space gives the subtypes. By default, these owe most of their
    quality to the steps before the networks.
    `FusedGraph` is that clustering alone, and `methods_text` names every step of a fit.

    Parameters
    ----------
    {n_clusters}
    {preset}
    whole_encoder : {"mixer", "dense", "none"}
        The paper's two ablations: a dense layer in the mixer's place, or the per-omic encoders alone.
    {kinds}
    {keep_sex}
    {training}
    {verbose}

    Attributes
    ----------
    {attributes}

    Examples
    --------
    >>> from omicsub import SubtypeWGME, example_cohort
    >>> omics, clinical = example_cohort()
    >>> SubtypeWGME(n_clusters=3).fit(omics).n_clusters_
    3
    """

    method = "wgme"
    _paper_recipe = WGME_PAPER

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        preset: str = "default",
        whole_encoder: str = "mixer",
        kinds: Kinds | None = None,
        keep_sex: bool = False,
        n_restarts: int | None = None,
        random_state: int | None = 0,
        device: str = "auto",
        verbose: bool = True,
    ) -> None:
        super().__init__(
            n_clusters,
            preset=preset,
            kinds=kinds,
            keep_sex=keep_sex,
            n_restarts=n_restarts,
            random_state=random_state,
            device=device,
            verbose=verbose,
        )
        self.whole_encoder = whole_encoder

    def _recipe(self) -> Recipe:
        require_choice("whole_encoder", self.whole_encoder, WHOLE_ENCODERS)
        return super()._recipe()

    def _train(
        self, views: Views, init: SpectralInit, rng: TorchRandom, force_guide: bool
    ) -> tuple[Trained, pd.DataFrame, Step]:
        settings = PRESETS[self.preset].force_guide() if force_guide else PRESETS[self.preset]
        sizes = settings.architecture
        sizes = replace(sizes, restarts=self._restarts(sizes.restarts), whole_encoder=self.whole_encoder)
        k = init.memberships.shape[1]
        sizes = replace(sizes, latent=max(sizes.latent, k), channels=max(sizes.channels, k))
        settings = replace(settings, architecture=sizes)
        widths = [values.shape[1] for values in views.features]
        network = Network(sizes, widths, views.scores.shape[2], rng).to(rng.device)
        history = Trainer(network, Batches(views, network, rng.device, cache=True), init, settings, rng).train()
        network.cpu().eval()
        mixtures = [fit_mixture(latent, init.memberships, settings) for latent in embed(network, views)]
        return TrainedWGME(network, mixtures), history, settings.step()

    def _cpu_seconds(self, views: Views) -> float:
        settings = PRESETS["default"]
        pixels = sum(values.shape[1] for values in views.features) if self.whole_encoder == "mixer" else 0
        batch = min(len(views.present), settings.batch_size)
        return 8e-8 * self._restarts(settings.architecture.restarts) * batch * pixels

    def _restore_trained(self, state: dict[str, Any]) -> Trained:
        return TrainedWGME.from_state(state)
