"""A trained Subtype-WGME: the network, and a mixture on each restart's latent space."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

from omicsub.integration.projection import Views
from omicsub.models.nn.layers import arrays_of, load_arrays
from omicsub.models.nn.random import TorchRandom
from omicsub.models.nn.runtime import CPU
from omicsub.models.wgme.batches import Batches
from omicsub.models.wgme.mixture import Mixture
from omicsub.models.wgme.network import Network, omic_multipliers
from omicsub.models.wgme.settings import Architecture


@torch.no_grad()
def embed(network: Network, views: Views) -> np.ndarray:
    """The means of Z: restarts by patients by latent width."""
    batches, means = Batches(views, network, CPU, cache=False), []
    for batch in batches.in_passes():
        shares = omic_multipliers(batch.present, batches.weights).expand(network.sizes.restarts, -1, -1)
        means.append(network.encode(batch, shares)[0])
    return torch.cat(means, dim=1).numpy()


@dataclass
class TrainedWGME:
    network: Network
    mixtures: list[Mixture]

    def infer(self, views: Views) -> tuple[np.ndarray, np.ndarray]:
        latent = embed(self.network, views)
        return np.stack([mixture.probabilities(z) for mixture, z in zip(self.mixtures, latent, strict=True)]), latent

    def state(self) -> dict[str, Any]:
        return {
            "architecture": vars(self.network.sizes),
            "widths": self.network.widths,
            "inputs": self.network.inputs,
            "network": arrays_of(self.network),
            "mixtures": [vars(mixture) for mixture in self.mixtures],
        }

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> TrainedWGME:
        network = Network(Architecture(**state["architecture"]), state["widths"], state["inputs"], TorchRandom(0, CPU))
        load_arrays(network, state["network"])
        return cls(network.eval(), [Mixture(**mixture) for mixture in state["mixtures"]])
