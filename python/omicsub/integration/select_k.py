"""Choosing the number of subtypes, without outcomes."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import silhouette_score

from omicsub.cohort.alignment import align
from omicsub.errors import NoStructureWarning, warn
from omicsub.integration.candidate_ks import candidate_ks, check_distinct
from omicsub.integration.graph import fuse, joint_points
from omicsub.integration.projection import Views, training_views
from omicsub.integration.projection_fitting import weighted_projection
from omicsub.integration.spectral import spectrum
from omicsub.integration.stability import SpectralInit, resample, spectral_init
from omicsub.integration.structure_test import SIGNIFICANCE, structure_p_value
from omicsub.io.inputs import as_tables
from omicsub.preprocessing.pipeline import preprocess
from omicsub.preprocessing.recipes import DEFAULT
from omicsub.progress import reporting, track

LARGEST_TESTED_K = 8
SILHOUETTE_SAMPLE = 2000


@dataclass
class Selection:
    init: SpectralInit
    evidence: pd.DataFrame


def choose(views: Views, ks: list[int]) -> Selection:
    """Weigh the evidence for each k, and warn if there is none for subtypes of any number."""
    whole = spectrum(fuse(views.scores, views.present, views.weights), max(ks))
    resamples = resample(views, max(ks))
    inits = {k: spectral_init(whole, resamples, k) for k in track(ks, "Comparing numbers of subtypes")}
    joint = joint_points(views.scores, views.weights)
    evidence = pd.DataFrame(
        {
            "k": ks,
            "stability": [init.stability for init in inits.values()],
            "silhouette": [_silhouette(joint, init.labels) for init in inits.values()],
            "eigengap": [whole.values[k - 2] - whole.values[k - 1] for k in ks],
        }
    )
    evidence["score"] = evidence["eigengap"] * evidence["stability"].clip(lower=0)
    best = ks[int(evidence["score"].to_numpy().argmax())]
    p_value = structure_p_value(views, LARGEST_TESTED_K)
    evidence = evidence.assign(chosen=evidence["k"] == best, structure_p_value=p_value)
    if p_value > SIGNIFICANCE:
        warn(
            f"No structure was found: the patients look like one population (p = {p_value:.2g}), so any subtypes "
            "are arbitrary cuts through it.",
            NoStructureWarning,
        )
    return Selection(inits[best], evidence.assign(has_structure=p_value <= SIGNIFICANCE))


def _silhouette(points: np.ndarray, labels: np.ndarray) -> float:
    rows = np.random.default_rng(0).permutation(len(points))[:SILHOUETTE_SAMPLE]
    return float(silhouette_score(points[rows], labels[rows])) if len(set(labels[rows])) > 1 else 0.0


def select_k(
    omics: Any,
    k: Iterable[int] | None = None,
    *,
    kinds: Mapping[str, str] | str | None = None,
    batch: Any = None,
    verbose: bool = True,
) -> pd.DataFrame:
    """Show the evidence for each number of subtypes.

    Parameters
    ----------
    omics : dict of DataFrame, or MuData
        Patients in rows.
    k : iterable of int, optional
        The numbers to compare; 2 to 8 by default.
    kinds, batch, verbose
        As for `SMMSN` and its `fit`.

    Returns
    -------
    DataFrame
        One row per k: `stability` under resampling, `silhouette`, `eigengap`, the `score` that decides, and
        `chosen`, which marks the k that either model takes when given none. `structure_p_value` and
        `has_structure` say whether there are subtypes at all.
    """
    with reporting(verbose):
        cohort = align(as_tables(omics))
        ks = candidate_ks(k, len(cohort.names))
        preprocess(cohort, DEFAULT, kinds, batch)
        ks = check_distinct(ks, cohort)
        _, views = weighted_projection([omic.values for omic in cohort.omics], cohort.present())
        return choose(training_views(views), ks).evidence
