"""GMT files: one gene set per line, as its name, a description, and its genes."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping

from omicsub.errors import InputError
from omicsub.files import PathLike
from omicsub.io.text.layout import numbered_lines, split
from omicsub.io.text.source import existing_file, naming, open_lines


def read_gmt(path: PathLike) -> dict[str, list[str]]:
    sets: dict[str, list[str]] = {}
    with naming(file := existing_file(path)), open_lines(file, None) as text:
        lines = [line for _, line in numbered_lines(text) if not line.startswith("#")]
        separator = next((mark for mark in "\t;," if any(line.count(mark) >= 2 for line in lines)), None)
        if separator is None:
            raise InputError("a GMT file has a name, a description and genes on each line, separated by tabs.")
        for name, *rest in (split(line, separator) for line in lines):
            if genes := [gene for gene in rest[1:] if gene]:
                sets.setdefault(name, []).extend(genes)
    return sets


def as_gene_sets(gene_sets: Mapping[str, Iterable[str]] | PathLike) -> dict[str, list[str]]:
    if isinstance(gene_sets, str | os.PathLike):
        return read_gmt(gene_sets)
    if not isinstance(gene_sets, Mapping):
        raise InputError("gene_sets must be a GMT file, or lists of genes that each have a name.")
    return {name: [genes] if isinstance(genes, str) else list(genes) for name, genes in gene_sets.items()}
