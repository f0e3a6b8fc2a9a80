"""The report's sections on the subtypes' markers."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

import pandas as pd

from omicsub import figures
from omicsub.errors import InputError
from omicsub.evidence.features import marker_values
from omicsub.evidence.features.signatures import choose_signatures
from omicsub.report.biology_results import MARKERS_KEPT
from omicsub.report.blocks import Block, Picture, Sheet
from omicsub.report.context import ReportContext
from omicsub.report.skipping import SectionSkipped, skipping


def _tracks(context: ReportContext) -> dict[str, pd.Series]:
    try:
        tested = context.clinical.associations.dropna(subset="p_value")
    except SectionSkipped:
        return {}
    tracks: dict[str, pd.Series] = {}
    for name in tested["variable"]:
        tracks |= marker_values.drawable({name: context.clinical.variable(name)})
        if len(tracks) == marker_values.MOST_TRACKS:
            break
    return tracks


def heatmaps(context: ReportContext) -> Iterator[Block]:
    subjects, measured = context.measured_subjects()
    patients = marker_values.shown_patients(context.fit, subjects)
    with skipping():
        cells = marker_values.feature_cells(measured, marker_values.heatmap_features(context.markers), patients)
    table = marker_values.heatmap_cells(cells, _tracks(context), patients)
    caption = "Each omic's strongest markers, under the clinical variables most tied to the subtypes."
    yield Picture("omics", figures.plot_omics(table, colours=context.colours), caption)


def markers(context: ReportContext) -> Iterator[Block]:
    subjects, measured = context.measured_subjects()
    yield "If the subtypes were found in these same omics, the p-values here describe them and can't confirm them."
    with suppress(InputError):  # calls have no violins
        best = marker_values.violin_features(context.markers, measured)
        table = marker_values.feature_cells(measured, best, marker_values.shown_patients(context.fit, subjects))
        figure = figures.plot_markers(marker_values.violin_cells(table), colours=context.colours)
        yield Picture("markers", figure, "The strongest markers. Counts are shown as log2, and the bar is the median.")
    preview = context.markers.groupby("subtype", observed=True).head(5).sort_values("subtype", kind="stable")
    caption = f"Each subtype against the rest. The file has the {MARKERS_KEPT:,} strongest of each subtype and omic."
    columns_shown = ["subtype", "omic", "feature", "effect_size", "auc", "p_adjusted"]
    yield Sheet("markers", context.markers, caption, columns_shown, preview)
    yield Sheet("signatures", choose_signatures(context.markers), None)
    context.methods.append(
        "Markers were ranked by Wilcoxon's test, or Fisher's for mutations, one subtype against the rest."
    )
