"""Choosing and ordering a matrix's rows and columns, into a row-major float32 matrix."""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy import sparse

from omicsub.cohort.containers import dense
from omicsub.parallel import blocks, in_parallel


def rearranged_copy(source: Any, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    values = np.empty((len(rows), len(columns)), np.float32)

    def copy_columns(block: slice) -> None:
        values[:, block] = source.T[columns[block]].T[rows]

    def copy_rows(block: slice) -> None:
        values[block] = dense(source[rows[block]]).take(columns, axis=1)

    # Walk along the source's own layout: R's matrices and most data frames are stored by feature.
    if not sparse.issparse(source) and source.flags.f_contiguous:
        in_parallel(copy_columns, blocks(len(columns), source.shape[0]))
    else:
        in_parallel(copy_rows, blocks(len(rows), source.shape[1]))
    return values


def can_hold_result(source: Any) -> bool:
    return (
        isinstance(source, np.ndarray) and source.dtype == np.float32 and source.flags.forc and source.flags.writeable
    )


def rearranged_in_place(source: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """The same in the memory of `source`, which is overwritten. No row or column may be chosen twice."""
    if source.flags.c_contiguous:
        for block in blocks(source.shape[1], len(rows)):
            source[: len(rows), block] = source[rows, block]
        head, tail = source, source[:, :0]
    else:
        head, tail = _transposed_in_place(source.T, rows)
    values = source.ravel("K")[: len(rows) * len(columns)].reshape(len(rows), len(columns))
    parts = blocks(len(rows), source.shape[1])
    # Rows that grow are written from the last one back, so that none is overwritten before it is read.
    for block in reversed(parts) if len(columns) > head.shape[1] else parts:
        values[block] = np.hstack([head[block], tail[block]]).take(columns, axis=1)
    return values


def _transposed_in_place(matrix: np.ndarray, columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """`matrix[:, columns].T` in two parts, side by side: the first in the matrix's memory, and a narrow one outside it.

    NumPy has no such function. The matrix is cut into a square of strips, and a square is transposed by swapping.
    """
    side, length = len(columns), len(matrix) // len(columns)
    tail = matrix[side * length :, columns].T
    strips = matrix.ravel()[: side * side * length].reshape(side, side, length)
    for at in range(side):
        strips[at] = matrix[at * length : (at + 1) * length, columns].T
    for at in range(side):
        strips[at, at:], strips[at:, at] = strips[at:, at].copy(), strips[at, at:].copy()
    return strips.reshape(side, side * length), tail
