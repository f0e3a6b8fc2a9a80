"""A fit's own source of randomness."""

from __future__ import annotations

import torch
from torch import Tensor


class TorchRandom:
    """Draws on one device that leave torch's global generator alone."""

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
        if not rate:
            return values
        return values * (self.uniform(*values.shape) >= rate).to(values.dtype).div_(1 - rate)

    def drop_omics(self, present: Tensor, restarts: int, rate: float) -> Tensor:
        """Restarts by patients by omics: a share `rate` of the patients keep a random, non-empty part of theirs."""
        if not rate:
            return present.expand(restarts, -1, -1)
        priority = (self.uniform(restarts, *present.shape) + 1e-6) * present
        highest = priority.amax(dim=2, keepdim=True)
        spared = self.uniform(restarts, len(present), 1) >= rate
        return present & (spared | (priority >= highest * self.uniform(restarts, len(present), 1)))
