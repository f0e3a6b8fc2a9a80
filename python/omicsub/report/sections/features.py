"""The report's sections on what defines the subtypes."""

from __future__ import annotations

from collections.abc import Iterator

import pandas as pd

from omicsub import figures
from omicsub.evidence.adjustment import significant
from omicsub.evidence.features.pathways import enrichment_table
from omicsub.figures.features import TRACK_COLOURS
from omicsub.preprocessing.kinds import DISCRETE
from omicsub.report.blocks import Block, Picture, Sheet
from omicsub.report.context import MARKERS_KEPT, ReportContext
from omicsub.report.skipping import SectionSkipped, skipping

HEATMAP_ROWS = 16
MOST_TRACKS = 4
MOST_VIOLINS = 9
ONCOPRINT_GENES = 20


def _in_turn(markers: pd.DataFrame, most: int) -> pd.DataFrame:
    """The subtypes take turns at naming their strongest feature."""
    turn = markers.groupby("subtype", observed=True).cumcount()
    chosen = markers.iloc[turn.to_numpy().argsort(kind="stable")].drop_duplicates(["omic", "feature"]).head(most)
    return chosen.sort_values(["subtype", "auc"], ascending=[True, False])


def _tracks(context: ReportContext) -> pd.DataFrame | None:
    try:
        tested = context.clinical.associations.dropna(subset="p_value")
    except SectionSkipped:
        return None
    columns = {name: context.clinical.variable(name).reindex(context.subtypes.index) for name in tested["variable"]}
    drawable = [n for n, v in columns.items() if v.dtype.kind in "iuf" or v.nunique() <= len(TRACK_COLOURS)]
    return pd.DataFrame({name: columns[name] for name in drawable[:MOST_TRACKS]})


def heatmaps(context: ReportContext) -> Iterator[Block]:
    graded = context.markers[context.markers["test"] != "Fisher"]  # mutations have the oncoprint
    groups = (graded if len(graded) else context.markers).groupby("omic")
    omics = {omic: context.values(omic, _in_turn(markers, HEATMAP_ROWS)["feature"]) for omic, markers in groups}
    if not omics:
        raise SectionSkipped("No feature differs between patients.")
    figure = figures.plot_omics(omics, context.subtypes, _tracks(context), colours=context.colours)
    yield Picture(
        "omics", figure, "Each omic's strongest markers, under the clinical variables most tied to the subtypes."
    )


def markers(context: ReportContext) -> Iterator[Block]:
    yield "If the subtypes were found in these same omics, the p-values here describe them and can't confirm them."
    graded = context.markers[~context.markers["omic"].map(lambda omic: context.measured[omic].kind in DISCRETE)]
    if len(best := _in_turn(graded, MOST_VIOLINS)):
        columns = {f"{f}\n{o}": context.values(o, [f])[f] for o, f in zip(best["omic"], best["feature"], strict=True)}
        figure = figures.plot_markers(pd.DataFrame(columns), context.subtypes, colours=context.colours)
        yield Picture("markers", figure, "The strongest markers. Counts are shown as log2, and the bar is the median.")
    preview = context.markers.groupby("subtype", observed=True).head(5).sort_values("subtype", kind="stable")
    caption = f"Each subtype against the rest. The file has the {MARKERS_KEPT:,} strongest of each subtype and omic."
    columns_shown = ["subtype", "omic", "feature", "effect_size", "auc", "p_adjusted"]
    yield Sheet("markers", context.markers, caption, columns_shown, preview)
    context.methods.append(
        "Markers were ranked by Wilcoxon's test, or Fisher's for mutations, one subtype against the rest."
    )


def mutations(context: ReportContext) -> Iterator[Block]:
    tested = context.markers[context.markers["test"] == "Fisher"]
    if tested.empty:
        raise SectionSkipped("None of the omics holds mutations.")
    omic = tested["omic"].iloc[0]
    own = tested[tested["omic"] == omic]
    commonest = own.sort_values("mean_rest", ascending=False, kind="stable")
    genes = pd.concat([significant(own), commonest])["feature"].unique()[:ONCOPRINT_GENES]
    values = context.values(omic, genes)
    values = values[values.mean().sort_values(ascending=False, kind="stable").index]
    caption = f"From {omic}: the genes that differ between the subtypes, and then the most often altered."
    yield Picture("oncoprint", figures.plot_oncoprint(values, context.subtypes, colours=context.colours), caption)


def pathways(context: ReportContext) -> Iterator[Block]:
    if context.options.gene_sets is None:
        raise SectionSkipped("No gene sets were given.")
    with skipping():
        table = enrichment_table(context.measured_subjects()[0], context.measured, context.options.gene_sets)
    if not len(hits := table[table["overlap"] > 0]):
        raise SectionSkipped("No gene set holds any significant marker.")
    yield Picture("pathways", figures.plot_pathways(hits, colours=context.colours), "The gene sets richest in markers.")
    columns = ["subtype", "direction", "pathway", "overlap", "size", "fold_enrichment", "p_adjusted"]
    yield Sheet(
        "pathways", table, f"Over-representation among the markers of {table['omic'][0]}.", columns, hits.head(15)
    )
    context.methods.append("Gene sets were tested by the hypergeometric test, against the measured genes.")
