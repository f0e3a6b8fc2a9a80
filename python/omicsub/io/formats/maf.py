"""Mutation Annotation Format, and other tables with one row per variant."""

from __future__ import annotations

import re
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from omicsub.cohort.containers import Table
from omicsub.errors import InputError, listing
from omicsub.io.text.records import GENE_COLUMNS, SAMPLE_COLUMNS, Fields, Records, find_fields

# As plain names: the MAF's classes, then the Sequence Ontology's terms, then ANNOVAR's and common short forms.
NON_SILENT = re.compile(
    r"(?!denovo|ncrna).*(frameshift|inframe|missense|nonsense|nonstop|splicesite|translationstartsite|startcodon(snp|ins|del)"
    r"|stopgain|stoplos|startlos|splice(acceptor|donor)|proteinaltering"
    r"|nonsynonymous|splicing|truncating|^splice$)"
)
# A variant with several consequences takes the first.
CLASSES = {
    "Nonsense": "nonsense|stopgain",
    "Frameshift": "(?<!non)frameshift",
    "Splice site": "splice(site|acceptor|donor|$)|splicing",
    "In-frame": "inframe|nonframeshift",
    "Missense": "missense|nonsynonymous",
}
NOT_MUTATED = {"status": ("wildtype", "loh", "none", "uncalled"), "validation": ("wildtype", "redacted", "invalid")}
EFFECT_COLUMNS = ("variantclassification", "effect", "consequence", "mutationtype", "consequencetype", "exonicfunc")
VARIANT_COLUMNS = (
    "hgvspshort",
    "proteinchange",
    "aminoacidchange",
    "aachange",
    "referenceallele",
    "reference",
    "ref",
    "vaf",
    "dnavaf",
)


def fields(header: list[str]) -> Fields | None:
    found = find_fields(
        header,
        sample=SAMPLE_COLUMNS,
        gene=GENE_COLUMNS,
        effect=EFFECT_COLUMNS,
        variant=VARIANT_COLUMNS,
        status=["mutationstatus"],
        validation=["validationstatus"],
        position=["startposition", "start", "position", "pos"],
    )
    only_lists_genes = len(header) == 2 and found.get("sample") == 0
    if {"sample", "gene"} <= set(found) and ({"effect", "variant"} & set(found) or only_lists_genes):
        return {role: position for role, position in found.items() if role != "variant"}  # it only tells the format
    if len(find_fields(header, a=["tumorsamplebarcode"], b=["hugosymbol"], c=["variantclassification"])) >= 2:
        raise InputError("a MAF needs the columns Tumor_Sample_Barcode, Hugo_Symbol and Variant_Classification.")
    return None


def to_table(records: Records) -> Table:
    """1 where a sample has a non-silent variant in a gene. A sample with only silent ones keeps its row of zeros."""
    hits = non_silent(records)
    if hits.empty:
        raise InputError(f"it has no non-silent variant: its classes are {listing(records.text('effect').unique())}.")
    listed = re.findall(r"^#\s*sequenced_samples:(.*)", records.comments, re.IGNORECASE | re.MULTILINE)
    table = mutation_table(hits, [*records.filled("sample").unique(), *" ".join(listed).split()])
    return table.noting("a table of variants, " + ("non-silent ones" if "effect" in records.cells else "all counted"))


def non_silent(records: Records) -> pd.DataFrame:
    """The sample, gene and class of each variant that counts."""
    variants = pd.DataFrame({"sample": records.filled("sample"), "gene": records.text("gene"), "class": "Mutated"})
    counts = ~variants["gene"].isin(["", "Unknown", "NA", "."])
    if "effect" in records.cells:
        effects = records.plain("effect")
        variants["class"] = effects.map({effect: _variant_class(effect) for effect in effects.unique()})
        counts &= variants["class"].notna()
    for role, values in NOT_MUTATED.items():
        counts &= ~records.plain(role).isin(values)
    if "position" in records.cells:  # a variant may be listed once for each caller or transcript
        placed = variants[counts & variants.duplicated(["sample", "gene"], keep=False)]
        placed = placed.assign(position=replace(records, cells=records.cells.loc[placed.index]).text("position"))
        repeated = placed.duplicated(["sample", "gene", "position"]) & placed["position"].str.isdecimal()
        counts &= ~repeated.reindex(variants.index, fill_value=False)
    return variants[counts]


def _variant_class(effect: str) -> str | None:
    if not NON_SILENT.match(effect):
        return None
    return next((name for name, words in CLASSES.items() if re.search(words, effect)), "Other")


def mutation_table(hits: pd.DataFrame, sequenced: list[str]) -> Table:
    samples, genes = pd.Index(sorted(set(sequenced))), pd.Index(sorted(hits["gene"].unique()))
    cells = samples.get_indexer(hits["sample"]), genes.get_indexer(hits["gene"])
    counts = sparse.csr_array((np.ones(len(hits), np.float32), cells), (len(samples), len(genes)))
    return Table(counts.sign(), samples, genes, kind="mutation", records=hits)
