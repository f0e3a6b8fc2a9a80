"""The report's section on gene sets."""

from __future__ import annotations

from collections.abc import Iterator

from omicsub import figures
from omicsub.datasets.hallmark import pathway_label
from omicsub.evidence.features.pathways import enrichment_table
from omicsub.figures.pathways import leading_pathways
from omicsub.report.blocks import Block, Picture, Sheet
from omicsub.report.context import ReportContext

SHOWN_PER_SUBTYPE = 4


def pathways(context: ReportContext) -> Iterator[Block]:
    biology, given = context.biology, context.options.gene_sets is not None
    matched, sets = biology.matched, "Gene sets" if given else "The Hallmark gene sets of MSigDB 7.0"
    enriched = enrichment_table(matched, biology.markers[matched.omic.name])
    yield Sheet("pathways", enriched, None)
    context.methods.append(f"{sets} were tested among the markers of {matched.omic.name} by the hypergeometric test.")
    if given and len(hits := enriched[enriched["overlap"] > 0]):
        figure = figures.plot_pathways(hits, colours=context.colours)
        yield Picture("pathways", figure, "The gene sets richest in markers. In full: pathways.csv.")
    caption = (
        f"GSEA of each subtype against the rest, with {len(matched.sets):,} sets among the {len(matched.background):,} "
        f"features of {matched.omic.name}."
    )
    yield Picture("pathway_gsea", figures.plot_gsea(biology.gsea), caption)
    shown = biology.scores[leading_pathways(biology.gsea)].rename(columns=pathway_label)
    subtypes = context.subtypes[context.subtypes.index.isin(shown.index)]
    figure = figures.plot_omics({"ssGSEA": shown.loc[subtypes.index]}, subtypes, colours=context.colours)
    yield Picture("pathway_scores", figure, "Each patient's scores for the same sets. In full: pathway_scores.csv.")
    samples = context.fit.ordered()["sample"][subtypes.index]
    yield Sheet("pathway_scores", biology.scores.loc[samples.index].set_index(samples).reset_index(), None)
    preview = biology.confirmed_pathways.groupby("subtype", observed=True).head(SHOWN_PER_SUBTYPE)
    caption = "The strongest sets that are significant in GSEA and in the patients' scores alike."
    columns = ["subtype", "pathway", "size", "nes", "p_adjusted", "score_auc"]
    preview = preview.assign(pathway=preview["pathway"].map(pathway_label))
    yield Sheet("pathway_gsea", biology.gsea, caption if len(preview) else None, columns, preview)
    if preview.empty:
        yield "No set is significant in both GSEA and the patients' scores. In full: pathway_gsea.csv."
    context.methods.append(
        "They were also tested by preranked GSEA (GSEApy, with fgsea's multilevel p-values) on t statistics, and "
        "scored in each patient by ssGSEA."
    )
