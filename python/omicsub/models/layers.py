"""Layers that hold many independent copies, so that all restarts train in one batched step."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional


class Dice:
    """A fit's own source of randomness, which leaves torch's global generator alone."""

    def __init__(self, seed: int, device: torch.device) -> None:
        self.device = device
        self.generator = torch.Generator(device).manual_seed(seed)

    def uniform(self, *shape: int) -> Tensor:
        return torch.rand(shape, generator=self.generator, device=self.device, dtype=torch.float32)

    def normal(self, *shape: int) -> Tensor:
        return torch.randn(shape, generator=self.generator, device=self.device, dtype=torch.float32)

    def permutation(self, length: int) -> Tensor:
        return torch.randperm(length, generator=self.generator, device=self.device)

    def dropout(self, values: Tensor, rate: float) -> Tensor:
        """Each 64-bit draw decides eight cells, as drawing is the slowest part of dropout on a CPU."""
        if not rate:
            return values
        words = torch.empty(values.numel() // 8 + 1, dtype=torch.int64, device=self.device)
        cells = words.random_(-(2**63), None, generator=self.generator).view(torch.uint8)[: values.numel()]
        threshold = round(256 * rate)
        return values * (cells.view(values.shape) >= threshold).to(values.dtype).mul_(256 / (256 - threshold))

    def drop_omics(self, present: Tensor, restarts: int, rate: float) -> Tensor:
        """Restarts by patients by omics: a share `rate` of the patients keep a random, non-empty part of theirs."""
        if not rate:
            return present.expand(restarts, -1, -1)
        priority = (self.uniform(restarts, *present.shape) + 1e-6) * present
        highest = priority.amax(dim=2, keepdim=True)
        spared = self.uniform(restarts, len(present), 1) >= rate
        return present & (spared | (priority >= highest * self.uniform(restarts, len(present), 1)))


class Linear(nn.Module):
    """`copies` dense layers, from copies by rows by inputs to copies by rows by outputs."""

    def __init__(self, copies: int, inputs: int, outputs: int, dice: Dice, gain: float = 1.0) -> None:
        super().__init__()
        self.weight = nn.Parameter(dice.uniform(copies, inputs, outputs).sub_(0.5).mul_(2 * gain / inputs**0.5))
        self.bias = nn.Parameter(self.weight.new_zeros(copies, 1, outputs))

    def forward(self, values: Tensor) -> Tensor:
        return torch.baddbmm(self.bias, values, self.weight)


class Dense(nn.Module):
    """A stack of layers, the last of them linear."""

    def __init__(
        self,
        copies: int,
        widths: Sequence[int],
        dice: Dice,
        activation: Callable[[Tensor], Tensor] = functional.gelu,
        gain: float = 1.0,
    ) -> None:
        super().__init__()
        self.layers = nn.ModuleList(Linear(copies, a, b, dice, gain) for a, b in pairwise(widths))
        self.activation = activation

    def outputs(self, values: Tensor, dice: Dice | None = None, dropout: float = 0.0) -> list[Tensor]:
        """The output of every layer."""
        outputs = []
        for depth, layer in enumerate(self.layers, 1):
            values = layer(values)
            if depth < len(self.layers):
                values = self.activation(values)
                values = dice.dropout(values, dropout) if dice else values
            outputs.append(values)
        return outputs

    def forward(self, values: Tensor, dice: Dice | None = None, dropout: float = 0.0) -> Tensor:
        return self.outputs(values, dice, dropout)[-1]
