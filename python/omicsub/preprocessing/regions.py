"""The genomic region that each feature lies in."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from omicsub.errors import InputError, listing, require_choice, warn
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


def regions_of(features: pd.Index, regions: Mapping[str, str] | pd.Series | None) -> np.ndarray:
    """From the user's annotation, or else from PCAWG's names; missing where unknown."""
    if regions is not None:
        return np.asarray(features.astype(str).map({str(name): region for name, region in regions.items()}), object)
    types = pd.Series([name.partition("::")[0].lower() if "::" in name else "" for name in map(str, features)])
    known = {t: next((r for p, r in ELEMENT_TYPES.items() if re.fullmatch(p, t)), None) for t in types.unique()}
    return np.asarray(types.map(known), object)


def keep_features(
    omics: Any, keep: str, regions: Mapping[str, str] | pd.Series | None = None
) -> dict[str, pd.DataFrame]:
    """Limit the omics to coding or to non-coding features, for a fit on those alone.

    Parameters
    ----------
    omics : dict of DataFrame, or MuData
    keep : {"coding", "noncoding"}
    regions : dict or Series, optional
        Each feature's region, of which "CDS", "coding", "protein_coding", "exon" and "splice site" are coding.
        By default it is read from PCAWG's element names. Features of unknown region are left out.

    Returns
    -------
    dict of DataFrame
    """
    require_choice("keep", keep, ("coding", "noncoding"))
    tables, kept = as_tables(omics), {}
    for name, table in tables.items():
        if table.features is not None:
            region = pd.Series(regions_of(table.features, regions))
            coding = region.isin([known for known in region.dropna().unique() if plain_name(known) in CODING])
            columns = np.flatnonzero(region.notna() & (coding == (keep == "coding")))
            if len(columns):
                kept[name] = table.frame(columns)
    if not kept:
        raise InputError(f"No feature is known to be {keep}: name them as PCAWG's elements are, or give `regions`.")
    if lost := [name for name in tables if name not in kept]:
        warn(f"No feature of {listing(lost)} is known to be {keep}, so it was left out.")
    return kept
