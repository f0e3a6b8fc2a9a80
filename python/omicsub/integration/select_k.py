"""Choosing the number of subtypes, without outcomes."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.metrics import silhouette_score

from omicsub.aliases import Covariates, Kinds, Omics, PerPatient
from omicsub.docstrings import documented
from omicsub.integration.candidate_ks import candidate_ks, check_distinct
from omicsub.integration.graph import FUSION, joint_points
from omicsub.integration.prepare import PreparedCohort, prepare
from omicsub.integration.projection import Views, training_views
from omicsub.integration.spectral import SPECTRAL_CLUSTERING, graph_steps, spectrum_of
from omicsub.integration.stability import STABILITY, SpectralInit, resample, spectral_init
from omicsub.integration.structure_test import SIGNIFICANCE, report_structure
from omicsub.progress import reporting, track
from omicsub.record.fields import Step

SILHOUETTE_SAMPLE = 2000


@dataclass
class Selection:
    init: SpectralInit  # for the chosen k
    evidence: pd.DataFrame
    steps: list[Step]


def choose(prepared: PreparedCohort, k: Iterable[int] | int | None) -> Selection:
    """Cluster the fused graph at each k, and weigh the evidence for each."""
    ks = check_distinct(candidate_ks(k, len(prepared.annotated.cohort.names)), prepared.standardised().cohort)
    views = training_views(prepared.integrated.views)
    with graph_steps(len(views.present)):
        return _choose_among(ks, views, prepared.structure_p_value, given=k is not None)


def _choose_among(ks: list[int], views: Views, p_value: float, given: bool) -> Selection:
    whole = spectrum_of(views, max(ks))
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
    evidence = evidence.assign(
        chosen=np.equal(ks, best), structure_p_value=p_value, has_structure=p_value <= SIGNIFICANCE
    )
    steps = [FUSION, SPECTRAL_CLUSTERING, STABILITY, report_structure(p_value)]
    if not given:
        rule = "The number of subtypes, {k}, had the largest product of eigengap and stability from {least} to {most}."
        steps.append(Step.of("choice_of_k", rule, k=best, least=ks[0], most=ks[-1]))
    return Selection(inits[best], evidence, steps)


def _silhouette(points: np.ndarray, labels: np.ndarray) -> float:
    rows = np.random.default_rng(0).permutation(len(points))[:SILHOUETTE_SAMPLE]
    return float(silhouette_score(points[rows], labels[rows])) if len(set(labels[rows])) > 1 else 0.0


@documented()
def select_k(
    omics: Omics,
    k: Iterable[int] | int | None = None,
    *,
    kinds: Kinds | None = None,
    batch: PerPatient | None = None,
    adjust: Covariates | None = None,
    keep_sex: bool = False,
    verbose: bool = True,
) -> pd.DataFrame:
    """Show the evidence for each number of subtypes, from spectral clustering of the fused graph.

    Parameters
    ----------
    {omics}
    k : iterable of int, optional
        The numbers to compare; 2 to 8 by default.
    {kinds}
    {batch}
    {adjust}
    {keep_sex}
    {verbose}

    Returns
    -------
    DataFrame
        One row per k: `stability` under resampling, `silhouette`, `eigengap`, the `score` that decides, and
        `chosen`, which marks the k that `SMMSN`, `SubtypeWGME` and `FusedGraph` take when given none.
        `structure_p_value` and `has_structure` say whether there are subtypes at all.

    Examples
    --------
    >>> import omicsub
    >>> omics, _ = omicsub.simulate_cohort(subtypes=3)
    >>> omicsub.select_k(omics, range(2, 5)).query("chosen")["k"].item()
    3
    """
    with reporting(verbose):
        return choose(prepare(omics, kinds, batch, adjust, keep_sex=keep_sex), k).evidence
