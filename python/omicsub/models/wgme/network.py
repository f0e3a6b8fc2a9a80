"""Subtype-WGME's autoencoder. Tensors are restarts by patients by width."""

from __future__ import annotations

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from omicsub.models.nn.layers import Dense, Linear
from omicsub.models.nn.random import TorchRandom
from omicsub.models.wgme.image import Layout
from omicsub.models.wgme.mixer import Mixer, Noise
from omicsub.models.wgme.settings import Architecture


@dataclass
class Batch:
    points: Tensor  # omics by patients by components
    present: Tensor  # patients by omics
    patches: Tensor | None  # patients by tokens by pixels, where there is a mixer to read them
    embedded: Tensor | None = None  # in their place, once their embedding is fixed


class Network(nn.Module):
    def __init__(self, sizes: Architecture, widths: list[int], inputs: int, rng: TorchRandom) -> None:
        super().__init__()
        self.sizes, self.widths, self.inputs = sizes, widths, inputs
        self.layout = Layout.plan(widths, sizes.square_patches)
        restarts, omics = sizes.restarts, len(widths)
        share = -(-sizes.channels // omics) if sizes.square_patches else sizes.channels
        self.omic_encoders = Dense(restarts * omics, (inputs, sizes.hidden, share), rng)
        self.omic_decoders = Dense(
            restarts * omics, (sizes.latent, max(sizes.hidden // 4, 16), sizes.hidden, inputs), rng
        )
        self.mixer = Mixer(sizes, self.layout, rng) if sizes.whole_encoder == "mixer" else None
        self.dense = Linear(restarts, omics * inputs, sizes.channels, rng) if sizes.whole_encoder == "dense" else None
        self.whole_decoder = None
        if sizes.whole_encoder != "none":
            self.whole_decoder = Dense(restarts, (sizes.latent, sizes.hidden // 2, sizes.hidden, omics * inputs), rng)
        self.fusion = Linear(restarts, omics * share, sizes.channels, rng)
        self.whole_fusion = Linear(restarts, sizes.channels, sizes.channels, rng) if self.whole_decoder else None
        self.normalisation = nn.BatchNorm1d(restarts * sizes.channels, dtype=torch.float32)
        self.mean = Linear(restarts, sizes.channels, sizes.latent, rng)
        self.log_variance = Linear(restarts, sizes.channels, sizes.latent, rng)
        self.owners: Tensor
        self.register_buffer("owners", torch.tensor(self.layout.owners()), persistent=False)

    def encode(self, batch: Batch, shares: Tensor, noise: Noise | None = None) -> tuple[Tensor, Tensor]:
        """The mean and log-variance of Z. `shares` (restarts by patients by omics) is 0 for an unseen omic."""
        restarts, omics = self.sizes.restarts, len(self.widths)
        rng, rate = (noise.rng, noise.dense_dropout) if noise else (None, 0.0)
        each = self.omic_encoders(batch.points.repeat(restarts, 1, 1), rng, rate).unflatten(0, (restarts, omics))
        fused = self.fusion((each.transpose(1, 2) * shares.unsqueeze(3)).flatten(2))
        if self.whole_fusion:
            fused = fused + self.whole_fusion(self._encode_whole(batch, shares, noise))
        normal = self.normalisation(fused.float().transpose(0, 1).flatten(1))
        hidden = functional.gelu(normal.unflatten(1, (restarts, -1)).transpose(0, 1))
        return self.mean(hidden).float(), self.log_variance(hidden).float().clamp(-20, 5)

    def _encode_whole(self, batch: Batch, shares: Tensor, noise: Noise | None) -> Tensor:
        if self.dense:
            return functional.gelu(self.dense((batch.points.transpose(0, 1) * shares.unsqueeze(3)).flatten(2)))
        assert self.mixer
        visible = None if self.layout.square else shares[:, :, self.owners]
        embedded = batch.embedded if batch.patches is None else self.mixer.embed(batch.patches)
        mixed: Tensor = self.mixer(embedded, visible, noise)
        return mixed

    def reconstruction_losses(self, latent: Tensor, batch: Batch, weights: Tensor) -> dict[str, Tensor]:
        """The paper's l3 and l1, as mean squares per feature and per pixel, but worked out in the row space."""
        restarts, omics = self.sizes.restarts, len(self.widths)
        measured = batch.present.T

        def errors(outputs: Tensor) -> Tensor:
            return ((outputs.float() - batch.points).square().mean(dim=3) * measured).mean(dim=(0, 2))

        each = self.omic_decoders(latent.repeat_interleave(omics, dim=0)).unflatten(0, (restarts, omics))
        losses = {"omics": omics * (errors(each) * weights).sum()}
        if self.whole_decoder:
            whole = self.whole_decoder(latent).unflatten(2, (omics, -1)).transpose(1, 2)
            pixels = self.layout.tokens * self.layout.patch
            losses["whole"] = sum(
                error * (width / pixels) for error, width in zip(errors(whole), self.widths, strict=True)
            )
        return losses


def omic_multipliers(seen: Tensor, weights: Tensor) -> Tensor:
    """Each seen omic's multiplier: 1 where all are seen and weigh the same, and more where others are missing."""
    weighted = seen * weights
    return weighted * (len(weights) / weighted.sum(dim=-1, keepdim=True))
