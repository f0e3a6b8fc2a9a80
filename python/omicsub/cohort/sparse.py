"""A sparse omic that acts as if it were centred and scaled, which would make it dense."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import sparse


@dataclass
class CentredSparse:
    """(calls - batches @ centres) * scale, with the few operations that reducing an omic needs."""

    calls: sparse.csr_array
    batches: np.ndarray  # patients by batches, 0 or 1
    centres: np.ndarray  # batches by features
    scale: np.ndarray
    __array_ufunc__ = None  # so that `array @ self` comes here

    @classmethod
    def centred(cls, calls: sparse.csr_array, batch: np.ndarray) -> CentredSparse:
        """A batch of one patient takes the cohort's mean, as in a dense omic."""
        batches = (batch[:, None] == np.unique(batch)).astype(np.float32)
        sums, sizes = batches.T.astype(np.float64) @ calls, batches.sum(axis=0)[:, None]
        centres = np.where(sizes > 1, sums / sizes, sums.sum(axis=0) / len(batch)).astype(np.float32)
        return cls(calls, batches, centres, np.ones(calls.shape[1], np.float32))

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.batches), len(self.scale)

    def __len__(self) -> int:
        return len(self.batches)

    def __imul__(self, weights: np.ndarray) -> CentredSparse:
        self.scale = self.scale * weights
        return self

    def __matmul__(self, other: np.ndarray) -> np.ndarray:
        scaled = other * self.scale[:, None]
        return np.asarray(self.calls @ scaled - self.batches @ (self.centres @ scaled))

    def __rmatmul__(self, other: np.ndarray) -> np.ndarray:
        return np.asarray((other @ self.calls - (other @ self.batches) @ self.centres) * self.scale)

    def __getitem__(self, rows: np.ndarray | slice) -> np.ndarray:
        calls = self.calls[rows].tocoo()
        block: np.ndarray = (-self.centres * self.scale)[self.batches[rows].argmax(axis=1)]
        block[calls.coords] += self.scale[calls.col] * calls.data
        return block

    def columns(self, keep: np.ndarray | slice) -> CentredSparse:
        return CentredSparse(self.calls[:, keep], self.batches, self.centres[:, keep], self.scale[keep])

    def sums_of_squares(self, axis: int) -> np.ndarray:
        """Sums of squares. The calls are 0 or 1, so each is its own square."""
        centres, squares = self.centres.astype(np.float64), self.scale.astype(np.float64) ** 2
        if axis == 0:
            hits = self.batches.T @ self.calls
            sums = (hits * (1 - 2 * centres) + self.batches.sum(axis=0)[:, None] * centres**2).sum(axis=0) * squares
        else:
            sums = ((self.calls @ ((1 - 2 * centres) * squares).T + centres**2 @ squares) * self.batches).sum(axis=1)
        return np.maximum(sums, 0).astype(np.float32)

    def mean_absolute(self) -> np.ndarray:
        """Of each row, over the features whose scale is not 0."""
        sums = self.calls @ ((1 - 2 * self.centres) * self.scale).T + self.centres @ self.scale
        return np.asarray((sums * self.batches).sum(axis=1) / np.count_nonzero(self.scale))


Values = np.ndarray | CentredSparse


def sums_of_squares(values: Values, axis: int) -> np.ndarray:
    """The sum of squares of each column (axis 0) or row (axis 1)."""
    if isinstance(values, CentredSparse):
        return values.sums_of_squares(axis)
    return np.asarray(np.einsum("ij,ij->i" if axis else "ij,ij->j", values, values))
