"""The report's sections on mutations and copy number."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

import pandas as pd

from omicsub import figures
from omicsub.errors import InputError
from omicsub.evidence.features.burden import burden_tests, fractions_altered, mutation_burden
from omicsub.evidence.features.copy_number import THRESHOLD, commoner_events
from omicsub.evidence.features.oncoprint import alteration_table
from omicsub.report.blocks import Block, Picture, Sheet
from omicsub.report.context import ReportContext
from omicsub.report.skipping import SectionSkipped, skipping

EVENTS_PER_SUBTYPE = 3


def mutations(context: ReportContext) -> Iterator[Block]:
    omic = context.biology.mutations
    with skipping():
        table = alteration_table(omic, context.biology.subjects)
    caption = (
        f"From {omic.name}: the genes that differ between the subtypes, and then the most often altered. The p-value "
        "is Fisher's, for the subtype that differs most from the rest."
    )
    yield Picture("oncoprint", figures.plot_oncoprint(table, colours=context.colours), caption)
    yield Sheet("oncoprint", table, None)


def copy_number(context: ReportContext) -> Iterator[Block]:
    table, omic = context.biology.copy_number, context.biology.segments
    caption = (
        f"From {omic.name}: the share of patients with a gain or loss in each of {table['position'].max():,} regions."
    )
    yield Picture("copy_number", figures.plot_copy_number(table), caption)
    events = commoner_events(table).groupby("subtype", observed=True).head(EVENTS_PER_SUBTYPE)
    caption = "The gains and losses that most set each subtype apart, one for each chromosome."
    columns = ["subtype", "direction", "region", "frequency", "frequency_rest", "p_adjusted"]
    yield Sheet(
        "copy_number", table, caption if len(events) else None, columns, events.sort_values("subtype", kind="stable")
    )
    context.methods.append(
        f"Copy-number gains and losses (calls, or log2 ratios beyond \u00b1{THRESHOLD}) on the autosomes were compared "
        "by Fisher's test."
    )


def burden(context: ReportContext) -> Iterator[Block]:
    biology, tables = context.biology, []
    with suppress(SectionSkipped, InputError):
        tables.append(mutation_burden(biology.mutations, biology.subjects))
    with suppress(SectionSkipped, InputError):
        tables.append(fractions_altered(biology.segments, biology.subjects))
    if not tables:
        raise SectionSkipped("None of the omics holds mutations, or copy number along the genome.")
    table = pd.concat(tables, ignore_index=True)
    caption = "Burden within what was measured, with medians and the Kruskal-Wallis test. In full: subtype_burden.csv."
    yield Picture("burden", figures.plot_burden(table, colours=context.colours), caption)
    yield Sheet("burden", table, None)
    yield Sheet("subtype_burden", burden_tests(table), None)
    context.methods.append("Burdens of alterations were compared by the Kruskal-Wallis test.")
