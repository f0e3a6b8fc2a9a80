"""The report's sections on survival and clinical variables."""

from __future__ import annotations

from collections.abc import Iterator

import pandas as pd

from omicsub import figures
from omicsub.figures.style import p_text
from omicsub.report.blocks import Block, Picture, Sheet
from omicsub.report.context import ReportContext
from omicsub.report.skipping import SectionSkipped

MOST_FOR_PAIRS = 10
MOST_LEVELS_SHOWN = 8
SOURCE_COLUMNS = ("time_unit", "endpoint", "time_column", "event_column")  # in the files; on the page, in the text


def _shown(table: pd.DataFrame) -> list[str]:
    return [name for name in table if name not in SOURCE_COLUMNS and not name.endswith(("y_lower", "y_upper"))]


def survival(context: ReportContext) -> Iterator[Block]:
    results = context.clinical
    test, summary, name = results.log_rank, results.summary, results.survival.name
    yield f"The endpoint is {results.source_text}."
    figure = figures.plot_survival(results.curves, test["p_value"].item(), colours=context.colours)
    yield Picture("survival", figure, f"Kaplan-Meier curves of {name}; a tick marks a censored patient.")
    yield Sheet("survival_curves", results.curves, None)
    caption = f"The log-rank test of {name}. Report the permutation p-value, not the chi-square one."
    yield Sheet("survival_test", test, caption, _shown(test))
    state = "alive" if results.survival.endpoint == "OS" else "without an event"
    by_years = f" in years, and the share {state} at 1, 3 and 5" if results.in_years else ""
    yield Sheet("survival_summary", summary, f"Median {name}{by_years}.", _shown(summary))
    if 2 < len(summary) <= MOST_FOR_PAIRS:
        caption = f"{name.capitalize()} in each pair of subtypes, adjusted by Holm's method."
        columns = ["subtype", "other", "n", "events", "p_value", "p_adjusted"]
        yield Sheet("pairwise_survival", results.pairwise, caption, columns)
    context.methods.append(
        f"The subtypes' {results.source_text} was compared by the log-rank test, with a p-value from "
        f"{test['permutations'].item():,} permutations conditional on follow-up (Heinze et al. 2003)."
    )


def hazards(context: ReportContext) -> Iterator[Block]:
    results = context.clinical
    ratios, name = results.hazards, results.survival.name
    model = ratios.iloc[0]
    adjusted = f"adjusted for {' and '.join(results.covariates)}" if results.covariates else "with no covariates"
    yield (
        f"In a Cox model of {name} in {model['n']} patients, {adjusted}, the subtypes add "
        f"{model['concordance_added']:.2f} to the concordance, for {model['concordance']:.2f} in all "
        f"(likelihood-ratio p = {p_text(model['p_subtype'])})."
    )
    figure = figures.plot_hazards(ratios, colours=context.colours)
    yield Picture("hazard_ratios", figure, f"Hazard ratios for {name}. Above 1, the risk is higher.")
    yield Sheet("hazard_ratios", ratios, None)
    context.methods.append(f"Hazard ratios for {name} come from a Cox model with Efron's ties (lifelines), {adjusted}.")


def treatment(context: ReportContext) -> Iterator[Block]:
    table, name = context.clinical.treatment, context.clinical.survival.name
    caption = (
        f"{name.capitalize()} of treated against untreated patients, by {context.clinical.inputs.treatment!r}. Unless "
        "treatment was randomised, a difference need not be its effect."
    )
    yield Sheet("treatment_response", table, caption, _shown(table))
    context.methods.append(
        f"The interaction of subtype and treatment in {name} was tested by a Cox likelihood-ratio test."
    )


def _describe(values: pd.Series, subtypes: pd.Series, ranked: bool) -> pd.DataFrame:
    groups = values.groupby(subtypes, observed=True)
    if ranked:
        quartiles = groups.quantile([0.5, 0.25, 0.75]).unstack()[[0.5, 0.25, 0.75]].dropna()
        return quartiles.apply(lambda row: "{:.3g} ({:.3g} to {:.3g})".format(*row), axis=1).to_frame("median").T
    counts = pd.crosstab(values, subtypes).rename(
        index=lambda level: f"{level:g}" if isinstance(level, float) else level
    )
    if len(counts) > MOST_LEVELS_SHOWN:
        rare = counts.sum(axis=1).rank(ascending=False, method="first") >= MOST_LEVELS_SHOWN
        rare |= counts.index.astype(str).str.lower() == "other"
        counts = pd.concat([counts[~rare], counts[rare].sum().to_frame("Other").T])
    return counts.astype(str) + (counts / counts.sum()).map(" ({:.0%})".format)


def clinical(context: ReportContext) -> Iterator[Block]:
    tests = context.clinical.associations
    if tests["p_value"].isna().all():
        raise SectionSkipped("The clinical table has no other column that can be tested.")
    parts = []
    for test in tests.dropna(subset="p_value").to_dict("records"):
        values = context.clinical.variable(test["variable"]).reindex(context.subtypes.index)
        cells = _describe(values, context.subtypes, test["test"] == "Kruskal-Wallis")
        part = cells.rename(columns=lambda subtype: f"subtype {subtype}").rename_axis(index="level").reset_index()
        part.insert(0, "variable", [test["variable"], *[""] * (len(part) - 1)])
        parts.append(part.assign(p_adjusted=[p_text(test["p_adjusted"]), *[""] * (len(part) - 1)]))
    described = pd.concat(parts, ignore_index=True)
    described["p_adjusted"] = described.pop("p_adjusted")
    yield Sheet("clinical_table", described, "Patients (share of the subtype), or the median (quartiles).")
    yield Sheet("clinical_association", tests, "The tests.", ["variable", "test", "n", "p_value", "p_adjusted", "note"])
    context.methods.append(
        "Clinical variables were tested by the Kruskal-Wallis, Fisher or chi-square test (by permutation where counts "
        "were small), with Benjamini and Hochberg's adjustment."
    )
