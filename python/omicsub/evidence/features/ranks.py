"""Ranks within each row of a matrix, several times faster than SciPy's `rankdata`."""

from __future__ import annotations

import numpy as np

_MAGNITUDE = 2**31 - 1  # the bits of a float32 but its sign; the largest of them are NaN's


def sorted_ranks(rows: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each row's columns from the lowest value up, as their whole-number `labels`; their ranks; and the row's tie term.

    Tied values share their average rank. Missing values come last, with rank 0.

    >>> sorted_ranks(np.array([[0.5, np.nan, -2, 0.5]]), np.arange(4))
    (array([[2, 0, 3, 1]]), array([[1. , 2.5, 2.5, 0. ]]), array([6.]))
    """
    # Sorting one integer made of the value and the label takes half the time of argsort.
    bits = np.add(rows, 0, dtype=np.float32, order="C").view(np.int32)  # adding 0 turns -0 into 0
    missing = np.isnan(bits.view(np.float32))
    bits ^= (bits >> 31) & _MAGNITUDE  # now the integers sort as the values do
    bits[missing] = _MAGNITUDE
    keys = np.left_shift(bits, 32, dtype=np.int64)
    keys |= labels
    keys.sort(axis=1)
    np.right_shift(keys, 32, out=bits, casting="unsafe")
    keys &= _MAGNITUDE

    width, measured = rows.shape[1], bits != _MAGNITUDE
    ranks = measured * np.arange(1.0, width + 1)
    repeats = np.zeros(rows.size + 1, bool)  # whether a value equals the one before it
    repeats[:-1].reshape(rows.shape)[:, 1:] = (bits[:, 1:] == bits[:, :-1]) & measured[:, 1:]
    first, last = np.flatnonzero(repeats[1:] != repeats[:-1]).reshape(-1, 2).T
    lengths, flat = last - first + 1, ranks.reshape(-1)
    flat[np.flatnonzero(repeats[1:] | repeats[:-1])] = np.repeat((flat[first] + flat[last]) / 2, lengths)
    return keys, ranks, np.bincount(first // width, (lengths**2 - 1.0) * lengths, len(rows))
