"""The report's section on a second cohort."""

from __future__ import annotations

from collections.abc import Iterator

from omicsub import figures
from omicsub.evidence.adjustment import FDR
from omicsub.record.methods_text import in_words
from omicsub.report.blocks import Block, Picture, Sheet
from omicsub.report.context import ReportContext
from omicsub.report.skipping import SectionSkipped
from omicsub.validation.second_cohort import FEWEST_PATIENTS, LEAST_CORRELATION

TESTS = ["n", "n_new", "in_group_proportion", "p_in_group", "centroid_correlation", "p_adjusted", "reproduced"]
SURVIVAL = ("events", "median", "hazard_ratio", "p_log_rank")


def second_cohort(context: ReportContext) -> Iterator[Block]:
    if (table := context.validation) is None:
        raise SectionSkipped("No second cohort was given as `validation`.")
    first, failed = table.iloc[0], [str(name) for name in table["subtype"][~table["reproduced"]]]
    rest = f"; not reproduced: {in_words(failed)}" if 0 < len(failed) < len(table) else ""
    yield (
        f"In a second cohort of {table['n_new'].sum():,} patients, {len(table) - len(failed)} of the {len(table)} "
        f"subtypes were reproduced{rest}."
    )
    caption = "The subtypes in both cohorts. A point beyond its grey bar is more than arbitrary centroids would give."
    yield Picture("validation", figures.plot_validation(table, colours=context.colours), caption)
    caption = "The in-group proportion is the share of a group whose nearest neighbour is in it too."
    yield Sheet("validation", table, caption, ["subtype", *TESTS])
    if "endpoint" in table:
        units = sorted(set(table.filter(like="time_unit").stack().dropna()))
        shown = ["subtype", *(name + suffix for name in SURVIVAL for suffix in ("", "_new"))]
        caption = (
            f"Survival in both cohorts (unit of the medians: {in_words(units)}). Hazard ratios are against all other "
            "patients; the log-rank test is of all subtypes."
        )
        yield Sheet(
            "validation_survival", table.filter([*shown, "time_unit", "time_unit_new", "endpoint"]), caption, shown
        )
    rescaled = ", after each feature was standardised within that cohort" * bool(first["rescaled"])
    context.methods.append(
        f"The model assigned the {table['n_new'].sum():,} patients of a second cohort{rescaled}. Separately, each went "
        f"to the first cohort's nearest centroid, by Pearson's correlation over {first['features']:,} z-scored marker "
        "features. These groups' in-group proportions (Kapp and Tibshirani 2007) and centroid correlations were "
        f"compared with those after {first['permutations']:,} shuffles of the features' names, each followed by a new "
        f"assignment. A subtype counted as reproduced with a correlation of at least {LEAST_CORRELATION}, its "
        f"Holm-adjusted p-value at most {FDR}, and at least {FEWEST_PATIENTS} patients by either assignment."
    )
