"""The report's section on a second cohort."""

from __future__ import annotations

from collections.abc import Iterator

from omicsub import figures
from omicsub.evidence.adjustment import FDR
from omicsub.record.methods_text import in_words
from omicsub.report.blocks import Block, Picture, Sheet
from omicsub.report.context import ReportContext
from omicsub.report.skipping import SectionSkipped
from omicsub.validation.second_cohort import FEWEST_PATIENTS, LEAST_CORRELATION, LEAST_SPREAD

TESTS = ["n", "n_new", "in_group_proportion", "centroid_correlation", "p_adjusted", "relative_spread"]
VERDICTS = ["p_separation", "reproduced", "distinct"]
SURVIVAL = ("events", "median", "hazard_ratio", "p_log_rank")


def second_cohort(context: ReportContext) -> Iterator[Block]:
    if (table := context.validation) is None:
        raise SectionSkipped("No second cohort was given as `validation`.")
    first = table.iloc[0]
    failed = [f"{row.subtype} ({row.reason})" for row in table[~table["reproduced"]].itertuples()]
    rest = f"; not reproduced: {in_words(failed)}" if failed else ""
    yield (
        f"In a second cohort of {table['n_new'].sum():,} patients, {len(table) - len(failed)} of the {len(table)} "
        f"subtypes were reproduced{rest}. {table['distinct'].sum()} also stood apart from the other patients more than "
        "a cut through one Gaussian would. An absent subtype can pass if other patients vary along the same genes, and "
        "one that is much rarer in the second cohort can fail."
    )
    caption = (
        "The subtypes in both cohorts. Grey bars cover 95% of the shuffles of the features' names (correlation and "
        "in-group proportion) or of the draws from one Gaussian (separation). The dashed line is the least spread."
    )
    yield Picture("validation", figures.plot_validation(table, colours=context.colours), caption)
    caption = (
        "The in-group proportion is the share of a group whose nearest neighbour is in it too; it doesn't decide. Any "
        "cohort with similar co-expression has high centroid correlations. The spread along a subtype's axis is 1 in "
        "the first cohort, and falls where the subtype is absent or rarer."
    )
    yield Sheet("validation", table, caption, ["subtype", *TESTS, *VERDICTS])
    if "endpoint" in table:
        units = sorted(set(table.filter(like="time_unit").stack().dropna())) or ["unknown"]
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
        "assignment. The groups' separation along the subtypes' regularised discriminant axes was compared with that "
        "in as many random rotations of the patients, which keep their covariance and stand for one Gaussian. A "
        f"subtype counted as reproduced with at least {FEWEST_PATIENTS} patients by both assignments, a correlation of "
        f"at least {LEAST_CORRELATION} with a Holm-adjusted p-value of at most {FDR}, and an SD along its axis, "
        f"relative to the co-expression within subtypes, of at least {LEAST_SPREAD} of the first cohort's, provided "
        f"that the separations together rejected one Gaussian at {FDR} (p = {first['p_one_gaussian']:.2g}). It counted "
        "as distinct if its own separation did so too, after Holm's adjustment."
    )
