"""Column statistics that skip missing cells."""

from __future__ import annotations

import numpy as np

from omicsub.cohort.sparse import sums_of_squares
from omicsub.parallel import blocks, in_parallel

# A tile fits the cache, and has few enough rows to be summed in single precision.
TILE_ROWS, TILE_COLUMNS = 128, 2048


def _sums(tile: np.ndarray) -> np.ndarray:
    """Each column's number of values, their sum and their sum of squares. Missing cells are overwritten."""
    count, total = np.full(tile.shape[1], len(tile), tile.dtype), tile.sum(axis=0)
    if np.isnan(total).any():
        np.copyto(tile, 0, where=(missing := np.isnan(tile)))
        count, total = count - missing.sum(axis=0, dtype=tile.dtype), tile.sum(axis=0)
    return np.stack([count, total, sums_of_squares(tile, 0)], dtype=np.float64)


def column_moments(values: np.ndarray, bounds: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each column's mean, standard deviation and number of values, after clipping to plus or minus any `bounds`."""
    mean, sd, count = np.zeros((3, values.shape[1]), np.float32)

    def summarise(columns: slice) -> None:
        def tile(rows: slice) -> np.ndarray:
            part = values[rows, columns]
            return part if bounds is None else np.minimum(np.maximum(part, -bounds[columns]), bounds[columns])

        # Sums about a rough mean lose no precision to a large one.
        seen, total, _ = _sums(tile(slice(None, None, 1 + len(values) // 16)).astype(np.float64))
        rough = (total / np.maximum(seen, 1)).astype(np.float32)
        seen, total, squares = sum(_sums(tile(rows) - rough) for rows in blocks(len(values), 1, TILE_ROWS))  # type: ignore[misc]
        count[columns], offset = seen, total / np.maximum(seen, 1)
        mean[columns] = rough + offset
        sd[columns] = np.sqrt(np.maximum(squares / np.maximum(seen, 1) - offset**2, 0))

    in_parallel(summarise, blocks(values.shape[1], 1, TILE_COLUMNS) if len(values) else [])
    return mean, sd, count
