"""SMMSN's heat-kernel graphs (equation 2) and the convolution over them (the C of equations 6 to 10)."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import Tensor
from torch.nn import functional

from omicsub.integration.graph import SAME_PATIENT, nearest


@dataclass
class Anchors:
    """The training patients, among whom every patient finds its neighbours."""

    points: np.ndarray  # omics by patients by components
    present: np.ndarray
    neighbours: int
    bandwidths: list[float]  # sigma, which follows the data's scale so that the kernel can't underflow

    @classmethod
    def fit(cls, points: np.ndarray, present: np.ndarray, neighbours: int) -> Anchors:
        measured = [omic[rows] for omic, rows in zip(points, present.T, strict=True)]
        distances = [nearest(omic[:2000], omic, neighbours, skip_self=True)[1] for omic in measured]
        return cls(points, present, neighbours, [max(float(omic.mean()), 1e-6) for omic in distances])

    def subset(self, rows: np.ndarray) -> Anchors:
        return replace(self, points=self.points[:, rows], present=self.present[rows])

    def adjacency(self, points: np.ndarray, present: np.ndarray) -> list[sparse.csr_array]:
        """For each omic, the patients' rows of A + I, normalised: columns for the anchors, then for themselves."""
        return [self._rows(omic, points[omic], present[:, omic]) for omic in range(len(points))]

    def _rows(self, omic: int, points: np.ndarray, present: np.ndarray) -> sparse.csr_array:
        anchors, rows = np.flatnonzero(self.present[:, omic]), np.flatnonzero(present)
        if not len(anchors):  # a batch can lack a scarce omic
            return sparse.eye_array(len(points), len(self.present) + len(points), k=len(self.present), format="csr")
        reference = self.points[omic, anchors]
        found, distances = nearest(points[rows], reference, self.neighbours + 1)
        # A training patient finds itself first, and I already gives that edge. Others drop the spare neighbour.
        itself = distances[:, :1] <= SAME_PATIENT * (reference**2).sum(axis=1).mean()
        found = np.where(itself, found[:, 1:], found[:, :-1])
        heat = np.exp(-np.where(itself, distances[:, 1:], distances[:, :-1]) / self.bandwidths[omic])
        edges = (heat.ravel(), (np.repeat(rows, heat.shape[1]), anchors[found].ravel()))
        towards_anchors = sparse.csr_array(edges, shape=(len(points), len(self.present)))
        looped = sparse.hstack([towards_anchors, sparse.eye_array(len(points))], format="csr")
        return looped.multiply(1 / looped.sum(axis=1)[:, None]).tocsr()

    def own_adjacency(self) -> list[sparse.csr_array]:
        """The square, normalised A + I of the training patients."""
        size = len(self.present)
        return [rows[:, :size] + rows[:, size:] for rows in self.adjacency(self.points, self.present)]


def smooth(adjacency: list[sparse.csr_array], points: np.ndarray) -> np.ndarray:
    """Each omic's convolution of the points themselves."""
    return np.stack([rows @ own for rows, own in zip(adjacency, points, strict=True)]).astype(np.float32)


class _Rows:
    """A sparse matrix on a device. A weighted embedding bag is its product, and deterministic on a GPU too."""

    def __init__(self, matrix: sparse.csr_array, device: torch.device) -> None:
        self.columns = torch.tensor(matrix.indices, dtype=torch.int64, device=device)
        self.starts = torch.tensor(matrix.indptr[:-1], dtype=torch.int64, device=device)
        self.weights = torch.tensor(matrix.data, dtype=torch.float32, device=device)

    def times(self, values: Tensor) -> Tensor:
        table = values.detach().reshape(-1, values.shape[2])
        rows = functional.embedding_bag(self.columns, table, self.starts, mode="sum", per_sample_weights=self.weights)
        return rows.view(len(values), -1, values.shape[2])


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, values: Tensor, matrix: _Rows, transposed: _Rows) -> Tensor:
        context.transposed = transposed
        return matrix.times(values)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None]:  # type: ignore[override]
        return context.transposed.times(gradient.contiguous()), None, None


class Convolution:
    """Every restart's product with every omic's adjacency, as one sparse product."""

    def __init__(self, adjacency: list[sparse.csr_array], restarts: int, device: torch.device) -> None:
        matrix = sparse.block_diag(adjacency * restarts, format="csr")
        self.matrix, self.transposed = _Rows(matrix, device), _Rows(matrix.T.tocsr(), device)

    def __call__(self, values: Tensor) -> Tensor:
        product: Tensor = _Product.apply(values, self.matrix, self.transposed)
        return product
