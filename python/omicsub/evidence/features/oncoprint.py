"""Who has which mutation, for the genes that recur."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd

from omicsub.aliases import OmicLike, Subtypes
from omicsub.clinical.columns import column_names
from omicsub.cohort.omic import Omic
from omicsub.docstrings import documented
from omicsub.errors import InputError, listing, require_whole
from omicsub.evidence.adjustment import FDR
from omicsub.evidence.features.alterations import DESCRIPTIONS, labelled_omic, mutation_calls
from omicsub.evidence.features.markers import omic_markers
from omicsub.evidence.subjects import Subjects
from omicsub.io.formats.maf import CLASSES

TOP = 20
RECURRENT = 2  # patients
WILD_TYPE, MUTATED, MULTI_HIT = "Wild type", "Mutated", "Multi-hit"
ALTERATIONS = [*reversed(CLASSES), "Other", MULTI_HIT, MUTATED, WILD_TYPE]


def gene_tests(markers: pd.DataFrame) -> pd.DataFrame:
    """For each gene, its most significant subtype. Those that differ come first, and then the most often mutated."""
    markers = markers.assign(mutated=(markers["mean"] * markers["n"]).round())
    totals = markers.groupby("feature")[["mutated", "n"]].sum()
    # With two subtypes both have the same p-value: the one with more mutations is named.
    ranked = markers.assign(tie=np.log(markers["p_value"].clip(lower=1e-300)).round(6))
    best = ranked.sort_values(["tie", "effect_size"], ascending=[True, False]).drop_duplicates("feature")
    genes = best.set_index("feature")[["subtype", "effect_size", "p_value", "p_adjusted"]].sort_index()
    genes = genes.assign(mutated=totals["mutated"], frequency=totals["mutated"] / totals["n"])
    return genes.iloc[np.lexsort((-genes["frequency"], genes["p_value"].where(genes["p_adjusted"] <= FDR, 2)))]


def alteration_table(
    omic: Omic, subjects: Subjects, genes: Sequence[str] | str | None = None, top: int = TOP
) -> pd.DataFrame:
    calls = mutation_calls(omic)
    tests = gene_tests(omic_markers(calls, subjects))
    if genes is None:
        if (tests := tests[tests["mutated"] >= RECURRENT].head(top)).empty:
            raise InputError(f"No gene of {omic.name!r} is mutated in more than one patient.")
    else:
        wanted = pd.Index(column_names(genes))
        if wanted.empty or not wanted.isin(tests.index).all():
            absent = listing(wanted.difference(tests.index))
            raise InputError(f"`genes` must be among those of {omic.name!r} ({listing(tests.index, 3)}), not {absent}.")
        tests = tests.loc[wanted]
    values = calls.frame(tests.index)
    codes = subjects.codes[subjects.labels.index.get_indexer(values.index)]
    values = values.iloc[np.lexsort((*-values.fillna(0).to_numpy().T[::-1], codes))]
    cells = values.rename_axis(index="key").melt(var_name="gene", ignore_index=False).reset_index()
    alteration = cells["value"].map({0: WILD_TYPE, 1: MUTATED})
    if omic.records is not None:
        hits = omic.records[omic.records["gene"].isin(tests.index)].groupby(["sample", "gene"])["class"]
        classes = hits.first().where((hits.size() == 1) | (hits.first() == MUTATED), MULTI_HIT)
        classes = classes.reindex(pd.MultiIndex.from_frame(cells[["key", "gene"]])).set_axis(cells.index)
        alteration = alteration.mask((alteration == MUTATED) & classes.notna(), classes)
    table = pd.DataFrame(
        {
            "gene": pd.Categorical(cells["gene"], tests.index),
            "sample": omic.typed[omic.patients.get_indexer(cells["key"])],
            "position": np.tile(np.arange(len(values)) + 1, len(tests)),
            "subtype": subjects.labels[cells["key"]].to_numpy(),
            "alteration": pd.Categorical(alteration, ALTERATIONS),
        }
    )
    per_gene = tests.loc[cells["gene"], ["frequency", "subtype", "p_value", "p_adjusted"]].reset_index(drop=True)
    return table.join(per_gene.rename(columns={"subtype": "tested_subtype"}))


@documented(**DESCRIPTIONS)
def oncoprint_table(
    subtypes: Subtypes, mutations: OmicLike, genes: Sequence[str] | str | None = None, *, top: int = TOP
) -> pd.DataFrame:
    """The cells of an oncoprint: first the genes that differ by subtype, and then the most often mutated.

    Parameters
    ----------
    {subtypes}
    {mutations}
    genes : sequence of str, optional
        The genes to show, in this order. By default they are chosen among those mutated in two or more patients.
    top : int
        The most genes to choose.

    Returns
    -------
    DataFrame
        One row per `gene` (categorical, in order) and `sample`, with the patient's `position` from the left, `subtype`
        and `alteration`: a MAF's class or "Multi-hit", else "Mutated"; "Wild type"; or missing where the gene was not
        sequenced. Each gene's rows repeat its `frequency`, and the `p_value` and `p_adjusted` of `subtype_markers`
        for `tested_subtype`, the subtype that differs most from the rest.

    Examples
    --------
    >>> import omicsub, pandas as pd
    >>> mutations = pd.DataFrame({"TP53": [1, 1, 0], "KRAS": [1, 0, 0]}, ["p1", "p2", "p3"])
    >>> omicsub.oncoprint_table(pd.Series([1, 1, 2], mutations.index), mutations)["alteration"].tolist()
    ['Mutated', 'Mutated', 'Wild type']
    """
    subjects, top = Subjects.of(subtypes), require_whole("top", top, 1)
    return subjects.report(alteration_table(labelled_omic("mutations", mutations, subjects), subjects, genes, top))
