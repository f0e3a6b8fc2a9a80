"""Bringing several partitions of the same patients to one."""

from __future__ import annotations

import numpy as np
from scipy.optimize import linear_sum_assignment


def one_hot(labels: np.ndarray, k: int) -> np.ndarray:
    return np.eye(k, dtype=np.float32)[labels]


def match(reference: np.ndarray, memberships: np.ndarray) -> np.ndarray:
    """The order of the columns of `memberships` that agrees best with `reference`."""
    return np.asarray(linear_sum_assignment(reference.T @ memberships, maximize=True)[1])


def align_restarts(memberships: np.ndarray) -> np.ndarray:
    """For each restart, the order of its subtypes that fits the restart which the others agree with most."""
    options = [np.stack([match(reference, other) for other in memberships]) for reference in memberships]
    return max(options, key=lambda orders: float((average(memberships, orders) ** 2).sum()))


def average(memberships: np.ndarray, orders: np.ndarray) -> np.ndarray:
    """The consensus of restarts by patients by subtypes."""
    return np.asarray(np.take_along_axis(memberships, orders[:, None], axis=2).mean(axis=0))


def by_size(labels: np.ndarray, k: int) -> np.ndarray:
    """The subtypes from largest to smallest, ties going to the earliest patient: equal partitions get equal labels."""
    members = one_hot(labels, k)
    return np.lexsort((members.argmax(axis=0), -members.sum(axis=0)))
