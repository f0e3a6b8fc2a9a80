"""What each command of the shell does: files in, files out."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

import omicsub
from omicsub.cli import follow_ups
from omicsub.cli.inputs import Inputs, given_options, input_files, pairs, read_inputs
from omicsub.cohort.containers import Table
from omicsub.integration.prepare import prepare
from omicsub.io.write import write_csv
from omicsub.models.registry import build
from omicsub.progress import reporting
from omicsub.record.fit import Fit
from omicsub.report.input_check import InputCheck
from omicsub.results_folder import ResultsFolder

if TYPE_CHECKING:
    from omicsub.report.context import ReportContext, ReportOptions


@dataclass(frozen=True)
class Command:
    work: Callable[[Namespace, Path], pd.DataFrame]  # writes into a scratch folder, and returns what to print
    outputs: list[str]  # the main ones, checked before the work


def execute(arguments: Namespace) -> None:
    if arguments.command == "check":
        print(_check(arguments))
        return
    name = "run" if arguments.command == "demo" else arguments.command
    outputs = [file for file in COMMANDS[name].outputs if file != "report.html" or not arguments.no_report]
    folder = ResultsFolder(arguments.out, arguments.overwrite, input_files(arguments))
    folder.check_free(outputs)
    with reporting(not arguments.quiet), folder.writing(name) as scratch:
        shown = COMMANDS[name].work(arguments, scratch)
    print(shown.to_string(index=False, float_format="{:.3g}".format, na_rep=""))
    print(f"Wrote {', '.join(str(Path(arguments.out, file)) for file in outputs)}")


@reporting()
def _check(arguments: Namespace) -> InputCheck:
    given = read_inputs(arguments)
    options = given.preprocessing | given_options(arguments, "keep_sex", "endpoint", "time", "event", "time_unit")
    return omicsub.check_inputs(_for_single_use(given.omics), given.clinical, **options)


def _report_options(arguments: Namespace, given: Inputs) -> ReportOptions:
    from omicsub.report.clinical_results import ClinicalInputs
    from omicsub.report.context import ReportOptions
    from omicsub.report.validation_input import as_validation

    clinical = given_options(
        arguments, "endpoint", "time", "event", "time_unit", "horizon", "strata", "covariates", "treatment", "treated"
    )
    others = given_options(arguments, "known", "gene_sets", "regions", "seed")
    options = ReportOptions.of(ClinicalInputs.of(given.clinical, **clinical), **others)
    return replace(options, validation=as_validation(arguments.validation, options.clinical, options.seed))


def _write_report(context: ReportContext, scratch: Path, assets: str = "") -> None:
    from omicsub.report.page import render_report

    (scratch / "report.html").write_text(render_report(context, scratch / assets), encoding="utf-8")


def _for_single_use(omics: Mapping[str, Any] | None) -> dict[str, Any]:
    """What was read from files is aligned once, and so can be in its own memory."""
    return {name: replace(x, single_use=True) if isinstance(x, Table) else x for name, x in (omics or {}).items()}


def _run(arguments: Namespace, scratch: Path) -> pd.DataFrame:
    settings = given_options(arguments, "preset", "whole_encoder", "n_restarts", "n_neighbors", "device", "keep_sex")
    given = read_inputs(arguments)
    model = build(arguments.method, n_clusters=arguments.k, random_state=arguments.seed, kinds=given.kinds, **settings)
    model.check_params()
    if arguments.no_report:
        model.fit(_for_single_use(given.omics), batch=given.batch, adjust=given.adjust)
        write_csv(model.assignments_, scratch / "subtypes.csv")
        if len(flagged := getattr(model, "flagged_", [])):
            write_csv(flagged, scratch / "flagged.csv")
        write_csv(model.dropped_, scratch / "dropped.csv")
        write_csv(model.preprocessing_, scratch / "preprocessing.csv")
    else:
        from omicsub.report.context import ReportContext

        options = _report_options(arguments, given)  # a mistake there is better found before the fit
        prepared = prepare(
            _for_single_use(given.omics),
            given.kinds,
            given.batch,
            given.adjust,
            reusable=True,
            **given_options(arguments, "keep_sex"),
        )
        del given  # the prepared cohort has its own copy of the omics
        fit = replace(Fit.of(model.fit_prepared(prepared)), call=arguments.call)
        _write_report(ReportContext(fit, prepared, options), scratch)
    model.save(scratch / "model.omicsub")
    return Fit(model.assignments_).sizes()


def _report(arguments: Namespace, scratch: Path) -> pd.DataFrame:
    from omicsub.report.context import ReportContext

    given = read_inputs(arguments, need_omics=False)
    fit = follow_ups.fit_of(arguments, given)
    context = ReportContext.of(fit, given.omics, given.kinds, given.batch, _report_options(arguments, given))
    # Beside a run, whose tables have the same names, the report's go into a folder of their own.
    beside_run = any(entry.result == "run" for entry in ResultsFolder(arguments.out, False).own_files().values())
    _write_report(context, scratch, "report_files" if beside_run else "")
    return fit.sizes()


def _select_k(arguments: Namespace, scratch: Path) -> pd.DataFrame:
    given = read_inputs(arguments)
    options = given.preprocessing | given_options(arguments, "keep_sex")
    table = omicsub.select_k(_for_single_use(given.omics), arguments.k, **options)
    write_csv(table, scratch / "select_k.csv")
    return table


def _fit_options(arguments: Namespace, given: Inputs) -> dict[str, Any]:
    options = given_options(arguments, "methods", "seed", "n_jobs", "scheduler", "checkpoint", "device")
    return options | given.preprocessing


def _benchmark(arguments: Namespace, scratch: Path) -> pd.DataFrame:
    given = read_inputs(arguments)
    options = given_options(
        arguments, "known", "endpoint", "time", "event", "time_unit", "horizon", "strata", "each_omic"
    ) | _fit_options(arguments, given)
    table = omicsub.benchmark_methods(given.omics or {}, arguments.k, given.clinical, **options)
    write_csv(table, scratch / "benchmark.csv")
    return table.filter(["method", "omics", "seconds", "sizes", "p_value", "ari_known"])


def _sweep(arguments: Namespace, scratch: Path) -> pd.DataFrame:
    cohorts: dict[str, Any] = pairs("--cohort", arguments.cohort or [])
    given = read_inputs(arguments, need_omics=not cohorts or bool(arguments.kind))
    cohorts = ({"cohort": given.omics} if given.omics else {}) | cohorts
    table = omicsub.sweep(cohorts, arguments.k, resamples=arguments.resamples, **_fit_options(arguments, given))
    write_csv(table, scratch / "sweep.csv")
    return table.groupby(["cohort", "method", "k"], as_index=False).agg(fits=("resample", "nunique"))


COMMANDS = {
    "run": Command(_run, ["subtypes.csv", "model.omicsub", "report.html"]),
    "predict": Command(follow_ups.predict, ["predictions.csv"]),
    "explain": Command(follow_ups.explain, ["explanation.csv", "explanation.pdf"]),
    "audit": Command(follow_ups.audit, ["audit.csv"]),
    "consensus": Command(follow_ups.consensus, ["consensus.csv", "consensus_matrix.csv"]),
    "alternatives": Command(follow_ups.alternatives, ["alternatives.csv", "alternatives_summary.csv"]),
    "combine": Command(follow_ups.combine, ["combined.csv"]),
    "name": Command(follow_ups.name, ["model.omicsub"]),
    "panel": Command(follow_ups.panel, ["panel.omicsub", "panel_features.csv", "panel_agreement.csv"]),
    "validate": Command(follow_ups.validate, ["validation.csv", "validation.pdf"]),
    "report": Command(_report, ["report.html"]),
    "select-k": Command(_select_k, ["select_k.csv"]),
    "benchmark": Command(_benchmark, ["benchmark.csv"]),
    "sweep": Command(_sweep, ["sweep.csv"]),
}
