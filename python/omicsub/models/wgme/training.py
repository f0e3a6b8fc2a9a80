"""Training Subtype-WGME: two steps of the discriminator to each of the autoencoder, until the loss stops falling."""

from __future__ import annotations

import pandas as pd
import torch
from torch import Tensor
from torch.nn import functional

from omicsub.integration.stability import SpectralInit
from omicsub.models.nn.adam import Adam
from omicsub.models.nn.history import History
from omicsub.models.nn.layers import Dense
from omicsub.models.nn.random import TorchRandom
from omicsub.models.nn.runtime import reduced_precision
from omicsub.models.wgme.batches import Batches
from omicsub.models.wgme.mixer import Noise
from omicsub.models.wgme.network import Network, omic_multipliers
from omicsub.models.wgme.settings import Settings
from omicsub.progress import track

ADVERSARIAL_WEIGHT = 0.01
DISCRIMINATOR_UPDATES = 2
WINDOW = 10  # steps over which the loss is averaged
PATIENCE = 3  # windows without progress
LEAST_PROGRESS = 0.01


def discriminator_loss(prior_logits: Tensor, latent_logits: Tensor) -> Tensor:
    """Binary cross-entropy, with draws from N(0, 1) as the real class."""
    return functional.softplus(-prior_logits.float()).mean() + functional.softplus(latent_logits.float()).mean()


def adversarial_loss(latent_logits: Tensor) -> Tensor:
    """The paper's l2: small when the discriminator takes Z for draws from N(0, 1)."""
    return functional.softplus(-latent_logits.float()).mean()


def guide_loss(latent: Tensor, guide: Tensor) -> Tensor:
    """How far the patients' similarities in the latent space are from those in the fused graph's diffusion map."""
    return (latent @ latent.mT / latent.shape[2] - guide @ guide.T).square().mean()


def has_levelled_off(window_means: list[float]) -> bool:
    earlier, recent = window_means[:-PATIENCE], window_means[-PATIENCE:]
    return bool(earlier) and min(recent) > (1 - LEAST_PROGRESS) * min(earlier)


class Trainer:
    def __init__(
        self, network: Network, batches: Batches, init: SpectralInit, settings: Settings, rng: TorchRandom
    ) -> None:
        self.network, self.batches, self.settings, self.rng = network, batches, settings, rng
        sizes = settings.architecture
        self.discriminator = Dense(sizes.restarts, (sizes.latent, *settings.discriminator, 1), rng)
        self.discriminator_optimiser = Adam(self.discriminator.parameters(), settings.learning_rate)
        self.noise = Noise(rng, settings.dense_dropout, settings.mixer_dropout, settings.skip_rate)
        self.guide = torch.tensor(init.points, dtype=torch.float32, device=rng.device)

    def losses(self) -> dict[str, Tensor]:
        """Encode one batch, once; update the discriminator on it; and return the autoencoder's losses."""
        settings, rng, weights = self.settings, self.rng, self.batches.weights
        rows = rng.permutation(len(self.batches))[: settings.batch_size].sort().values
        batch = self.batches.take(rows)
        seen = rng.drop_omics(batch.present, settings.architecture.restarts, settings.omic_dropout)
        with reduced_precision(rng.device, settings.cpu_bfloat16):
            mean, log_variance = self.network.encode(batch, omic_multipliers(seen, weights), self.noise)
        latent = mean + (log_variance / 2).exp() * rng.normal(*mean.shape)
        for _ in range(DISCRIMINATOR_UPDATES):
            logits = self.discriminator(torch.cat([rng.normal(*mean.shape), latent.detach()], dim=1))
            self.discriminator_optimiser.descend(discriminator_loss(*logits.chunk(2, dim=1)))
        losses = self.network.reconstruction_losses(latent, batch, weights)
        losses["adversarial"] = adversarial_loss(self.discriminator(latent))
        if settings.guide_weight:
            losses["guide"] = guide_loss(mean, self.guide[rows])
        return losses

    def train(self) -> pd.DataFrame:
        lambdas = {"omics": 1.0, "whole": 1.0, "adversarial": ADVERSARIAL_WEIGHT, "guide": self.settings.guide_weight}
        optimiser = Adam(self.network.parameters(), self.settings.learning_rate)
        history, window_means = History(*lambdas), []
        for step in track(range(1, self.settings.most_steps + 1), "Training Subtype-WGME"):
            losses = self.losses()
            total = torch.stack([lambdas[name] * loss for name, loss in losses.items()]).sum()
            optimiser.descend(total)
            history.record("training", total, **losses)
            if step == self.settings.embedding_steps and (mixer := self.network.mixer):
                optimiser.freeze(mixer.embedding.parameters())
                self.batches.embed_once(mixer)
            if step % WINDOW == 0:
                window_means.append(history.recent_mean(WINDOW))
                if has_levelled_off(window_means):
                    break
        return history.table()
