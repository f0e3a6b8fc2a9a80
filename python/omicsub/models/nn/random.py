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
