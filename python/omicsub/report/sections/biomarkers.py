"""The report's sections that rest on random forests."""

from __future__ import annotations

from collections.abc import Iterator

import pandas as pd

from omicsub import figures
from omicsub.evidence.adjustment import FDR
from omicsub.evidence.features.biomarkers import biomarkers_among
from omicsub.evidence.features.importance import add_up, feature_importances, known_regions
from omicsub.evidence.survival.kaplan_meier import curves
from omicsub.figures.style import p_text
from omicsub.report.blocks import Block, Picture, Sheet
from omicsub.report.context import ReportContext
from omicsub.report.skipping import skipping

BIOMARKER_PANELS = 6


def biomarkers(context: ReportContext) -> Iterator[Block]:
    subjects, measured = context.measured_subjects()
    context.release()
    with skipping():
        survival = subjects.follow(context.clinical.survival)
    table = biomarkers_among(measured, subjects, survival, context.seed)
    yield (
        f"{table['biomarker'].sum()} of the {len(table)} features that best tell the subtypes apart also predict "
        f"{survival.name} in the patients who were held out, at a false discovery rate of {FDR:.0%}."
    )
    best, panels = table.dropna(subset="p_value").sort_values("p_value", kind="stable"), {}
    for row, found in best.head(BIOMARKER_PANELS).iterrows():
        levels = pd.Series(table.attrs["high"][row]).map({True: "High", False: "Low"})
        title = f"{found['feature']}\n{found['omic']}, adjusted p = {p_text(found['p_adjusted'])}"
        panels[title] = curves(levels, survival.rows(levels.index))
    if panels:
        caption = "The best candidates, significant or not, in the held-out patients split at the median."
        yield Picture("biomarkers", figures.plot_biomarkers(panels), caption)
    columns = ["omic", "feature", "importance", "frequency", "hazard_ratio", "p_value", "p_adjusted", "biomarker"]
    caption = "Frequency is how often a feature was among the best in ten splits."
    yield Sheet("biomarkers", table, caption if len(best) else None, columns, best.head(15))
    context.methods.append(
        "For biomarkers, a random forest (100 trees, depth 10) ranked the features in 60% of the patients, and the "
        f"top 50 were split at the median and tested for {survival.name} in the other 40%. Their frequency was "
        "counted over nine further splits, whose forests took the 5% of the features (at least 500) "
        "that differed most between the subtypes in the training patients."
    )


def importance(context: ReportContext) -> Iterator[Block]:
    subjects, measured = context.measured_subjects()
    features = feature_importances(subjects, measured, None, context.seed)
    table = subjects.report(add_up(features))
    caption = "How much a random forest leans on each omic to tell the subtypes apart. Wide omics have a head start."
    yield Picture("omic_importance", figures.plot_importance(table), caption)
    yield Sheet("omic_importance", table, None)
    with skipping(unless=context.options.regions is not None):
        table = add_up(features, known_regions(measured, context.options.regions))
    yield Picture("region_importance", figures.plot_importance(table), "The same, by genomic region.")
    yield Sheet("region_importance", table, None)
