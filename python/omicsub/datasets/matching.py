"""Matching features between two tables that name them differently."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterable, Mapping

import numpy as np

from omicsub.datasets.genes import OMIC_WORDS, SEPARATORS, gene_symbols

ENSEMBL_VERSION = re.compile(r"(ENS[A-Z]*\d{11})\.\d+")
NUMBERED = re.compile(rf"(?:X|(?:{'|'.join(sorted(OMIC_WORDS))})[_. ])?(\d+)")
PUNCTUATION = re.compile(r"[\W_]")
SAME_OMIC = {"CN": "CNV", "CNA": "CNV", "METHYLATION": "METH", "MUTATION": "MUT", "PROTEIN": "PROT", "RPPA": "PROT"}
SAME_OMIC |= dict.fromkeys(("EXP", "EXPR", "GEX", "MRNA", "RNASEQ"), "RNA") | {"GENE": ""}
FEWEST_ROW_NUMBERS = 10

Gene = tuple[str, tuple[str, ...]]  # the symbol, and what else the name says: a site, a probe, a kind of event


def match_features(
    names: Iterable[object], reference: Iterable[object], feature_map: Mapping[str, str] | None = None
) -> np.ndarray:
    """For each name, the position of the same feature in `reference`, or -1. Several names may get one position.

    In turn, among those still unmatched on both sides: the user's map; the exact name; the name in any case and
    punctuation, without an Ensembl version; and the human gene, however it is written. A name that says more than the
    gene (AKT1_pS473, TP53_amp) matches only one that says the same, and a name that fits several matches none.

    >>> match_features(["esr1", "7157", "HER2", "AKT1"], ["ERBB2", "ESR1|2099", "TP53_mut", "AKT1_pS473"]).tolist()
    [1, 2, 0, -1]
    """
    ours, theirs = [str(name) for name in names], [str(name) for name in reference]
    positions = np.full(len(ours), -1)
    if feature_map and (mapped := [i for i, name in enumerate(ours) if name in feature_map]):
        positions[mapped] = match_features([feature_map[ours[i]] for i in mapped], theirs)
    for rule in (_by_name, _by_spelling, _by_gene):
        free = np.ones(len(theirs), bool)
        free[positions[positions >= 0]] = False
        if not free.any() or not len(left := np.flatnonzero(positions < 0)):
            break
        # A feature that is taken still makes a name ambiguous, so the rules see the whole reference.
        found = np.array(rule(ours, theirs), np.intp)[left]
        positions[left] = np.where(free[found], found, -1)
    return positions


def _by_name(names: list[str], reference: list[str]) -> list[int]:
    position = {name: i for i, name in reversed(list(enumerate(reference)))}
    return [position.get(name, -1) for name in names]


def _sole_positions(keys: Iterable[Hashable]) -> Callable[[Hashable], int]:
    position: dict[Hashable, int] = {None: -1}
    for i, key in enumerate(keys):
        position[key] = -1 if key in position else i
    return lambda key: position.get(key, -1)


def _unversioned(name: str) -> str:
    name = name.strip().upper()
    return ENSEMBL_VERSION.sub(r"\1", name) if "ENS" in name else name


def _spelling(name: str) -> str:
    """As R's make.names() would leave it, but for the X that it puts before a digit."""
    name = _unversioned(name)
    name = name[1:] if name[:1] == "X" and name[1:2].isdigit() else name
    return name if name.isalnum() else PUNCTUATION.sub(".", name)


def _by_spelling(names: list[str], reference: list[str]) -> list[int]:
    return list(map(_sole_positions(map(_spelling, reference)), map(_spelling, names)))


def _by_gene(names: list[str], reference: list[str]) -> list[int]:
    """TP53 matches TP53_mut, unless there is a TP53_cnv or TP53_amp too; TP53_mut never matches TP53_cnv."""
    known = _genes(reference)
    exactly = _sole_positions((gene, omic) for gene, omic in known)
    loosely = _sole_positions(gene for gene, _ in known)
    alone = _sole_positions(gene and gene[0] for gene, _ in known)

    def find(gene: Gene | None, omic: str) -> int:
        if gene is None:
            return -1
        if (position := exactly((gene, omic))) >= 0:
            return position
        if omic:
            return exactly((gene, ""))
        return loosely(gene) if gene[1] or alone(gene[0]) >= 0 else -1

    return [find(gene, omic) for gene, omic in _genes(names)]


def _are_row_numbers(numbers: list[int]) -> bool:
    """Entrez ids leave gaps."""
    return len(numbers) >= FEWEST_ROW_NUMBERS and max(numbers) - min(numbers) < 1.05 * len(set(numbers))


def _genes(names: list[str]) -> list[tuple[Gene | None, str]]:
    """Each name's gene, and the omic that it mentions."""
    plain = [_unversioned(name) for name in names]
    numbers = [numbered and numbered[1] for numbered in map(NUMBERED.fullmatch, plain)]
    positions = _are_row_numbers([int(number) for number in numbers if number])
    plain = [name if not number else "" if positions else number for name, number in zip(plain, numbers, strict=True)]
    return [
        (None, "") if symbol is None else ((symbol, ()), "") if name.isalnum() else _compound(name, symbol)
        for name, symbol in zip(plain, gene_symbols(plain), strict=True)
    ]


def _compound(name: str, symbol: str) -> tuple[Gene, str]:
    words = [word for word in SEPARATORS.split(name) if word]
    omic = next((SAME_OMIC.get(word, word) for word in words if word in OMIC_WORDS), "")
    parts = [word for word in words if word not in OMIC_WORDS]
    whole, *each = gene_symbols(["-".join(parts), *parts])
    with_entrez_id = len(parts) == 2 and parts[1].isdecimal() and ("|" in name or each[1] == symbol)
    rest = () if whole == symbol or with_entrez_id else (p for p, s in zip(parts, each, strict=True) if s != symbol)
    return (symbol, tuple(rest)), omic
