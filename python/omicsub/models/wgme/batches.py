"""Serving patients to Subtype-WGME's network."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor

from omicsub.integration.projection import Views
from omicsub.models.wgme.mixer import Mixer
from omicsub.models.wgme.network import Batch, Network
from omicsub.parallel import blocks

PIXELS_PER_PASS = 2**22
# Half a gigabyte, or half of a GPU's free memory. Past that, each batch is laid out when it is needed.
MOST_CACHED_PIXELS = 2**27


class Batches:
    def __init__(self, views: Views, network: Network, device: torch.device, cache: bool) -> None:
        self.views, self.device = views, device
        self.layout = network.layout if network.mixer else None
        self.points = torch.tensor(views.points, device=device)
        self.present = torch.tensor(views.present, device=device)
        self.weights = torch.tensor(views.weights, device=device)
        self.cached: Tensor | None = None
        self.embedded: Tensor | None = None
        room = torch.cuda.mem_get_info(device)[0] // 8 if device.type == "cuda" else MOST_CACHED_PIXELS
        if cache and self.layout and len(self) * self.layout.tokens * self.layout.patch <= room:
            self.cached = torch.empty(
                len(self), self.layout.tokens, self.layout.patch, dtype=torch.float32, device=device
            )
            for rows in blocks(len(self), self.cached[0].numel(), PIXELS_PER_PASS):
                self.cached[rows] = self.layout.patches(views, np.arange(rows.start, rows.stop))

    def __len__(self) -> int:
        return len(self.present)

    def in_passes(self) -> Iterator[Batch]:
        """Everyone, in order."""
        for rows in blocks(len(self), sum(values.shape[1] for values in self.views.features), PIXELS_PER_PASS):
            yield self.take(torch.arange(rows.start, rows.stop, device=self.device))

    @torch.no_grad()
    def embed_once(self, mixer: Mixer) -> None:
        """From now on, serve the patches as the mixer embeds them now."""
        embedded = [mixer.embed(batch.patches) for batch in self.in_passes() if batch.patches is not None]
        self.embedded, self.cached = torch.cat(embedded), None

    def take(self, rows: Tensor) -> Batch:
        """`rows` are in ascending order."""
        if self.embedded is not None:
            return Batch(self.points[:, rows], self.present[rows], None, self.embedded[rows])
        patches = None
        if self.cached is not None:
            patches = self.cached if len(rows) == len(self) else self.cached[rows]
        elif self.layout:
            patches = self.layout.patches(self.views, rows.cpu().numpy()).to(self.device)
        return Batch(self.points[:, rows], self.present[rows], patches)
