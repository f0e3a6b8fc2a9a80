"""A sparse omic that acts as if it were centred and scaled, which would make it dense."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from omicsub.parallel import blocks


@dataclass
class CentredSparse:
    """(calls - batches @ centres - design @ slopes) * scale, with the few operations that reducing an omic needs."""

    calls: sparse.csr_array
    batches: np.ndarray  # patients by batches, 0 or 1
    centres: np.ndarray  # batches by features
    design: np.ndarray  # patients by the covariates' terms, of which there may be none
    slopes: np.ndarray  # terms by features
    scale: np.ndarray
    __array_ufunc__ = None  # so that `array @ self` comes here

    @classmethod
    def centred(
        cls,
        calls: sparse.csr_array,
        batch: np.ndarray,
        design: np.ndarray | None = None,
        slopes: np.ndarray | None = None,
    ) -> CentredSparse:
        """A batch of one patient takes the cohort's mean, as in a dense omic. An unknown covariate counts as 0."""
        if design is None or slopes is None:
            design, slopes = np.empty((len(batch), 0), np.float32), np.empty((0, calls.shape[1]), np.float32)
        batches, design = (batch[:, None] == np.unique(batch)).astype(np.float32), np.nan_to_num(design)
        members, sizes = batches.T.astype(np.float64), batches.sum(axis=0)[:, None]
        sums = members @ calls - members @ design @ slopes
        centres = np.where(sizes > 1, sums / sizes, sums.sum(axis=0) / len(batch)).astype(np.float32)
        return cls(calls, batches, centres, design, slopes, np.ones(calls.shape[1], np.float32))

    @property
    def _offsets(self) -> tuple[np.ndarray, np.ndarray]:
        """What is taken from the calls is the product of these two."""
        return np.hstack([self.batches, self.design]), np.vstack([self.centres, self.slopes])

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.batches), len(self.scale)

    def __len__(self) -> int:
        return len(self.batches)

    def __imul__(self, weights: np.ndarray) -> CentredSparse:
        self.scale = self.scale * weights
        return self

    def __matmul__(self, other: np.ndarray) -> np.ndarray:
        scaled, (terms, effects) = other * self.scale[:, None], self._offsets
        return np.asarray(self.calls @ scaled - terms @ (effects @ scaled))

    def __rmatmul__(self, other: np.ndarray) -> np.ndarray:
        terms, effects = self._offsets
        return np.asarray((other @ self.calls - (other @ terms) @ effects) * self.scale)

    def __getitem__(self, rows: np.ndarray | slice) -> np.ndarray:
        calls = self.calls[rows].tocoo()
        block: np.ndarray = (-self.centres * self.scale)[self.batches[rows].argmax(axis=1)]
        if len(self.slopes):
            block -= np.dot(self.design[rows], self.slopes * self.scale)
        block[calls.coords] += self.scale[calls.col] * calls.data
        return block

    def columns(self, keep: np.ndarray | slice) -> CentredSparse:
        by_feature = {name: getattr(self, name)[:, keep] for name in ("calls", "centres", "slopes")}
        return replace(self, scale=self.scale[keep], **by_feature)

    def sums_of_squares(self, axis: int) -> np.ndarray:
        """Sums of squares. The calls are 0 or 1, so each is its own square."""
        terms, effects, scale = (part.astype(np.float64) for part in (*self._offsets, self.scale))
        if axis == 0:
            offsets = ((terms.T @ terms @ effects - 2 * terms.T @ self.calls) * effects).sum(axis=0)
            sums = (self.calls.sum(axis=0) + offsets) * scale**2
        else:
            weighted = (effects * scale**2).T
            offsets = ((terms @ (effects @ weighted) - 2 * (self.calls @ weighted)) * terms).sum(axis=1)
            sums = self.calls @ scale**2 + offsets
        return np.maximum(sums, 0).astype(np.float32)

    def sd(self) -> np.ndarray:
        """Of each column. Its mean is not quite 0 where centres were shrunk or covariates estimated."""
        means = (np.full((1, len(self)), 1 / len(self)) @ self)[0]
        return np.sqrt(np.maximum(self.sums_of_squares(0) / len(self) - means**2, 0), dtype=np.float32)

    def mean_absolute(self) -> np.ndarray:
        """Of each row, over the features whose scale is not 0."""
        if len(self.slopes):
            sums = np.concatenate([np.abs(self[rows]).sum(axis=1) for rows in blocks(*self.shape)])
        else:
            at_0, at_1 = np.abs(self.centres), np.abs(1 - self.centres)
            sums = ((self.calls @ ((at_1 - at_0) * self.scale).T + at_0 @ self.scale) * self.batches).sum(axis=1)
        return np.asarray(sums / np.count_nonzero(self.scale))


Values = np.ndarray | CentredSparse


def sums_of_squares(values: Values, axis: int) -> np.ndarray:
    """The sum of squares of each column (axis 0) or row (axis 1)."""
    if isinstance(values, CentredSparse):
        return values.sums_of_squares(axis)
    return np.asarray(np.einsum("ij,ij->i" if axis else "ij,ij->j", values, values))
