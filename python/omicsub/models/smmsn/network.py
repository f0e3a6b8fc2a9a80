"""SMMSN's network. Equation numbers are the paper's.

Tensors are (restarts x omics) by patients by width until the fusions, and restarts by patients by width after.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional

from omicsub.models.nn.layers import Dense, Linear
from omicsub.models.nn.random import TorchRandom

BALANCE = 0.5  # epsilon
DEGREES_OF_FREEDOM = 1.0  # delta
GAIN = 6**0.5  # He's initialisation, which keeps the signal's size through the rectifiers


class Network(nn.Module):
    def __init__(self, restarts: int, omics: int, inputs: int, widths: Sequence[int], k: int, rng: TorchRandom) -> None:
        super().__init__()
        self.restarts, self.omics = restarts, omics
        copies = restarts * omics
        self.encoder = Dense(copies, (inputs, *widths), rng, functional.leaky_relu, GAIN)
        self.decoder = Dense(copies, (*widths[::-1], inputs), rng, functional.leaky_relu)
        self.graph_layers = nn.ModuleList(Linear(copies, a, b, rng) for a, b in pairwise((inputs, *widths, k)))
        self.graph_fusion = Linear(restarts, omics * k, k, rng)
        # W_fusion starts as the sum over omics, so that no subtype is out of reach from the first step.
        self.graph_fusion.weight.data = torch.eye(k, dtype=torch.float32, device=rng.device).repeat(restarts, omics, 1)
        self.centres = nn.Parameter(rng.normal(restarts, k, widths[-1]))

    def encode(self, points: Tensor) -> list[Tensor]:
        """Equation 3: every layer of each omic's encoder."""
        return self.encoder.outputs(points.repeat(self.restarts, 1, 1))

    def convolve(self, smoothed: Tensor, encoded: list[Tensor], convolution: Callable[[Tensor], Tensor]) -> Tensor:
        """Equations 6 to 10: the graph network, joined to the encoder layer by layer.

        The first convolution commutes with its layer, so `smoothed` has the points after it, which no step changes.
        """
        first, *others = self.graph_layers
        output: Tensor = first(smoothed.repeat(self.restarts, 1, 1)).float()
        for layer, features in zip(others, encoded, strict=True):
            output = convolution(layer(torch.lerp(functional.leaky_relu(output), features.float(), BALANCE)).float())
        return output

    def by_omic(self, values: Tensor) -> Tensor:
        return values.unflatten(0, (self.restarts, self.omics))

    def fuse_graphs(self, outputs: Tensor, shares: Tensor) -> Tensor:
        """Equation 11 and the softmax: log G."""
        weighted = self.by_omic(outputs) * shares
        return functional.log_softmax(self.graph_fusion(weighted.transpose(1, 2).flatten(2)), dim=2)

    def single_omics(self, outputs: Tensor) -> Tensor:
        """Restarts by omics by patients by subtypes: the log G of a patient who had that omic alone."""
        weight = self.graph_fusion.weight.unflatten(1, (self.omics, -1))
        return functional.log_softmax(self.by_omic(outputs) @ weight + self.graph_fusion.bias.unsqueeze(1), dim=3)

    def fuse_latents(self, latents: Tensor, shares: Tensor) -> Tensor:
        """The Z that minimises equation 12, which is the mean."""
        return (self.by_omic(latents) * shares).sum(dim=1)


def omic_shares(present: Tensor, weights: Tensor) -> Tensor:
    """From patients by omics to omics by patients by 1, summing to 1 over a patient's."""
    weighted = present * weights
    return (weighted / weighted.sum(dim=-1, keepdim=True)).mT.unsqueeze(-1)


def soft_assignment(latent: Tensor, centres: Tensor) -> Tensor:
    """Equation 13: log Q."""
    distances = latent.square().sum(-1, keepdim=True) - 2 * latent @ centres.mT + centres.square().sum(-1).unsqueeze(-2)
    kernel = -(DEGREES_OF_FREEDOM + 1) / 2 * torch.log1p(distances.clamp(min=0) / DEGREES_OF_FREEDOM)
    return functional.log_softmax(kernel, dim=-1)


def target_distribution(q: Tensor) -> Tensor:
    """Equation 14: P."""
    sharpened = q.square() / q.sum(dim=-2, keepdim=True)
    return sharpened / sharpened.sum(dim=-1, keepdim=True)


def divergence(target: Tensor, log_probabilities: Tensor) -> Tensor:
    """Equations 15 and 16, for each patient."""
    return (torch.xlogy(target, target) - target * log_probabilities).sum(dim=-1)
