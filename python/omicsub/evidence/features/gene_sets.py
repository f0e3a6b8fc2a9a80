"""Choosing the omic that gene sets are tested in, and finding their genes among its features."""

from __future__ import annotations

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from omicsub.aliases import GeneSets
from omicsub.datasets.hallmark import HALLMARK
from omicsub.datasets.matching import match_features
from omicsub.errors import InputError, listing, require_choice, require_whole
from omicsub.evidence.features.copy_number import COPY_NUMBER
from omicsub.evidence.features.measurements import Measured
from omicsub.io.formats.gmt import as_gene_sets
from omicsub.preprocessing.kinds import DISCRETE

MIN_SIZE = 5
EXPRESSION = re.compile(r"rna|expr|transcript|(?<![a-z])(gex|exp|tpm|fpkm|rsem)(?![a-z])", re.IGNORECASE)
PROTEIN = re.compile(r"prot|rppa", re.IGNORECASE)
OTHER_OMIC = re.compile(
    rf"meth|dnam|hm(27|450)|atac|mut|(?<![a-z])mir|micro.?rna|phospho|{COPY_NUMBER.pattern}", re.IGNORECASE
)
# For `documented`.
DESCRIPTIONS = {
    "gene_sets": """
        gene_sets : dict or path, optional
            Named lists of genes, or a GMT file; by default MSigDB's 50 Hallmark sets. Symbols, aliases, Entrez and
            Ensembl ids match each other.
        omic : str, optional
            By default the gene expression, or the protein if there is none, going by the omics' names and kinds.
        min_size : int
            The fewest measured genes that a set needs."""
}


@dataclass(frozen=True)
class MatchedSets:
    """Gene sets, as positions among an omic's features."""

    omic: Measured
    background: np.ndarray  # the features that have any value
    sets: dict[str, np.ndarray]
    genes: dict[int, str]  # each member's name, as the sets spell it
    min_size: int

    def names(self, positions: np.ndarray) -> list[str]:
        return [self.genes[position] for position in positions]

    def proper(self) -> dict[str, np.ndarray]:
        """A running sum compares a set with the other genes, so there must be some."""
        if not (sets := {name: own for name, own in self.sets.items() if len(own) < len(self.background)}):
            raise InputError(f"Each gene set has all the genes of {self.omic.name!r}, and none to be compared with.")
        return sets


def gene_sets_or_hallmark(gene_sets: GeneSets | None) -> dict[str, list[str]]:
    if not any((sets := as_gene_sets(HALLMARK if gene_sets is None else gene_sets)).values()):
        raise InputError("`gene_sets` holds no genes. Leave it out for the Hallmark sets.")
    return sets


def _candidates(measured: list[Measured]) -> tuple[list[Measured], bool]:
    """The omics that may hold expression, and whether their names say so. No other omic is a fallback for them."""
    graded = [omic for omic in measured if omic.kind not in DISCRETE and not OTHER_OMIC.search(omic.name)]
    for pattern in (EXPRESSION, PROTEIN):
        if named := [omic for omic in graded if pattern.search(omic.name)]:
            return named, True
    counts = [omic for omic in graded if omic.kind == "counts"]
    return counts or [omic for omic in graded if omic.kind != "beta"], False


def _match(omic: Measured, gene_sets: dict[str, list[str]], min_size: int) -> MatchedSets:
    if omic.features.isin(pd.RangeIndex(len(omic.features)).astype(str)).all():
        raise InputError(f"The features of {omic.name!r} have no names, so they can't be matched to gene sets.")
    empty = np.zeros(len(omic.features), bool) if sparse.issparse(omic.values) else np.isnan(omic.values).all(axis=0)
    genes = sorted({str(gene) for members in gene_sets.values() for gene in members})
    found = zip(genes, match_features(genes, omic.features).tolist(), strict=True)
    position = {gene: at for gene, at in found if at >= 0 and not empty[at]}
    members = {name: {position.get(str(gene), -1) for gene in own} - {-1} for name, own in gene_sets.items()}
    sets = {name: np.array(sorted(own)) for name, own in members.items() if len(own) >= min_size}
    return MatchedSets(omic, np.flatnonzero(~empty), sets, {at: gene for gene, at in position.items()}, min_size)


def match_sets(
    measured: list[Measured], gene_sets: dict[str, list[str]], omic: str | None = None, min_size: int = MIN_SIZE
) -> MatchedSets:
    min_size, names = require_whole("min_size", min_size, 1), [own.name for own in measured]
    if omic is not None:
        require_choice("omic", omic, names)
    candidates, certain = _candidates(measured) if omic is None else ([measured[names.index(omic)]], True)
    if not candidates:
        raise InputError(f"Pathways need gene expression or protein. To use one of {listing(names)}, set `omic`.")
    matches = [match for own in candidates if (match := _match(own, gene_sets, min_size)).sets]
    if not matches:
        first, genes = candidates[0], next(filter(None, gene_sets.values()))
        raise InputError(
            f"No gene set has {min_size} of the genes in {first.name!r}: it has {listing(first.features, 3)}, and the "
            f"sets have {listing(genes, 3)}. Name its features by gene, or set `omic`."
        )
    if len(matches) > 1 and not certain:
        raise InputError(f"Can't tell which of {listing(m.omic.name for m in matches)} is expression: set `omic`.")
    return max(matches, key=lambda match: len(match.genes))
