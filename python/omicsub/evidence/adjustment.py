"""Adjusting p-values for multiple tests. A missing p-value stays missing and is not counted."""

from __future__ import annotations

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.stats import false_discovery_control

FDR = 0.05  # at which a finding counts


def benjamini_hochberg(p_values: ArrayLike) -> np.ndarray:
    adjusted = np.array(p_values, np.float64)
    tested = ~np.isnan(adjusted)
    adjusted[tested] = false_discovery_control(adjusted[tested].clip(0, 1))
    return adjusted


def holm(p_values: ArrayLike) -> np.ndarray:
    adjusted = np.array(p_values, np.float64)
    order = np.argsort(adjusted)[: np.count_nonzero(~np.isnan(adjusted))]
    adjusted[order] = np.minimum(np.maximum.accumulate(adjusted[order] * np.arange(len(order), 0, -1)), 1)
    return adjusted


def significant(tests: pd.DataFrame) -> pd.DataFrame:
    return tests[tests["p_adjusted"] <= FDR]
