"""The bundled table of human genes, and the gene that a feature's name stands for."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from pyarrow import csv

GENE_TABLE = Path(__file__).parents[1] / "data" / "genes" / "genes.tsv.gz"
SEPARATORS = re.compile(r"[|_.:;,/()\s]+")
FIRST_PARTS = re.compile(r"(?m)^[^|_.:;,/()\s]*")
# Words that tell the omic, as in TP53_mut or gex_ESR1. Some are also aliases of genes.
OMIC_WORDS = frozenset(
    {"CN", "CNA", "CNV", "EXP", "EXPR", "GENE", "GEX", "METH", "METHYLATION", "MRNA", "MUT", "MUTATION"}
    | {"PROT", "PROTEIN", "RNA", "RNASEQ", "RPPA"}
)


@cache
def gene_table() -> pd.DataFrame:
    """One row per symbol: aliases, entrez, ensembl, chromosome and cytoband, as text with "|" between several.

    The table is shared between callers, so copy it before changing it.
    """
    as_text = csv.ConvertOptions(column_types={"entrez": "string"})
    table = csv.read_csv(GENE_TABLE, csv.ReadOptions(use_threads=False), csv.ParseOptions(delimiter="\t"), as_text)
    return table.to_pandas(use_threads=False, deduplicate_objects=False).set_index("symbol")


@cache
def _symbol_by_id() -> dict[str, str]:
    """Ids are in capitals. An id that several genes share is left out, unless it is one's symbol."""
    genes = gene_table()
    symbols = genes.index.tolist()
    by_id: dict[str, str] = {}
    for column in ("aliases", "ensembl"):
        for symbol, ids in zip(symbols, genes[column].tolist(), strict=True):
            for name in ids.upper().split("|") if ids else ():
                # Ensembl merges a gene with its read-through neighbours; the table lists the long-known one first.
                if by_id.setdefault(name, symbol) != symbol and column == "aliases":
                    by_id[name] = ""
    by_id.update(zip(genes["entrez"].tolist(), symbols, strict=True))
    by_id.update(zip(map(str.upper, symbols), symbols, strict=True))
    return by_id


@cache
def _openings() -> frozenset[str]:
    """What the name of a gene may begin with, other than an id."""
    return OMIC_WORDS | {"", *(name.partition("-")[0] for name in _symbol_by_id() if "-" in name)}


def gene_symbols(names: Iterable[object]) -> np.ndarray:
    """The current symbol of the human gene that each name stands for, or None.

    A name may be a symbol, an alias of one gene only, an Entrez or Ensembl id, or a compound of these, in any case.
    Bare whole numbers are read as Entrez ids, so don't pass column numbers.

    >>> gene_symbols(["ESR1|2099", "esr1_2099", "ENSG00000091831.24", 2099, "HER2", "TP53_mut", "cg0001"]).tolist()
    ['ESR1', 'ESR1', 'ESR1', 'ESR1', 'ERBB2', 'TP53', None]
    """
    by_id, openings = _symbol_by_id(), _openings()
    capitals = [str(name).upper().replace("\n", " ") for name in names]
    symbols = np.full(len(capitals), None, object)
    # One search of all the names passes quickly over probes and regions, of which there may be 400,000.
    for position, (name, first) in enumerate(zip(capitals, FIRST_PARTS.findall("\n".join(capitals)), strict=False)):
        if first in by_id or name in by_id or first in openings or "ENSG" in name or "|" in name:
            symbols[position] = by_id.get(name) or _in_compound(name, by_id)
    return symbols


def _in_compound(name: str, by_id: dict[str, str]) -> str | None:
    parts = [part for part in SEPARATORS.split(name) if part and part not in OMIC_WORDS]
    if not parts:
        return None
    first, rest = parts[0], parts[1:]
    if first.isdigit() and rest:
        return by_id.get(rest[0]) if by_id.get(rest[0]) == by_id.get(first) else None
    # R writes HLA-A as HLA.A.
    if symbol := next(
        filter(None, (by_id.get(p) for p in ["-".join(parts), *(p for p in parts if "ENSG" in p)])), None
    ):
        return symbol
    named = by_id.get(first) or None
    if named and named.upper() == first:
        return named
    # An alias, or TCGA's "?", counts only with an Entrez id after it: RP11.34P13.7 is a clone, and not the alias RP11.
    if len(rest) == 1 and rest[0].isdigit():
        return by_id.get(rest[0]) if "|" in name or by_id.get(first) == "" else named
    return None
