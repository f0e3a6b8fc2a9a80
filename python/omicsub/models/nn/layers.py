"""Layers that hold many independent copies, so that all restarts train in one batched step."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from omicsub.models.nn.random import TorchRandom


class Linear(nn.Module):
    """`copies` dense layers, from copies by rows by inputs to copies by rows by outputs."""

    def __init__(self, copies: int, inputs: int, outputs: int, rng: TorchRandom, gain: float = 1.0) -> None:
        super().__init__()
        self.weight = nn.Parameter(rng.uniform(copies, inputs, outputs).sub_(0.5).mul_(2 * gain / inputs**0.5))
        self.bias = nn.Parameter(self.weight.new_zeros(copies, 1, outputs))

    def forward(self, values: Tensor) -> Tensor:
        if len(values) == 1:  # BLAS shares one large product better than a batch of one
            return torch.addmm(self.bias.squeeze(0), values.squeeze(0), self.weight.squeeze(0)).unsqueeze(0)
        return torch.baddbmm(self.bias, values, self.weight)

    def down_columns(self, values: Tensor) -> Tensor:
        """One copy, on each column of several matrices. Transposing them would take as long as the product."""
        return torch.baddbmm(self.bias.mT, self.weight.mT.expand(len(values), -1, -1), values)


class Dense(nn.Module):
    """A stack of layers, the last of them linear."""

    def __init__(
        self,
        copies: int,
        widths: Sequence[int],
        rng: TorchRandom,
        activation: Callable[[Tensor], Tensor] = functional.gelu,
        gain: float = 1.0,
    ) -> None:
        super().__init__()
        self.layers = nn.ModuleList(Linear(copies, a, b, rng, gain) for a, b in pairwise(widths))
        self.activation = activation

    def outputs(
        self,
        values: Tensor,
        rng: TorchRandom | None = None,
        dropout: float = 0.0,
        apply: Callable[..., Tensor] = Linear.forward,
    ) -> list[Tensor]:
        """The output of every layer."""
        outputs = []
        for depth, layer in enumerate(self.layers, 1):
            values = apply(layer, values)
            if depth < len(self.layers):
                values = self.activation(values)
                values = rng.dropout(values, dropout) if rng else values
            outputs.append(values)
        return outputs

    def forward(self, values: Tensor, rng: TorchRandom | None = None, dropout: float = 0.0) -> Tensor:
        return self.outputs(values, rng, dropout)[-1]


def arrays_of(network: torch.nn.Module) -> dict[str, np.ndarray]:
    return {name: tensor.numpy() for name, tensor in network.state_dict().items()}


def load_arrays(network: torch.nn.Module, arrays: dict[str, np.ndarray]) -> None:
    network.load_state_dict({name: torch.tensor(array) for name, array in arrays.items()})
