"""The report's sections on the data and the fit."""

from __future__ import annotations

from collections.abc import Iterator

import pandas as pd

from omicsub import figures
from omicsub.cohort.alignment import align
from omicsub.errors import InputError
from omicsub.integration.select_k import select_k
from omicsub.preprocessing.recipes import had_batches
from omicsub.report.blocks import Block, Picture, Sheet
from omicsub.report.context import ReportContext
from omicsub.report.geometry import consensus_table, project


def data(context: ReportContext) -> Iterator[Block]:
    if "dropped" in context.record.tables:
        steps, dropped = (
            context.table("preprocessing").merge(context.table("omic_weights"), "left"),
            context.table("dropped"),
        )
    else:
        dropped = align(context.omics, linked=False).dropped.table()
        rows = [(o.name, o.kind, len(o.patients), len(o.features)) for o in context.measured.values()]
        steps = pd.DataFrame(rows, columns=["omic", "kind", "patients", "features"])
    yield Sheet("preprocessing", steps, "Each omic, and what was done to it.")
    counts = dropped.groupby(["omic", "axis", "reason"]).size().reset_index(name="count")
    yield Sheet("dropped", dropped, "What was left out, and why." if len(dropped) else None, preview=counts)
    if dropped.empty:
        yield "No sample or feature was left out."


def number_of_subtypes(context: ReportContext) -> Iterator[Block]:
    evidence, used = context.table("k_evidence"), context.subtypes.nunique()
    if len(evidence) == 1:
        if had_batches(context.table("preprocessing")):
            raise InputError("The number was given by the user; select_k(), with the same batches, compares others.")
        evidence = select_k(context.omics, kinds=context.kinds, verbose=False)
        best = evidence["k"][evidence["chosen"]].item()
        yield f"The number of subtypes was given as {used}. By the omics alone, the best supported number is {best}."
    else:
        yield f"The number of subtypes, {used}, was chosen by the highest score, without any outcome."
    caption = "The evidence for each number of subtypes; higher is better, and the ring marks the number used."
    yield Picture("choice_of_k", figures.plot_k_evidence(evidence, used), caption)
    yield Sheet("choice_of_k", evidence, None)


def consensus(context: ReportContext) -> Iterator[Block]:
    figure = figures.plot_consensus(consensus_table(context.record), colours=context.colours)
    yield Picture(
        "consensus", figure, "Dark squares are groups that the fit is sure of. At most 400 patients are shown."
    )


def latent(context: ReportContext) -> Iterator[Block]:
    table = project(context.record, context.space)
    if "embedding" in context.record.tables:
        yield "This is the space that the model built to separate the subtypes, so it flatters their separation."
    else:
        yield "These labels have no latent space of their own, so this is the space of the weighted omics."
    yield Picture("embedding", figures.plot_embedding(table, colours=context.colours), "Each point is a patient.")
    caption = "A width near 1 lies well inside its subtype; one below 0 lies nearer to another."
    yield Picture("silhouette", figures.plot_silhouette(table, colours=context.colours), caption)
    figure = figures.plot_latent(context.space, context.subtypes[context.space.index], colours=context.colours)
    yield Picture("latent", figure, "The most variable dimensions, patient by patient.")
    yield Sheet("embedding", table, None)


def training(context: ReportContext) -> Iterator[Block]:
    history = context.table("history")
    yield Picture("losses", figures.plot_losses(history), "The losses, averaged over the restarts.")
    yield Sheet("losses", history, None)
