"""The report's sections on the data and the fit."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from omicsub import figures
from omicsub.integration.select_k import choose
from omicsub.record.fit import preprocessing_table
from omicsub.record.methods_text import in_words
from omicsub.report.blocks import Block, Picture, Sheet
from omicsub.report.context import ReportContext
from omicsub.report.geometry import latent_space, omics_space, project
from omicsub.report.input_check import count_dropped, dropped_table, overlap_table, with_sources
from omicsub.report.skipping import SectionSkipped, skipping
from omicsub.validation.alternatives import METHOD, alternatives_of

ALTERNATIVES = 2


def data(context: ReportContext) -> Iterator[Block]:
    tables = context.fit.tables
    if "dropped" in tables:
        steps, dropped = tables["preprocessing"], tables["dropped"]
        steps = steps.merge(tables["omic_weights"], "left") if "omic_weights" in tables else steps
    else:
        with skipping():
            standardised = context.prepared.standardised()
        steps, dropped = preprocessing_table(standardised.records), dropped_table(context.prepared)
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
    if len(flagged := tables.get("flagged", [])):
        yield Sheet("flagged", flagged, "Samples that look noisy or duplicated. They are still in the results.")


def number_of_subtypes(context: ReportContext) -> Iterator[Block]:
    evidence, used = context.table("k_evidence"), context.subtypes.nunique()
    if (record := context.fit.record) and record.k != used:
        yield f"The fit had {record.k} clusters, which were merged by hand into {used} subtypes."
        used = record.k
    if len(evidence) == 1:
        with skipping():
            evidence = choose(context.clustered, None).evidence
        best = evidence["k"][evidence["chosen"]].item()
        yield f"The fit's number was given as {used}. By the omics alone, the best supported number is {best}."
    else:
        yield f"The number of subtypes, {used}, was chosen by the highest score, without any outcome."
    caption = "The evidence for each number of subtypes; higher is better, and the ring marks the number used."
    yield Picture("choice_of_k", figures.plot_k_evidence(evidence, used), caption)
    yield Sheet("choice_of_k", evidence, None)


def audit(context: ReportContext) -> Iterator[Block]:
    if context.audit.empty:
        raise SectionSkipped("The inputs tell nothing of sex, batch, site, purity, depth or missing assays.")
    caption = "Ties between the subtypes and what should not define them; an effect of 1 is the same grouping."
    yield Sheet("audit", context.audit, caption, ["check", "variable", "n", "measure", "effect", "p_value", "alarm"])
    checks = in_words(list(context.audit["check"].unique()))
    context.methods.append(f"The subtypes were tested for ties with {checks}.")


def consensus(context: ReportContext) -> Iterator[Block]:
    found = context.consensus
    yield (
        f"{found.method} {found.pac:.0%} of the pairs of patients are ambiguous (PAC): they share a subtype in 10% to "
        "90% of the refits."
    )
    caption = "The consensus matrix. Dark squares are groups that stay together when the cohort is resampled."
    yield Picture("consensus", figures.plot_consensus(found.pairs(), colours=context.colours), caption)
    yield Sheet("consensus", found.subtypes, "Each subtype's mean Jaccard index with its best match; 0.75 is stable.")
    context.methods.append(found.method)


def alternatives(context: ReportContext) -> Iterator[Block]:
    with skipping():
        found = alternatives_of(context.fit, context.clustered, ALTERNATIVES)
    caption = (
        "The next distinct ways to divide the patients, once the subtypes are projected out. There always are some: "
        "those with a high stability deserve a look."
    )
    yield Sheet(
        "alternatives_summary", found.summary, caption, ["partition", "stability", "ari_with_subtypes", "driven_by"]
    )
    yield Sheet("alternatives", found.labels, None)
    context.methods.append(METHOD)


def latent(context: ReportContext) -> Iterator[Block]:
    prepared = context.given_omics
    with suppress(SectionSkipped):  # some of the fit's omics will do
        prepared = context.clustered
    with skipping():
        space = latent_space(context.fit, prepared)
        omics = prepared and omics_space(context.fit, prepared)
    table = project(context.fit, space, omics)
    if "embedding" in context.fit.tables:
        yield "This is the space that the model built to separate the subtypes, so it flatters their separation."
    else:
        yield "These labels have no latent space of their own, so this is the space of the weighted omics."
    yield Picture("embedding", figures.plot_embedding(table, colours=context.colours), "Each point is a patient.")
    figure = figures.plot_latent(space, context.subtypes[space.index], colours=context.colours)
    yield Picture("latent", figure, "The most variable dimensions, patient by patient.")
    yield Sheet("embedding", table, None)
    if omics is not None:
        caption = "Measured on the weighted omics. A width above 0 lies nearest to its own subtype."
        yield Picture("silhouette", figures.plot_silhouette(table, colours=context.colours), caption)


def training(context: ReportContext) -> Iterator[Block]:
    history = context.table("history")
    yield Picture("losses", figures.plot_losses(history), "The losses, averaged over the restarts.")
    yield Sheet("losses", history, None)
