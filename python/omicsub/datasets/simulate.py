"""Cohorts with planted subtypes."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd

from omicsub.docstrings import documented

MARKER_SHARE = 0.1


@documented()
def simulate_cohort(
    patients: int = 120,
    features: Sequence[int] = (400, 200),
    subtypes: int | Sequence[float] = 3,
    effect: float | Sequence[float] = 1.0,
    seed: int = 0,
) -> tuple[dict[str, pd.DataFrame], pd.DataFrame]:
    """Simulate unit noise in which a tenth of each omic's features shift with the subtype.

    Parameters
    ----------
    patients : int
        How many to simulate.
    features : sequence of int
        The width of each omic.
    subtypes : int or sequence of float
        The number of equal subtypes, or each one's share.
    effect : float or sequence of float
        The standard deviation of the shifts, for all omics or for each; 0 gives pure noise.
    {seed}

    Returns
    -------
    omics : dict of DataFrame
        "omic1", "omic2" and so on, patients in rows.
    clinical : DataFrame
        The planted `subtype`, and a `time` and `event` whose hazard doubles with each subtype.

    Examples
    --------
    >>> omics, clinical = simulate_cohort(60, features=(100, 50), subtypes=[0.75, 0.25])
    >>> omics["omic2"].shape, clinical["subtype"].value_counts().tolist()
    ((60, 50), [45, 15])
    """
    rng = np.random.default_rng(seed)
    shares = np.ones(subtypes) if isinstance(subtypes, int) else np.asarray(subtypes)
    truth = rng.permutation(np.searchsorted(np.cumsum(shares) / shares.sum(), (np.arange(patients) + 0.5) / patients))
    names = pd.Index([f"patient{number:0{len(str(patients))}}" for number in range(1, patients + 1)], name="sample")
    omics = {}
    for number, (width, size) in enumerate(zip(features, np.broadcast_to(effect, len(features)), strict=True), 1):
        values = rng.standard_normal((patients, width), np.float32)
        markers = rng.choice(width, max(1, round(MARKER_SHARE * width)), replace=False)
        values[:, markers] += (size * rng.standard_normal((len(shares), len(markers)), np.float32))[truth]
        columns = [f"feature{number}_{position}" for position in range(1, width + 1)]
        omics[f"omic{number}"] = pd.DataFrame(values, names, columns, copy=False)
    death, censoring = rng.exponential(2000 / 2.0**truth), rng.uniform(0, 4000, patients)
    outcome = {"time": np.ceil(np.minimum(death, censoring)), "event": (death <= censoring).astype(int)}
    return omics, pd.DataFrame({"subtype": truth + 1, **outcome}, names)
