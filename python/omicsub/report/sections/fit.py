"""The report's sections on the data and the fit."""

from __future__ import annotations

from collections.abc import Iterator

from omicsub import figures
from omicsub.integration.select_k import choose
from omicsub.record.fit import preprocessing_table
from omicsub.report.blocks import Block, Picture, Sheet
from omicsub.report.context import ReportContext
from omicsub.report.geometry import consensus_table, latent_space, project
from omicsub.report.input_check import count_dropped, overlap_table, with_sources
from omicsub.report.skipping import skipping


def data(context: ReportContext) -> Iterator[Block]:
    tables = context.fit.tables
    if "dropped" in tables:
        steps, dropped = tables["preprocessing"], tables["dropped"]
        steps = steps.merge(tables["omic_weights"], "left") if "omic_weights" in tables else steps
    else:
        with skipping():
            standardised = context.prepared.standardised()
        steps, dropped = preprocessing_table(standardised.records), standardised.cohort.dropped.table()
    if context.given_omics:
        steps = with_sources(steps, context.prepared.annotated.cohort)
    yield Sheet("preprocessing", steps, "Each omic, and what was done to it.")
    if context.given_omics:
        with skipping():
            overlap = overlap_table(context.prepared.annotated.cohort, context.options.clinical.table)
        yield Sheet("overlap", overlap, "How many patients have each combination of tables.", preview=overlap.head(12))
    caption = "What was left out, and why." if len(dropped) else None
    yield Sheet("dropped", dropped, caption, preview=count_dropped(dropped))
    if dropped.empty:
        yield "No sample or feature was left out."


def number_of_subtypes(context: ReportContext) -> Iterator[Block]:
    evidence, used = context.table("k_evidence"), context.subtypes.nunique()
    if len(evidence) == 1:
        with skipping():
            evidence = choose(context.prepared, None).evidence
        best = evidence["k"][evidence["chosen"]].item()
        yield f"The number of subtypes was given as {used}. By the omics alone, the best supported number is {best}."
    else:
        yield f"The number of subtypes, {used}, was chosen by the highest score, without any outcome."
    caption = "The evidence for each number of subtypes; higher is better, and the ring marks the number used."
    yield Picture("choice_of_k", figures.plot_k_evidence(evidence, used), caption)
    yield Sheet("choice_of_k", evidence, None)


def consensus(context: ReportContext) -> Iterator[Block]:
    with skipping():
        figure = figures.plot_consensus(consensus_table(context.fit), colours=context.colours)
    yield Picture(
        "consensus", figure, "Dark squares are groups that the fit is sure of. At most 400 patients are shown."
    )


def latent(context: ReportContext) -> Iterator[Block]:
    with skipping():
        space = latent_space(context.fit, context.given_omics)
    table = project(context.fit, space)
    if "embedding" in context.fit.tables:
        yield "This is the space that the model built to separate the subtypes, so it flatters their separation."
    else:
        yield "These labels have no latent space of their own, so this is the space of the weighted omics."
    yield Picture("embedding", figures.plot_embedding(table, colours=context.colours), "Each point is a patient.")
    caption = "A width near 1 lies well inside its subtype; one below 0 lies nearer to another."
    yield Picture("silhouette", figures.plot_silhouette(table, colours=context.colours), caption)
    figure = figures.plot_latent(space, context.subtypes[space.index], colours=context.colours)
    yield Picture("latent", figure, "The most variable dimensions, patient by patient.")
    yield Sheet("embedding", table, None)


def training(context: ReportContext) -> Iterator[Block]:
    history = context.table("history")
    yield Picture("losses", figures.plot_losses(history), "The losses, averaged over the restarts.")
    yield Sheet("losses", history, None)
