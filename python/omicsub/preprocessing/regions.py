"""The genomic region that each feature lies in."""

from __future__ import annotations

import os
import re

import numpy as np
import pandas as pd

from omicsub.aliases import Omics, Regions
from omicsub.clinical.columns import find_column
from omicsub.docstrings import documented
from omicsub.errors import InputError, listing, require_choice, warn
from omicsub.io.clinical import read_clinical
from omicsub.io.inputs import as_tables
from omicsub.spelling import plain_name

# The first field of a PCAWG element's name, such as gc19_pc.3utr::gencode::ACAP3::ENSG00000131584.14.
ELEMENT_TYPES = {
    r"gc19_pc\.(cds|ss)": "CDS",
    r".*\.prom(core)?": "core promoter",
    r".*\.5utr": "5' UTR",
    r".*\.3utr": "3' UTR",
    r"enhancers?": "enhancer",
    r"(lncrna|smallrna|mirna)(\..*)?": "ncRNA",
}
CODING = ("cds", "coding", "proteincoding", "exon", "ss", "splicesite")


def as_regions(regions: Regions | None) -> dict[str, str] | None:
    if isinstance(regions, str | os.PathLike):
        table = read_clinical(regions)
        column = find_column(table, ["region"]) or (table.columns[0] if table.shape[1] == 1 else None)
        if column is None:
            raise InputError(f"`regions` needs a column of features and one called 'region', not {listing(table)}.")
        return {str(name): region for name, region in table[column].items()}
    return None if regions is None else {str(name): region for name, region in regions.items()}


def regions_of(features: pd.Index, regions: dict[str, str] | None) -> np.ndarray:
    """From the user's annotation, or else from PCAWG's names; missing where unknown."""
    if regions is not None:
        return np.asarray(features.astype(str).map(regions), object)
    types = pd.Series([name.partition("::")[0].lower() if "::" in name else "" for name in map(str, features)])
    known = {t: next((r for p, r in ELEMENT_TYPES.items() if re.fullmatch(p, t)), None) for t in types.unique()}
    return np.asarray(types.map(known), object)


@documented()
def keep_features(omics: Omics, keep: str, regions: Regions | None = None) -> dict[str, pd.DataFrame]:
    """Limit the omics to coding or to non-coding features, for a fit on those alone.

    The regions "CDS", "coding", "protein_coding", "exon" and "splice site" are coding. Features of unknown region are
    left out.

    Parameters
    ----------
    {omics}
    keep : {"coding", "noncoding"}
        Which features to keep.
    {regions}

    Returns
    -------
    dict of DataFrame

    Examples
    --------
    >>> import omicsub
    >>> omics = {"mutation": omicsub.example_cohort()[0]["mutation"]}
    >>> list(omicsub.keep_features(omics, "coding", {"TP53": "CDS", "NF1": "intron"})["mutation"])
    ['TP53']
    """
    require_choice("keep", keep, ("coding", "noncoding"))
    tables, known_regions, kept = as_tables(omics), as_regions(regions), {}
    for name, table in tables.items():
        if table.features is not None:
            region = pd.Series(regions_of(table.features, known_regions))
            coding = region.isin([known for known in region.dropna().unique() if plain_name(known) in CODING])
            columns = np.flatnonzero(region.notna() & (coding == (keep == "coding")))
            if len(columns):
                kept[name] = table.frame(columns)
    if not kept:
        raise InputError(f"No feature is known to be {keep}: name them as PCAWG's elements are, or give `regions`.")
    if lost := [name for name in tables if name not in kept]:
        warn(f"No feature of {listing(lost)} is known to be {keep}, so it was left out.")
    return kept
