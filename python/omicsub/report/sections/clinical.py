"""The report's sections on survival and clinical variables."""

from __future__ import annotations

from collections.abc import Iterator

import pandas as pd

from omicsub import figures
from omicsub.errors import listing
from omicsub.evidence.adjustment import significant
from omicsub.figures.style import p_text
from omicsub.figures.survival import marks_censoring
from omicsub.record.methods_text import in_words
from omicsub.report.blocks import Block, Picture, Sheet
from omicsub.report.clinical_results import ClinicalResults
from omicsub.report.context import ReportContext
from omicsub.report.skipping import SectionSkipped

MOST_FOR_PAIRS = 10
# In the files; on the page, in the text.
SOURCE_COLUMNS = ("time_unit", "endpoint", "time_column", "event_column", "horizon", "strata")


def _shown(table: pd.DataFrame) -> list[str]:
    return [name for name in table if name not in SOURCE_COLUMNS and not name.endswith(("y_lower", "y_upper"))]


def survival(context: ReportContext) -> Iterator[Block]:
    for results in context.clinical.endpoints:
        yield from _survival(context, results)
    if context.clinical.survival.stratified_by:
        strata = in_words([str(name) for name in context.clinical.survival.stratified_by])
        context.methods.append(
            f"All log-rank tests, their permutations and all Cox models were stratified by {strata}."
        )
    context.methods.append("Restricted mean survival is the area under the Kaplan-Meier curve, with Greenwood's error.")


def _survival(context: ReportContext, results: ClinicalResults) -> Iterator[Block]:
    test, summary, name, suffix = results.log_rank, results.summary, results.survival.name, results.suffix
    yield f"The {'next ' * bool(suffix)}endpoint is {results.source_text}."
    figure = figures.plot_survival(results.curves, test["p_value"].item(), colours=context.colours)
    ticks = "; a tick marks a censored patient" * marks_censoring(results.curves)
    caption = f"Kaplan-Meier curves of {name}{ticks}."
    pooled = f" The p-value is from the test{results.strata_text}." * bool(results.strata_text)
    yield Picture(f"survival{suffix}", figure, caption + pooled)
    yield Sheet(f"survival_curves{suffix}", results.curves, None)
    caption = f"The log-rank test of {name}{results.strata_text}. Report the permutation p-value, not p chisq."
    yield Sheet(f"survival_test{suffix}", test, caption, _shown(test))
    state = "alive" if results.survival.endpoint == "OS" else "without an event"
    years = [f"{year:g}" for year in results.years]
    by_years = f" in years, and the share {state} at {in_words(years)}" if years else ""
    caption = f"Median {results.survival.endpoint_name}{by_years}."
    yield Sheet(f"survival_summary{suffix}", summary, caption, _shown(summary))
    means = results.restricted_means
    caption = (
        f"Restricted mean survival: the mean time {state} up to {means['tau'][0]:.3g}{' years' * results.in_years}, "
        f"and its difference from subtype {means['reference'][0]}'s, with 95% intervals."
    )
    columns = ["subtype", "rmst", "lower", "upper", "difference", "difference_lower", "difference_upper", "p_adjusted"]
    yield Sheet(f"restricted_mean_survival{suffix}", means, caption, columns)
    if 2 < len(summary) <= MOST_FOR_PAIRS:
        caption = f"{name.capitalize()} in each pair of subtypes{results.strata_text}, adjusted by Holm's method."
        columns = ["subtype", "other", "n", "events", "p_value", "p_adjusted"]
        yield Sheet(f"pairwise_survival{suffix}", results.pairwise, caption, columns)
    context.methods.append(
        f"The subtypes' {results.source_text} was compared by the log-rank test, with a p-value from "
        f"{test['permutations'].item():,} permutations conditional on follow-up (Heinze et al. 2003)."
    )


def hazards(context: ReportContext) -> Iterator[Block]:
    for results in context.clinical.endpoints:
        try:
            yield from _hazards(context, results)
        except SectionSkipped as reason:
            if len(context.clinical.endpoints) == 1:
                raise
            yield f"There is no Cox model of {results.survival.name}. {reason}"


def _hazards(context: ReportContext, results: ClinicalResults) -> Iterator[Block]:
    ratios, name, suffix = results.hazards, results.survival.name, results.suffix
    model = ratios.iloc[0]
    adjusted = f"adjusted for {' and '.join(results.covariates)}" if results.covariates else "with no covariates"
    yield (
        f"In a Cox model of {name} in {model['n']} patients, {adjusted}{results.strata_text}, the subtypes add "
        f"{model['concordance_added']:.2f} to the concordance, for {model['concordance']:.2f} in all "
        f"(likelihood-ratio p = {p_text(model['p_subtype'])}). {_proportionality(results.proportionality)}"
    )
    figure = figures.plot_hazards(ratios, colours=context.colours)
    yield Picture(f"hazard_ratios{suffix}", figure, f"Hazard ratios for {name}. Above 1, the risk is higher.")
    yield Sheet(f"hazard_ratios{suffix}", ratios, None)
    yield Sheet(f"proportional_hazards{suffix}", results.proportionality, None)
    context.methods.append(
        f"Hazard ratios for {name} come from a Cox model with Efron's ties (lifelines), {adjusted}; proportional "
        "hazards were tested on scaled Schoenfeld residuals."
    )


def _proportionality(tests: pd.DataFrame) -> str:
    if tests["p_value"].isna().all():
        return "Proportional hazards could not be tested."
    smallest = f"smallest adjusted p = {p_text(tests['p_adjusted'].min())}"
    if changing := list(significant(tests)["term"]):
        return f"Hazards are not proportional for {in_words(changing)} ({smallest}): such a ratio changes with time."
    return f"No term clearly departs from proportional hazards ({smallest})."


def treatment(context: ReportContext) -> Iterator[Block]:
    for results in context.clinical.endpoints:
        table, name = results.treatment, results.survival.name
        caption = (
            f"{name.capitalize()} of treated against untreated patients, by {results.inputs.treatment!r}"
            f"{results.strata_text}. Unless treatment was randomised, a difference need not be its effect."
        )
        yield Sheet(f"treatment_response{results.suffix}", table, caption, _shown(table))
        context.methods.append(
            f"The interaction of subtype and treatment in {name} was tested by a Cox likelihood-ratio test."
        )


def clinical(context: ReportContext) -> Iterator[Block]:
    tests = context.clinical.associations
    if tests["p_value"].isna().all():
        raise SectionSkipped("The clinical table has no other column that can be tested.")
    table = context.clinical.characteristics
    shown = table.sort_values("p_value", kind="stable", na_position="first").drop(columns="p_value")
    shown["p_adjusted"] = shown["p_adjusted"].map(p_text, na_action="ignore").astype(object)
    shown.loc[shown.duplicated(["variable", "test"]), ["variable", "test", "p_adjusted"]] = ""
    caption = "Patients (share of those with a value), or the median. The clearest differences come first."
    yield Sheet("clinical_table", table, caption, preview=shown)
    yield Sheet("clinical_association", tests, None)
    if untested := [str(name) for name in tests["variable"][tests["p_value"].isna()]]:
        yield f"Not tested, for the reasons in clinical_association.csv: {listing(untested, 10)}."
    context.methods.append(
        "Clinical variables were tested by the Kruskal-Wallis, Fisher or chi-square test (by permutation where counts "
        "were small), with Benjamini and Hochberg's adjustment."
    )
