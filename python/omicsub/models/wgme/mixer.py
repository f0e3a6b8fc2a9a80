"""The encoders of the whole image: the MLP-Mixer, and the dense layer of the paper's ablation."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from omicsub.models.nn.layers import Dense, Linear
from omicsub.models.nn.random import TorchRandom
from omicsub.models.wgme.image import Layout
from omicsub.models.wgme.settings import Architecture


@dataclass(frozen=True)
class Noise:
    """The randomness of a training pass."""

    rng: TorchRandom
    dense_dropout: float
    mixer_dropout: float
    skip_rate: float


class _Select(torch.autograd.Function):
    """All the patients, and a copy of some. Unlike `index_select`, it makes no second gradient as large as all."""

    @staticmethod
    def forward(context: Any, tokens: Tensor, kept: Tensor) -> tuple[Tensor, Tensor]:
        context.kept = kept
        context.mark_dirty(tokens)
        return tokens, tokens.flatten(2).index_select(1, kept).unflatten(2, tokens.shape[2:])

    @staticmethod
    def backward(context: Any, of_all: Tensor, of_kept: Tensor) -> tuple[Tensor, None]:  # type: ignore[override]
        return of_all.index_add_(1, context.kept, of_kept), None


class Mixing(nn.Module):
    """One residual half of a mixer block, on restarts by patients by tokens by channels."""

    def __init__(self, sizes: Architecture, tokens: int, across_tokens: bool, rng: TorchRandom) -> None:
        super().__init__()
        self.across_tokens = across_tokens
        width = tokens if across_tokens else sizes.channels
        self.dense = Dense(sizes.restarts, (width, sizes.mixer_hidden, width), rng)
        self.scale = nn.Parameter(torch.ones(sizes.restarts, 1, 1, sizes.channels, dtype=torch.float32))
        self.offset = nn.Parameter(torch.zeros_like(self.scale))

    def _change(self, tokens: Tensor, noise: Noise | None) -> Tensor:
        scale, offset = self.scale.to(tokens.dtype), self.offset.to(tokens.dtype)
        rng, rate = (noise.rng, noise.mixer_dropout) if noise else (None, 0.0)
        if len(tokens) > 1:
            normal = torch.addcmul(offset, functional.layer_norm(tokens, tokens.shape[-1:]), scale)
        else:  # one network, as large as the paper's, is worth its shortcuts
            normal = functional.layer_norm(tokens, tokens.shape[-1:], scale.flatten(), offset.flatten())
            if self.across_tokens:
                return self.dense.outputs(normal.squeeze(0), rng, rate, Linear.down_columns)[-1].unsqueeze(0)
        rows = normal.mT if self.across_tokens else normal
        mixed: Tensor = self.dense(rows.flatten(1, 2), rng, rate).view(rows.shape)
        return mixed.mT if self.across_tokens else mixed

    def forward(self, tokens: Tensor, noise: Noise | None) -> Tensor:
        if not noise:
            return tokens + self._change(tokens, None)
        # Stochastic depth: the patients who skip this half are not computed at all.
        patients = tokens.shape[1]
        kept = noise.rng.permutation(patients)[: max(1, round((1 - noise.skip_rate) * patients))]
        tokens, selected = _Select.apply(tokens, kept)
        change = self._change(selected, noise)
        return tokens.index_add_(1, kept, change.to(tokens.dtype), alpha=patients / len(kept))


class Mixer(nn.Module):
    def __init__(self, sizes: Architecture, layout: Layout, rng: TorchRandom) -> None:
        super().__init__()
        self.restarts = sizes.restarts
        # All restarts read the image in one product, which is where a whole genome's time goes.
        self.embedding = Linear(1, layout.patch, sizes.restarts * sizes.channels, rng)
        halves = [True, False] * sizes.mixer_blocks
        self.halves = nn.ModuleList(Mixing(sizes, layout.tokens, across, rng) for across in halves)

    def embed(self, patches: Tensor) -> Tensor:
        """Patients by tokens by restarts by channels."""
        embedded: Tensor = self.embedding(patches.flatten(0, 1).unsqueeze(0))
        return embedded.view(*patches.shape[:2], self.restarts, -1)

    def forward(self, embedded: Tensor, visible: Tensor | None, noise: Noise | None) -> Tensor:
        """`visible` is restarts by patients by tokens."""
        tokens = embedded.permute(2, 0, 1, 3)
        tokens = tokens.clone(memory_format=torch.contiguous_format)  # the halves add to it in place
        if visible is not None:
            tokens = tokens * visible.unsqueeze(3).to(tokens.dtype)
        for half in self.halves:
            tokens = half(tokens, noise)
        return functional.layer_norm(tokens, tokens.shape[-1:]).mean(dim=2)
