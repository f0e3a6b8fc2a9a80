"""Gene sets that are over-represented among a subtype's markers."""

from __future__ import annotations

import numpy as np
import pandas as pd
from scipy import sparse, stats

from omicsub.aliases import GeneSets, Kinds, Omics, PerPatient, Subtypes
from omicsub.docstrings import documented
from omicsub.errors import InputError, listing, require_choice, require_whole
from omicsub.evidence.adjustment import benjamini_hochberg, significant
from omicsub.evidence.features.markers import omic_markers
from omicsub.evidence.features.measurements import Measured, measure_subtypes
from omicsub.evidence.subjects import Subjects
from omicsub.io.formats.gmt import as_gene_sets
from omicsub.preprocessing.kinds import DISCRETE

TOP = 200
MIN_SIZE = 5


def _gene(name: object) -> str:
    """TCGA writes TP53|7157, and Ensembl adds a version."""
    symbol = str(name).partition("|")[0].strip().upper()
    return symbol.partition(".")[0] if symbol.startswith("ENS") else symbol


def _genes(omic: Measured) -> set[str]:
    complete = sparse.issparse(omic.values)
    return set(map(_gene, omic.features if complete else omic.features[~np.isnan(omic.values).all(axis=0)]))


@documented()
def pathway_enrichment(
    subtypes: Subtypes,
    omics: Omics,
    gene_sets: GeneSets,
    *,
    omic: str | None = None,
    top: int = TOP,
    min_size: int = MIN_SIZE,
    kinds: Kinds | None = None,
    batch: PerPatient | None = None,
) -> pd.DataFrame:
    """Test gene sets against each subtype's raised and lowered markers, with the measured genes as background.

    Parameters
    ----------
    {subtypes}
    {omics}
    gene_sets : dict or path
        Named lists of genes, or a GMT file.
    omic : str, optional
        By default the omic that has the most of the sets' genes, expression before mutations and copy number.
    top : int
        The most markers (false discovery rate up to 0.05) to take in each direction.
    min_size : int
        The fewest measured genes that a set needs.
    {kinds_and_batch_of_fit}

    Returns
    -------
    DataFrame
        `omic`, `subtype`, `direction`, `pathway`, its measured `size`, the number of `markers`, their `overlap`,
        `fold_enrichment`, the hypergeometric `p_value`, `p_adjusted`, and the overlapping `genes`.

    Examples
    --------
    >>> import omicsub
    >>> omics, clinical = omicsub.simulate_cohort(60, (50, 20), effect=(3, 0))
    >>> sets = {"first": omics["omic1"].columns[:25]}
    >>> set(omicsub.pathway_enrichment(clinical["subtype"], omics, sets)["pathway"])
    {'first'}
    """
    top, min_size = require_whole("top", top, 1), require_whole("min_size", min_size, 1)
    sets, (subjects, measured) = as_gene_sets(gene_sets), measure_subtypes(subtypes, omics, kinds, batch)
    return enrichment_table(subjects, {own.name: own for own in measured}, sets, omic, top, min_size)


def enrichment_table(
    subjects: Subjects,
    measured: dict[str, Measured],
    gene_sets: dict[str, list[str]],
    omic: str | None = None,
    top: int = TOP,
    min_size: int = MIN_SIZE,
) -> pd.DataFrame:
    sets = {name: set(map(_gene, genes)) for name, genes in gene_sets.items()}
    annotated = set().union(*sets.values())
    if omic is None:
        overlaps = {name: len(_genes(candidate) & annotated) for name, candidate in measured.items()}
        ample = [name for name in measured if 2 * overlaps[name] >= max(overlaps.values())]
        omic = max(ample, key=lambda name: (measured[name].kind not in DISCRETE, "rna" in name.lower(), overlaps[name]))
    require_choice("omic", omic, measured)
    background = _genes(measured[omic])
    sets = {name: genes & background for name, genes in sets.items() if len(genes & background) >= min_size}
    if not sets:
        raise InputError(
            f"No gene set has {min_size} of the genes in {omic!r}: it has {listing(sorted(background), 3)}, and the "
            f"sets have {listing(sorted(annotated), 3)}."
        )
    markers = significant(omic_markers(measured[omic], subjects))
    rows = []
    for (subtype, raised), group in markers.groupby(["subtype", markers["auc"] > 0.5], sort=False, observed=True):
        chosen = set(map(_gene, group["feature"][:top]))
        for name, genes in sets.items():
            found = sorted(genes & chosen)
            rows.append(
                (subtype, "up" if raised else "down", name, len(genes), len(chosen), len(found), ", ".join(found))
            )
    table = pd.DataFrame(rows, columns=["subtype", "direction", "pathway", "size", "markers", "overlap", "genes"])
    size, drawn, overlap = (table[name].to_numpy(int) for name in ("size", "markers", "overlap"))
    distinct, back = np.unique([overlap, size, drawn], axis=1, return_inverse=True)
    p_value = stats.hypergeom.sf(distinct[0] - 1, len(background), distinct[1], distinct[2])[back.ravel()]
    table.insert(0, "omic", omic)
    table = table.assign(
        fold_enrichment=overlap * len(background) / (size * drawn),
        p_value=p_value,
        p_adjusted=benjamini_hochberg(p_value),
    )
    table["genes"] = table.pop("genes")
    return subjects.report(table.sort_values("p_value", kind="stable", ignore_index=True))
