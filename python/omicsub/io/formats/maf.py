"""Mutation Annotation Format: one row per variant."""

from __future__ import annotations

import numpy as np
import pandas as pd

from omicsub.errors import InputError, listing
from omicsub.io.text.layout import Layout
from omicsub.limits import check_memory
from omicsub.spelling import plain_name

FIELDS = ("tumorsamplebarcode", "hugosymbol", "variantclassification")
NON_SILENT = (
    "Frame_Shift_Del",
    "Frame_Shift_Ins",
    "In_Frame_Del",
    "In_Frame_Ins",
    "Missense_Mutation",
    "Nonsense_Mutation",
    "Nonstop_Mutation",
    "Splice_Site",
    "Translation_Start_Site",
)


def is_maf(header: list[str]) -> bool:
    return len(set(FIELDS) & {plain_name(name) for name in header[:500]}) >= 2


def read_maf(layout: Layout) -> pd.DataFrame:
    """1 where a sample has a non-silent variant in a gene. A sample with only silent ones keeps its row of zeros."""
    names = [plain_name(name) for name in layout.header]
    if not set(FIELDS) <= set(names):
        raise InputError("a MAF needs the columns Tumor_Sample_Barcode, Hugo_Symbol and Variant_Classification.")
    positions = [names.index(field) for field in FIELDS]
    variants = pd.DataFrame(
        [[row[p] for p in positions] for row in layout.rows()], columns=["sample", "gene", "effect"]
    )
    changes_protein = variants["effect"].map(plain_name).isin([plain_name(effect) for effect in NON_SILENT])
    hits = variants[changes_protein & ~variants["gene"].isin(["", "Unknown"])]
    if hits.empty:
        raise InputError(f"it has no non-silent variant: its classes are {listing(variants['effect'].unique())}.")
    samples, genes = pd.Index(sorted(set(variants["sample"]))), pd.Index(sorted(set(hits["gene"])))
    check_memory("The table of mutations", 4 * len(samples) * len(genes))
    mutated = np.zeros((len(samples), len(genes)), np.float32)
    mutated[samples.get_indexer(hits["sample"]), genes.get_indexer(hits["gene"])] = 1
    return pd.DataFrame(mutated, samples, genes, copy=False)
