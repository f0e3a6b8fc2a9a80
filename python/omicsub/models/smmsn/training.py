"""Training SMMSN: the autoencoders first, then all four losses of equation 17."""

from __future__ import annotations

from contextlib import AbstractContextManager
from dataclasses import dataclass

import numpy as np
import pandas as pd
import torch
from sklearn.cluster import KMeans
from torch import Tensor

from omicsub.models.nn.adam import Adam
from omicsub.models.nn.history import History
from omicsub.models.nn.random import TorchRandom
from omicsub.models.nn.runtime import reduced_precision
from omicsub.models.smmsn.graph import Anchors, Convolution, smooth
from omicsub.models.smmsn.network import Network, divergence, omic_shares, soft_assignment, target_distribution
from omicsub.models.smmsn.settings import Settings
from omicsub.progress import track


@dataclass
class Objective:
    """A batch of patients on the device, and the losses on it."""

    network: Network
    points: Tensor
    smoothed: Tensor
    present: Tensor
    weights: Tensor
    convolution: Convolution
    settings: Settings
    rng: TorchRandom

    def _precision(self) -> AbstractContextManager[object]:
        """For the dense layers. The graphs, the fusions and the losses keep single precision."""
        return reduced_precision(self.rng.device, self.settings.cpu_bfloat16)

    def latent(self) -> Tensor:
        return self.network.fuse_latents(self.network.encode(self.points)[-1], omic_shares(self.present, self.weights))

    def losses(self, stage: str, guide: Tensor) -> dict[str, Tensor]:
        network, shares = self.network, omic_shares(self.present, self.weights)
        with self._precision():
            encoded = network.encode(self.points)
            latent = network.fuse_latents(encoded[-1], shares)
            decoded = network.decoder(encoded[-1])

        def over_omics(error: Tensor) -> Tensor:
            return (error.square().mean(dim=3, keepdim=True) * shares).sum(dim=1).mean() * network.omics

        losses = {
            "reconstruction": over_omics(network.by_omic(decoded) - self.points) / 2,
            "fusion": over_omics(network.by_omic(encoded[-1]) - latent.unsqueeze(1)),
        }
        if stage != "pretraining":
            log_q = soft_assignment(latent, network.centres)
            target = guide if stage == "guided" else target_distribution(log_q.detach().exp())
            with self._precision():
                outputs = network.convolve(self.smoothed, encoded, self.convolution)
            losses["clustering"] = divergence(target, log_q).mean()
            losses["graph"] = divergence(target, network.fuse_graphs(outputs, shares)).mean()
            if self.settings.single_omic_weight:
                each = divergence(target.unsqueeze(-3), network.single_omics(outputs))
                losses["single_omic"] = (each * self.present.T / self.present.sum(dim=1)).sum(dim=1).mean()
        return losses

    def total(self, losses: dict[str, Tensor]) -> Tensor:
        """Equation 17."""
        lambdas = {
            "reconstruction": 1.0,
            "fusion": self.settings.fusion_weight,
            "clustering": self.settings.clustering_weight,
            "graph": self.settings.graph_weight,
            "single_omic": self.settings.single_omic_weight,
        }
        return torch.stack([lambdas[name] * loss for name, loss in losses.items()]).sum()


def objective_on(
    anchors: Anchors, network: Network, weights: np.ndarray, settings: Settings, rng: TorchRandom
) -> Objective:
    adjacency = anchors.own_adjacency()
    arrays = anchors.points, smooth(adjacency, anchors.points), anchors.present, weights
    points, smoothed, present, shares = (torch.tensor(array, device=rng.device) for array in arrays)
    convolution = Convolution(adjacency, settings.restarts, rng.device)
    return Objective(network, points, smoothed, present, shares, convolution, settings, rng)


def _deal(memberships: np.ndarray, present: np.ndarray, parts: int) -> list[np.ndarray]:
    """Random parts that are alike in their omics and clusters."""
    order = np.lexsort((np.random.default_rng(0).random(len(present)), memberships.argmax(axis=1), *present.T))
    return [np.sort(order[first::parts]) for first in range(parts)]


def train(
    anchors: Anchors, weights: np.ndarray, memberships: np.ndarray, settings: Settings, rng: TorchRandom
) -> tuple[Network, pd.DataFrame]:
    omics, patients, inputs = anchors.points.shape
    network = Network(settings.restarts, omics, inputs, settings.widths, memberships.shape[1], rng)
    parts = _deal(memberships, anchors.present, settings.batches(patients))
    objectives = [objective_on(anchors.subset(rows), network, weights, settings, rng) for rows in parts]
    guides = [torch.tensor(memberships[rows], device=rng.device) for rows in parts]
    optimiser = Adam(network.parameters(), settings.learning_rate)
    history = History("reconstruction", "fusion", "clustering", "graph", "single_omic")
    stages = ["pretraining"] * settings.pretraining_steps + ["guided"] * settings.guided_steps
    stages += ["self-supervised"] * settings.free_steps
    for step, stage in enumerate(track(stages, "Training SMMSN")):
        if step == settings.pretraining_steps:
            network.centres.data = _initial_centres(objectives, torch.cat(guides), settings)
            optimiser = Adam(network.parameters(), settings.learning_rate)
        objective, guide = objectives[step % len(parts)], guides[step % len(parts)]
        losses = objective.losses(stage, guide)
        total = objective.total(losses)
        optimiser.descend(total)
        history.record(stage, total, **losses)
    return network, history.table()


@torch.no_grad()
def _initial_centres(objectives: list[Objective], guide: Tensor, settings: Settings) -> Tensor:
    latent = torch.cat([objective.latent() for objective in objectives], dim=1)
    if settings.guided_steps:
        return guide.T @ latent / guide.sum(dim=0).clamp(min=1e-6).unsqueeze(1)
    k_means = KMeans(guide.shape[1], n_init=20, random_state=0)
    return latent.new_tensor(np.stack([k_means.fit(points).cluster_centers_ for points in latent.cpu().numpy()]))
