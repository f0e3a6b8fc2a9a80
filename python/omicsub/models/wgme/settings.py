"""Subtype-WGME's sizes and schedule under each preset."""

from __future__ import annotations

from dataclasses import asdict, dataclass, replace
from typing import Any

from omicsub.record.fields import Step

WHOLE_ENCODERS = ("mixer", "dense", "none")


@dataclass(frozen=True)
class Architecture:
    """What it takes to rebuild the network; stored in model files."""

    restarts: int
    latent: int
    hidden: int  # of the per-omic encoders, and of the last layer of the decoders
    channels: int  # of the mixer's tokens, and of the per-omic encoders' outputs together
    mixer_blocks: int
    mixer_hidden: int
    square_patches: bool  # the paper's 16 x 16 patches; else long runs of one omic's features
    whole_encoder: str = "mixer"


@dataclass(frozen=True)
class Settings:
    architecture: Architecture
    discriminator: tuple[int, ...]
    learning_rate: float
    most_steps: int
    embedding_steps: int | None  # after them the patches' embedding is fixed, and a step no longer reads the features
    batch_size: int
    dense_dropout: float
    mixer_dropout: float
    skip_rate: float  # stochastic depth
    omic_dropout: float
    guide_weight: float  # of the loss that ties the latent space to the fused graph
    covariance: str
    cpu_bfloat16: bool
    reg_covar: float  # added to the diagonal of the mixture's covariance
    mixture_steps: int  # of EM; where subtypes overlap, many of them end in another place at each seed

    def step(self) -> Step:
        guide = ", with a loss of weight {guide_weight} towards that diffusion map" if self.guide_weight else ""
        fixed = " (the patch embedding for {embedding_steps})"
        fixed *= bool(self.embedding_steps) and self.architecture.whole_encoder == "mixer"
        fields: dict[str, Any] = asdict(self) | {"discriminator": list(self.discriminator)}
        return Step.of(
            "wgme",
            "Subtype-WGME networks (whole-genome encoder: {whole_encoder}; {channels} channels; latent width {latent}; "
            "omic dropout {omic_dropout}; Adam at {learning_rate}; batches of {batch_size}) were trained for up to "
            f"{{most_steps}} steps{fixed}{guide}. Their latent spaces were clustered by Gaussian mixtures with "
            "{covariance} covariance (plus {reg_covar} on its diagonal; EM steps: at most {mixture_steps}), "
            f"started from {'the spectral clustering' if self.guide_weight else 'k-means'}.",
            **fields.pop("architecture"),
            **fields,
        )

    def force_guide(self) -> Settings:
        return replace(self, guide_weight=10.0, omic_dropout=0.0, reg_covar=0.01)


PRESETS = {
    "default": Settings(
        Architecture(
            restarts=4, latent=12, hidden=48, channels=24, mixer_blocks=2, mixer_hidden=24, square_patches=False
        ),
        discriminator=(32, 32, 16),
        learning_rate=1e-2,
        most_steps=100,
        embedding_steps=30,
        batch_size=256,
        dense_dropout=0.0,
        mixer_dropout=0.0,
        skip_rate=0.4,
        omic_dropout=0.3,
        guide_weight=3.0,
        covariance="tied",
        cpu_bfloat16=False,
        reg_covar=0.5,
        mixture_steps=1,
    ),
    "paper": Settings(
        Architecture(
            restarts=1, latent=256, hidden=256, channels=256, mixer_blocks=8, mixer_hidden=128, square_patches=True
        ),
        discriminator=(1024, 1024, 256),
        learning_rate=5e-3,
        most_steps=200,
        embedding_steps=None,
        batch_size=64,
        dense_dropout=0.2,
        mixer_dropout=0.4,
        skip_rate=0.4,
        omic_dropout=0.0,
        guide_weight=0.0,
        covariance="full",
        cpu_bfloat16=True,
        reg_covar=1e-3,
        mixture_steps=100,
    ),
}
