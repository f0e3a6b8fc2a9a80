"""Gene set enrichment analysis of each subtype's ranked genes."""

from __future__ import annotations

import numpy as np
import pandas as pd

from omicsub.aliases import GeneSets, Kinds, Omics, PerPatient, Subtypes
from omicsub.docstrings import documented
from omicsub.errors import InputError, require_seed
from omicsub.evidence.adjustment import benjamini_hochberg
from omicsub.evidence.features.gene_sets import DESCRIPTIONS, MIN_SIZE, MatchedSets, gene_sets_or_hallmark, match_sets
from omicsub.evidence.features.markers import membership
from omicsub.evidence.features.measurements import measure_subtypes
from omicsub.evidence.features.regression import linear, regress
from omicsub.evidence.subjects import Subjects
from omicsub.parallel import blocks
from omicsub.progress import reporting, track

PERMUTATIONS = 1000
SMALLEST_P = 1e-10  # each further order of magnitude takes more sampling
SETS_PER_LEVEL = 31  # fgsea's 101 take three times as long, to halve the error of the logarithm of a small p-value
CELLS_PER_CALL = 2**25  # gseapy keeps every set's running sum over all genes


@reporting()
@documented(**DESCRIPTIONS)
def pathway_gsea(
    subtypes: Subtypes,
    omics: Omics,
    gene_sets: GeneSets | None = None,
    *,
    omic: str | None = None,
    min_size: int = MIN_SIZE,
    kinds: Kinds | None = None,
    batch: PerPatient | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """Preranked GSEA for each subtype, on the genes' t statistics against the other patients.

    The p-values come from drawing random sets of genes, as in fgsea. Genes of one pathway are correlated, so that a
    set can be significant between arbitrary groups too: confirm it on the patients' `pathway_scores`.

    Parameters
    ----------
    {subtypes}
    {omics}
    {gene_sets}
    {kinds_and_batch_of_fit}
    {seed}

    Returns
    -------
    DataFrame
        `omic`, `subtype`, `pathway`, its measured `size`, the enrichment score `es`, the normalised `nes` (positive
        where the subtype has more), `p_value` (at least 1e-10), `p_adjusted`, the false discovery rate within the
        subtype, and the genes of the `leading_edge`. Each subtype's strongest pathways come first. Where
        hardly a random set has an `es` of the same sign, `nes` and the p-values are missing.

    Examples
    --------
    >>> import omicsub
    >>> omics, clinical = omicsub.example_cohort()
    >>> omicsub.pathway_gsea(clinical["sex"][omics["mrna"].index], omics["mrna"]).columns[1:6].tolist()
    ['subtype', 'pathway', 'size', 'es', 'nes']
    """
    sets, seed = gene_sets_or_hallmark(gene_sets), require_seed(seed)
    subjects, measured = measure_subtypes(subtypes, omics, kinds, batch)
    matched = match_sets(measured, sets, omic, min_size)
    subjects.keep(matched.omic.patients, f"no row in {matched.omic.name!r}")
    return subjects.report(gsea_table(matched, subjects, seed))


def gsea_table(matched: MatchedSets, subjects: Subjects, seed: int) -> pd.DataFrame:
    statistics, tables = regress(linear, matched.omic, membership(matched.omic, subjects))[1], []
    for subtype, t in zip(track(subjects.subtypes, "Running GSEA"), statistics.T, strict=True):
        if len(table := _ranked_gsea(matched, t, seed)):
            table = table.assign(subtype=subtype, p_adjusted=benjamini_hochberg(table["p_value"]))
            tables.append(table.iloc[np.lexsort((-table["nes"].abs(), table["p_value"]))])
    if not tables:
        raise InputError(f"The genes of {matched.omic.name!r} can't be ranked: too few differ between the patients.")
    columns = ["omic", "subtype", "pathway", "size", "es", "nes", "p_value", "p_adjusted", "leading_edge"]
    return subjects.in_named_order(pd.concat(tables, ignore_index=True).assign(omic=matched.omic.name))[columns]


def _ranked_gsea(matched: MatchedSets, t: np.ndarray, seed: int) -> pd.DataFrame:
    # Its engine takes lists and dicts only, and so never reads a file or looks a library up online.
    from gseapy.gse import fgsea_rs

    order = np.argsort(-t, kind="stable")[: np.count_nonzero(~np.isnan(t))]
    genes, metric, sets, rows = list(map(str, order)), t[order].tolist(), list(matched.proper().items()), []
    settings = {"min_size": matched.min_size, "max_size": len(order) - 1, "nperm": PERMUTATIONS, "eps": SMALLEST_P}
    settings |= {"sample_size": SETS_PER_LEVEL, "weight": 1.0, "threads": 1, "seed": seed}
    parts = blocks(len(sets), len(order), CELLS_PER_CALL) if len(order) > matched.min_size else []
    for part in track(parts, "Batches of gene sets"):
        numbered = {str(number): list(map(str, own)) for number, (_, own) in enumerate(sets[part], part.start)}
        results = fgsea_rs(genes, metric, numbered, **settings).summaries
        for found in sorted(results, key=lambda found: int(found.term)):
            edge = matched.names(order[_leading_edge(np.array(found.hits), t[order], found.es)])
            row = {"pathway": sets[int(found.term)][0], "size": len(found.hits)}
            p_value = max(found.pval, SMALLEST_P)
            rows.append(row | {"es": found.es, "nes": found.nes, "p_value": p_value, "leading_edge": ", ".join(edge)})
    return pd.DataFrame(rows)


def _leading_edge(hits: np.ndarray, metric: np.ndarray, es: float) -> np.ndarray:
    """The members up to the running sum's peak, from the end of the ranking at which the set gathers."""
    hits = np.sort(hits) if es >= 0 else np.sort(hits)[::-1]
    misses = (hits if es >= 0 else len(metric) - 1 - hits) - np.arange(len(hits))
    weights = np.abs(metric[hits]) + 1e-300
    return hits[: np.argmax(weights.cumsum() / weights.sum() - misses / (len(metric) - len(hits))) + 1]
