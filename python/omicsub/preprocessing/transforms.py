"""Putting an omic's values on the scale on which they are averaged, and averaging them."""

from __future__ import annotations

import numpy as np

from omicsub.cohort.sparse import sums_of_squares
from omicsub.parallel import blocks, in_parallel


def depth_reference(counts: np.ndarray) -> np.ndarray:
    """Depth is gauged by the more abundant half of the features, as the rest are often 0."""
    parts = blocks(*counts.shape[::-1])
    typical = np.concatenate(in_parallel(lambda part: column_moments(np.log1p(counts[:, part]))[0], parts))
    return np.where((typical > 0) & (typical >= np.median(typical)), typical, np.float32("nan"))


def transform(values: np.ndarray, name: str, reference: np.ndarray, zero_fill: bool) -> None:
    """In place; by the samples' depths too, if there is a `reference`."""
    gauges = np.flatnonzero(~np.isnan(reference))

    def transform_rows(rows: slice) -> None:
        block = values[rows]
        if zero_fill:
            block[np.isnan(block)] = 0
        if len(gauges):
            excess = np.log1p(block[:, gauges]) - reference[gauges]
            excess[np.isnan(excess).all(axis=1)] = 0
            block /= np.exp(np.nanmedian(excess, axis=1, keepdims=True))
        if name == "log":
            np.log1p(block, out=block)
            block /= np.float32(np.log(2))
        elif name == "any":
            np.minimum(block, 1, out=block)

    in_parallel(transform_rows, blocks(*values.shape))


def column_moments(values: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each column's mean, standard deviation and number of values, ignoring missing cells."""
    mean, spread, count = np.zeros((3, values.shape[1]), np.float32)

    def summarise(columns: slice) -> None:
        block = values[:, columns].astype(np.float64)
        missing = np.isnan(block)
        block[missing] = 0
        count[columns] = len(block) - missing.sum(axis=0)
        divisor = np.maximum(count[columns], 1)
        mean[columns] = centre = block.sum(axis=0) / divisor
        block -= centre
        block[missing] = 0
        spread[columns] = np.sqrt(sums_of_squares(block, 0) / divisor)

    in_parallel(summarise, blocks(values.shape[1], len(values)))
    return mean, spread, count
