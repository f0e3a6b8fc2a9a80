"""Laying all of a patient's features out as the patches that the mixer reads."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from omicsub.cohort.sparse import sums_of_squares
from omicsub.integration.projection import Views

SQUARE_SIDE = 16
RUN_PATCHES = 16  # about how many patches the default layout has, however many features there are


@dataclass(frozen=True)
class Layout:
    tokens: int
    patch: int
    starts: list[int]  # where each omic begins among the tokens x patch pixels
    square: bool

    @classmethod
    def plan(cls, widths: list[int], square: bool) -> Layout:
        if square:
            tokens = math.ceil(math.sqrt(sum(widths)) / SQUARE_SIDE) ** 2
            return cls(tokens, SQUARE_SIDE**2, np.cumsum([0, *widths[:-1]]).tolist(), square)
        # No patch spans two omics, so that an omic can be hidden by hiding its tokens.
        patch = math.ceil(sum(widths) / RUN_PATCHES)
        ends = np.cumsum([math.ceil(width / patch) for width in widths])
        return cls(int(ends[-1]), patch, [0, *(ends[:-1] * patch).tolist()], square)

    def owners(self) -> np.ndarray:
        """The omic in which each token begins, in the layout of runs."""
        return np.searchsorted(self.starts, np.arange(self.tokens) * self.patch, side="right") - 1

    def patches(self, views: Views, rows: np.ndarray) -> Tensor:
        """Patients by tokens by pixels. Padding and absent omics are 0."""
        pixels = np.zeros((len(rows), self.tokens * self.patch), np.float32)
        for omic, (start, values) in enumerate(zip(self.starts, views.features, strict=True)):
            present = views.present[rows, omic]
            block = values[views.feature_rows[rows[present], omic]]
            if views.directional:
                block /= np.sqrt(sums_of_squares(block, 1) / block.shape[1] + 1e-12)[:, None]
            pixels[present, start : start + values.shape[1]] = block
        image = torch.from_numpy(pixels)
        if self.square:
            side = math.isqrt(self.tokens)
            image = image.view(-1, side, SQUARE_SIDE, side, SQUARE_SIDE).transpose(2, 3)
        return image.reshape(len(rows), self.tokens, self.patch)
