"""The losses of a fit, step by step."""

from __future__ import annotations

import pandas as pd
import torch
from torch import Tensor


class History:
    """Keeps the losses on their device until the end, so that a GPU is not made to wait at each step."""

    def __init__(self, *terms: str) -> None:
        self.terms = terms
        self.stages: list[str] = []
        self.losses: list[Tensor] = []

    def record(self, stage: str, total: Tensor, **terms: Tensor) -> None:
        absent = torch.full_like(total, torch.nan)
        self.stages.append(stage)
        self.losses.append(torch.stack([total, *(terms.get(name, absent) for name in self.terms)]).detach())

    def recent_mean(self, steps: int) -> float:
        return float(torch.stack(self.losses[-steps:])[:, 0].mean())

    def table(self) -> pd.DataFrame:
        losses = pd.DataFrame(torch.stack(self.losses).cpu().double().numpy(), columns=["loss", *self.terms])
        return pd.concat([pd.DataFrame({"step": losses.index + 1, "stage": self.stages}), losses], axis=1)
