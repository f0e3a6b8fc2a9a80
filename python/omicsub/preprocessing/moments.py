"""Column statistics that skip missing cells."""

from __future__ import annotations

import numpy as np

from omicsub.cohort.sparse import sums_of_squares
from omicsub.parallel import blocks, in_parallel


def column_moments(values: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each column's mean, standard deviation and number of values, ignoring missing cells."""
    mean, sd, count = np.zeros((3, values.shape[1]), np.float32)

    def summarise(columns: slice) -> None:
        block = values[:, columns].astype(np.float64)
        missing = np.isnan(block)
        block[missing] = 0
        count[columns] = len(block) - missing.sum(axis=0)
        divisor = np.maximum(count[columns], 1)
        mean[columns] = centre = block.sum(axis=0) / divisor
        block -= centre
        block[missing] = 0
        sd[columns] = np.sqrt(sums_of_squares(block, 0) / divisor)

    in_parallel(summarise, blocks(values.shape[1], len(values)))
    return mean, sd, count
