"""The report's sections on survival and clinical variables."""

from __future__ import annotations

from collections.abc import Iterator

import pandas as pd

from omicsub import figures
from omicsub.clinical.columns import find_column
from omicsub.clinical.variables import tidy_column
from omicsub.errors import InputError
from omicsub.evidence.survival.hazards import hazard_ratios
from omicsub.evidence.survival.kaplan_meier import survival_curves
from omicsub.evidence.survival.logrank import pairwise_survival
from omicsub.evidence.survival.treatment import treatment_response
from omicsub.figures.style import p_text
from omicsub.report.blocks import Block, Picture, Sheet
from omicsub.report.context import ReportContext

MOST_FOR_PAIRS = 10
MOST_LEVELS_SHOWN = 8
USUAL_COVARIATES = (
    ("age", "ageatdiagnosis", "ageatindex", "ageatinitialpathologicdiagnosis", "yearstobirth"),
    ("stage", "pathologicstage", "ajccpathologicstage", "ajccpathologictumorstage", "tumorstage"),
)


def survival(context: ReportContext) -> Iterator[Block]:
    test, shown, summary = context.survival_test, context.shown_survival, context.survival_summary
    curves = survival_curves(context.subtypes[shown.index], shown)
    figure = figures.plot_survival(
        curves, test["p_value"].item(), time_label=context.time_label, colours=context.colours
    )
    yield Picture("survival", figure, "Kaplan-Meier curves; a tick marks a patient's last follow-up.")
    yield Sheet("survival_curves", curves, None)
    yield Sheet("survival_test", test, "The log-rank test. Report the permutation p-value, not the chi-square one.")
    caption = "Median survival in years, and the share alive at 1, 3 and 5." if context.in_years else "Median survival."
    columns = [name for name in summary if not name.endswith(("y_lower", "y_upper"))]
    yield Sheet("survival_summary", summary, caption, columns)
    if 2 < len(summary) <= MOST_FOR_PAIRS:
        pairs = pairwise_survival(context.labels, context.clinical, seed=context.seed, **context.endpoint)
        columns = ["subtype", "other", "n", "events", "p_value", "p_adjusted"]
        yield Sheet("pairwise_survival", pairs, "Each pair of subtypes, adjusted by Holm's method.", columns)
    context.methods.append(
        f"Survival was compared by the log-rank test, with a p-value from {test['permutations'].item():,} "
        "permutations conditional on follow-up (Heinze et al. 2003)."
    )


def hazards(context: ReportContext) -> Iterator[Block]:
    covariates = context.covariates
    if covariates is None:
        found = (find_column(context.clinical, names) for names in USUAL_COVARIATES)
        rows = context.clinical[context.clinical.index.isin(context.survival.index)]
        covariates = [name for name in found if name and tidy_column(rows[name]).notna().mean() >= 0.8]
    ratios = hazard_ratios(context.labels, context.clinical, covariates, **context.endpoint)
    model = ratios.iloc[0]
    adjusted = f"adjusted for {' and '.join(covariates)}" if covariates else "with no covariates"
    yield (
        f"In a Cox model of {model['n']} patients, {adjusted}, the subtypes add {model['concordance_added']:.2f} "
        f"to the concordance, for {model['concordance']:.2f} in all "
        f"(likelihood-ratio p = {p_text(model['p_subtype'])})."
    )
    yield Picture(
        "hazard_ratios", figures.plot_hazards(ratios, colours=context.colours), "Above 1, the risk is higher."
    )
    yield Sheet("hazard_ratios", ratios, None)
    context.methods.append(f"Hazard ratios come from a Cox model, {adjusted}.")


def treatment(context: ReportContext) -> Iterator[Block]:
    if context.treatment is None:
        raise InputError("No column of treatment was named.")
    table = treatment_response(
        context.labels, context.clinical, context.treatment, seed=context.seed, **context.endpoint
    )
    caption = "Treated against untreated. Unless treatment was randomised, a difference need not be its effect."
    yield Sheet("treatment_response", table, caption)
    context.methods.append("The interaction of subtype and treatment was tested by a Cox likelihood-ratio test.")


def variable(context: ReportContext, name: str) -> pd.Series:
    """A clinical column in the order of the subtypes."""
    return tidy_column(context.clinical[name]).groupby(level=0).first().reindex(context.subtypes.index)


def _describe(values: pd.Series, subtypes: pd.Series, ranked: bool) -> pd.DataFrame:
    groups = values.groupby(subtypes, observed=True)
    if ranked:
        quartiles = groups.quantile([0.5, 0.25, 0.75]).unstack()[[0.5, 0.25, 0.75]].dropna()
        return quartiles.apply(lambda row: "{:.3g} ({:.3g} to {:.3g})".format(*row), axis=1).to_frame("median").T
    counts = pd.crosstab(values, subtypes)
    cells = counts.astype(str) + (counts / counts.sum()).map(" ({:.0%})".format)
    commonest = counts.sum(axis=1).rank(ascending=False, method="first") <= MOST_LEVELS_SHOWN
    return cells[commonest].rename(index=lambda level: f"{level:g}" if isinstance(level, float) else level)


def clinical(context: ReportContext) -> Iterator[Block]:
    tests = context.associations
    if tests["p_value"].isna().all():
        raise InputError("The clinical table has no other column that can be tested.")
    parts = []
    for test in tests.dropna(subset="p_value").to_dict("records"):
        cells = _describe(variable(context, test["variable"]), context.subtypes, test["test"] == "Kruskal-Wallis")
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
