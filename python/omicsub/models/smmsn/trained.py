"""A trained SMMSN: the network, and the training patients that new ones are attached to."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import torch
from torch import Tensor

from omicsub.integration.projection import Views
from omicsub.models.nn.layers import arrays_of, load_arrays
from omicsub.models.nn.random import TorchRandom
from omicsub.models.nn.runtime import CPU
from omicsub.models.smmsn.graph import Anchors, Convolution, smooth
from omicsub.models.smmsn.network import Network, omic_shares


@dataclass
class TrainedSMMSN:
    network: Network
    anchors: Anchors

    @cached_property
    @torch.no_grad()
    def _messages(self) -> list[Tensor]:
        """What the training patients pass to their neighbours in each graph layer after the first."""
        convolution = Convolution(adjacency := self.anchors.own_adjacency(), self.network.restarts, CPU)
        points, messages = torch.tensor(self.anchors.points), []

        def record(values: Tensor) -> Tensor:
            messages.append(values)
            return convolution(values)

        self.network.convolve(torch.tensor(smooth(adjacency, self.anchors.points)), self.network.encode(points), record)
        return messages

    @torch.no_grad()
    def infer(self, views: Views) -> tuple[np.ndarray, np.ndarray]:
        """Each patient hears from its training neighbours only, so its subtype doesn't depend on who came with it."""
        network, points = self.network, torch.tensor(views.points)
        adjacency = self.anchors.adjacency(points.numpy(), views.present)
        smoothed = torch.tensor(smooth(adjacency, np.concatenate([self.anchors.points, points.numpy()], axis=1)))
        convolution = Convolution(adjacency, network.restarts, CPU)
        messages = iter(self._messages)
        encoded = network.encode(points)
        outputs = network.convolve(smoothed, encoded, lambda own: convolution(torch.cat([next(messages), own], dim=1)))
        shares = omic_shares(torch.tensor(views.present), torch.tensor(views.weights))
        return network.fuse_graphs(outputs, shares).exp().numpy(), network.fuse_latents(encoded[-1], shares).numpy()

    def state(self) -> dict[str, Any]:
        widths = [layer.weight.shape[2] for layer in self.network.encoder.layers]  # type: ignore[index]
        return {"widths": widths, "network": arrays_of(self.network), "anchors": vars(self.anchors)}

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> TrainedSMMSN:
        anchors = Anchors(**state["anchors"])
        restarts, k, _ = state["network"]["centres"].shape
        omics, _, inputs = anchors.points.shape
        network = Network(restarts, omics, inputs, state["widths"], k, TorchRandom(0, CPU))
        load_arrays(network, state["network"])
        trained = cls(network, anchors)
        _ = trained._messages  # now, so that the first new patient does not wait for them
        return trained
