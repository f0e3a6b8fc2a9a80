"""Single-sample GSEA: each patient's score for each gene set."""

from __future__ import annotations

import numpy as np
import pandas as pd
from scipy import sparse

from omicsub.aliases import GeneSets, Kinds, Omics, PerPatient
from omicsub.cohort.alignment import align
from omicsub.cohort.containers import dense
from omicsub.docstrings import documented
from omicsub.evidence.features.gene_sets import DESCRIPTIONS, MIN_SIZE, MatchedSets, gene_sets_or_hallmark, match_sets
from omicsub.evidence.features.measurements import measure_patients
from omicsub.evidence.features.ranks import sorted_ranks
from omicsub.evidence.features.regression import CELLS_PER_BLOCK
from omicsub.integration.prepare import prepare
from omicsub.io.inputs import as_tables
from omicsub.parallel import blocks, in_parallel
from omicsub.progress import reporting


@reporting()
@documented(**DESCRIPTIONS)
def pathway_scores(
    omics: Omics,
    gene_sets: GeneSets | None = None,
    *,
    omic: str | None = None,
    min_size: int = MIN_SIZE,
    kinds: Kinds | None = None,
    batch: PerPatient | None = None,
) -> pd.DataFrame:
    """Each patient's ssGSEA score for each gene set, divided by the range of all scores, as in GSVA's ssgsea.

    Parameters
    ----------
    {omics}
    {gene_sets}
    {kinds}
    {batch}

    Returns
    -------
    DataFrame
        One row per patient who has the omic, indexed by `sample`, and one column per gene set. Compare patients within
        a column, not one column with another. It can be given as an omic, to `subtype_markers` for instance.

    Examples
    --------
    >>> import omicsub
    >>> omics, _ = omicsub.example_cohort()
    >>> omicsub.pathway_scores(omics)["HALLMARK_APOPTOSIS"].shape
    (79,)
    """
    sets = gene_sets_or_hallmark(gene_sets)
    prepared = prepare(align(as_tables(omics, single_use=True), linked=False), kinds, batch)
    names = prepared.annotated.cohort.names
    scores = score_table(match_sets(measure_patients(prepared, names.index), sets, omic, min_size))
    names = names[names.index.isin(scores.index)]
    return scores.loc[names.index].set_axis(pd.Index(names, name="sample"))


def score_table(matched: MatchedSets) -> pd.DataFrame:
    """By patient key. Each patient's missing genes are left out of their ranking.

    A gene of rank r, counted from the lowest, is in r steps of the running sum, so the sum has a closed form.
    """
    omic, sets = matched.omic, matched.proper()
    sizes = list(map(len, sets.values()))
    genes, places = np.unique(np.concatenate(list(sets.values())), return_inverse=True)
    members = sparse.csr_array((np.ones(len(places)), (np.arange(len(sets)).repeat(sizes), places)))

    def score(rows: slice) -> np.ndarray:
        order, ascending, _ = sorted_ranks(dense(omic.values[rows]), np.arange(len(omic.features)))
        for own, columns, values in zip(ranks := np.empty(order.shape), order, ascending, strict=True):
            own[columns] = values  # faster than put_along_axis
        ranks, measured = np.ascontiguousarray(ranks.T[genes]), np.count_nonzero(ascending, axis=1)
        weights = np.sqrt(np.sqrt(ranks))  # Barbie et al.'s exponent of 1/4
        inside = (members @ (weights * ranks)) / (members @ weights)
        outside = (measured * (measured + 1) / 2 - members @ ranks) / (measured - members @ np.sign(ranks))
        return np.asarray(inside - outside).T

    with np.errstate(divide="ignore", invalid="ignore"):
        scores = np.vstack(in_parallel(score, blocks(len(omic.patients), len(omic.features), CELLS_PER_BLOCK)))
    spread = np.nanmax(scores) - np.nanmin(scores)
    return pd.DataFrame(scores / (spread or 1), omic.patients, list(sets))
