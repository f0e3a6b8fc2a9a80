"""A fit's own source of randomness."""

from __future__ import annotations

from random import Random

import torch
from torch import Tensor

FEWEST_OFFSETS = 2**20


class TorchRandom:
    """Draws on one device that leave torch's global generator alone."""

    def __init__(self, seed: int, device: torch.device) -> None:
        self.device = device
        self.generator = torch.Generator(device).manual_seed(seed)
        self._offsets = Random(seed)
        self._masks: dict[tuple[float, torch.dtype], Tensor] = {}

    def uniform(self, *shape: int) -> Tensor:
        return torch.rand(shape, generator=self.generator, device=self.device, dtype=torch.float32)

    def normal(self, *shape: int) -> Tensor:
        return torch.randn(shape, generator=self.generator, device=self.device, dtype=torch.float32)

    def permutation(self, length: int) -> Tensor:
        return torch.randperm(length, generator=self.generator, device=self.device)

    def dropout(self, values: Tensor, rate: float) -> Tensor:
        if not rate:
            return values
        # Drawing a mask takes longer than the layer that it follows. So each is a random stretch of one long mask.
        size, key = values.numel(), (rate, values.dtype)
        if len(self._masks.get(key, ())) < 2 * size + FEWEST_OFFSETS:
            self._masks[key] = (self.uniform(2 * size + FEWEST_OFFSETS) >= rate).to(values.dtype).div_(1 - rate)
        start = self._offsets.randrange(len(self._masks[key]) - size)
        return values * self._masks[key][start : start + size].view(values.shape)

    def drop_omics(self, present: Tensor, restarts: int, rate: float) -> Tensor:
        """Restarts by patients by omics: a share `rate` of the patients keep a random, non-empty part of theirs."""
        if not rate:
            return present.expand(restarts, -1, -1)
        priority = (self.uniform(restarts, *present.shape) + 1e-6) * present
        highest = priority.amax(dim=2, keepdim=True)
        spared = self.uniform(restarts, len(present), 1) >= rate
        return present & (spared | (priority >= highest * self.uniform(restarts, len(present), 1)))
