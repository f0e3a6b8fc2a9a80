"""Gene sets that are over-represented among a subtype's markers."""

from __future__ import annotations

import numpy as np
import pandas as pd
from scipy import stats

from omicsub.aliases import GeneSets, Kinds, Omics, PerPatient, Subtypes
from omicsub.docstrings import documented
from omicsub.errors import require_whole
from omicsub.evidence.adjustment import benjamini_hochberg, significant
from omicsub.evidence.features.gene_sets import DESCRIPTIONS, MIN_SIZE, MatchedSets, gene_sets_or_hallmark, match_sets
from omicsub.evidence.features.markers import omic_markers
from omicsub.evidence.features.measurements import measure_subtypes
from omicsub.progress import reporting

TOP = 200


@reporting()
@documented(**DESCRIPTIONS)
def pathway_enrichment(
    subtypes: Subtypes,
    omics: Omics,
    gene_sets: GeneSets | None = None,
    *,
    omic: str | None = None,
    min_size: int = MIN_SIZE,
    top: int = TOP,
    kinds: Kinds | None = None,
    batch: PerPatient | None = None,
) -> pd.DataFrame:
    """Test gene sets against each subtype's raised and lowered markers, with the measured genes as background.

    Parameters
    ----------
    {subtypes}
    {omics}
    {gene_sets}
    top : int
        The most markers (false discovery rate up to 0.05) to take in each direction.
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
    top, sets = require_whole("top", top, 1), gene_sets_or_hallmark(gene_sets)
    subjects, measured = measure_subtypes(subtypes, omics, kinds, batch)
    matched = match_sets(measured, sets, omic, min_size)
    return subjects.report(enrichment_table(matched, omic_markers(matched.omic, subjects, most=top), top))


def enrichment_table(matched: MatchedSets, markers: pd.DataFrame, top: int = TOP) -> pd.DataFrame:
    """`markers` are those of the matched omic, at least the `top` in each direction."""
    markers, features, rows = significant(markers), matched.omic.features, []
    for (subtype, raised), group in markers.groupby(["subtype", markers["auc"] > 0.5], sort=False, observed=True):
        chosen, direction = features.isin(group["feature"][:top]), "up" if raised else "down"
        for name, members in matched.sets.items():
            found = sorted(matched.names(members[chosen[members]]))
            rows.append((subtype, direction, name, len(members), min(top, len(group)), len(found), ", ".join(found)))
    table = pd.DataFrame(rows, columns=["subtype", "direction", "pathway", "size", "markers", "overlap", "genes"])
    size, drawn, overlap = (table[name].to_numpy(int) for name in ("size", "markers", "overlap"))
    distinct, back = np.unique([overlap, size, drawn], axis=1, return_inverse=True)
    p_value = stats.hypergeom.sf(distinct[0] - 1, len(matched.background), distinct[1], distinct[2])[back.ravel()]
    table.insert(0, "omic", matched.omic.name)
    table = table.assign(
        fold_enrichment=overlap * len(matched.background) / (size * drawn),
        p_value=p_value,
        p_adjusted=benjamini_hochberg(p_value),
    )
    table["genes"] = table.pop("genes")
    return table.sort_values("p_value", kind="stable", ignore_index=True)
