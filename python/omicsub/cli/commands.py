"""What each command of the shell does: files in, files out."""

from __future__ import annotations

from argparse import Namespace
from pathlib import Path
from typing import Any

import pandas as pd

import omicsub
from omicsub.clinical.columns import require_columns
from omicsub.errors import InputError, listing
from omicsub.io.formats.gmt import as_gene_sets
from omicsub.io.inputs import as_clinical
from omicsub.io.study import read_files
from omicsub.io.write import write_csv
from omicsub.models.record import Record
from omicsub.models.registry import build
from omicsub.progress import reporting
from omicsub.results_folder import ResultsFolder

MAIN_OUTPUTS = {
    "run": ["subtypes.csv", "model.omicsub", "report.html"],
    "demo": ["subtypes.csv", "model.omicsub", "report.html"],
    "predict": ["predictions.csv"],
    "report": ["report.html"],
    "select-k": ["select_k.csv"],
    "benchmark": ["benchmark.csv"],
    "sweep": ["sweep.csv"],
}


def execute(arguments: Namespace) -> None:
    out, outputs = Path(arguments.out).expanduser(), MAIN_OUTPUTS[arguments.command]
    folder = ResultsFolder(out, arguments.overwrite, _input_files(arguments))
    folder.check_free(name for name in outputs if name != "report.html" or not vars(arguments).get("no_report"))
    result = "run" if arguments.command == "demo" else arguments.command
    with reporting(not arguments.quiet), folder.writing(result) as scratch:
        if arguments.command in ("run", "demo"):
            shown = _run(arguments, scratch)
        elif arguments.command == "report":
            record = Record.of(arguments.subtypes)
            # Beside a run, whose tables have the same names, the report's go into a folder of their own.
            beside_run = any(entry.result == "run" for entry in folder.own_files().values())
            assets = "report_files" if beside_run else ""
            omics, clinical = _inputs(arguments, need_omics=False)
            _report(record, omics, _outcomes(arguments, clinical), arguments, scratch, assets)
            shown = record.sizes()
        else:
            table, shown = TABLE_COMMANDS[arguments.command](arguments)
            write_csv(table, scratch / outputs[0])
        written = [str(out / name) for name in outputs if (scratch / name).exists()]
    print(shown.to_string(index=False, float_format="{:.3g}".format, na_rep=""))
    print(f"Wrote {', '.join(written)}")


def _input_files(arguments: Namespace) -> list[str]:
    named = [vars(arguments).get(name) for name in ("clinical", "subtypes", "model", "gene_sets")]
    return [*filter(None, named), *_pairs("--omic", vars(arguments).get("omic", [])).values()]


def _pairs(option: str, given: list[str], names: Any = None) -> dict[str, str]:
    """NAME=VALUE pairs. A bare value holds for all `names`; a bare file is named after itself."""
    pairs: dict[str, str] = {}
    for text in given:
        name, equals, value = text.partition("=")
        if not equals and names is not None:
            pairs = dict.fromkeys(names, text) | pairs
            continue
        name, value = (name, value) if equals else (Path(text).name.partition(".")[0], text)
        if names is None and name in pairs:
            raise InputError(f"{option} names {name!r} twice: give each its own, as in {option} NAME=FILE.")
        if names is not None and name not in names:
            raise InputError(f"{option} names {name!r}, but the omics are {listing(names)}.")
        pairs[name] = value
    return pairs


def _inputs(arguments: Namespace, need_omics: bool = True) -> tuple[Any, pd.DataFrame | None]:
    if arguments.command == "demo":
        arguments.known = "published_subtype"
        return omicsub.example_cohort()
    options = vars(arguments)
    omics, clinical = omicsub.read_study(arguments.study) if arguments.study else ({}, None)
    if options.get("clinical"):
        clinical = omicsub.read_clinical(
            arguments.clinical, sample=arguments.sample, decimal=arguments.decimal, sheet=arguments.sheet
        )
    named = [options.get(name) for name in ("time", "event", "known", "batch", "treatment")]
    require_columns(clinical, [name for name in (*named, *(options.get("covariate") or [])) if name])
    paths = _pairs("--omic", arguments.omic)
    orientations = _pairs("--patients-in", arguments.patients_in, paths)
    known = [] if clinical is None else [clinical.index]
    omics |= read_files(paths, known, orientations, decimal=arguments.decimal, sheet=arguments.sheet)
    if need_omics and not omics:
        raise InputError("No omics were given: add --omic NAME=FILE for each, or --study.")
    if options.get("keep"):
        omics = omicsub.keep_features(omics, arguments.keep)
    return omics or None, clinical


def _preprocessing(arguments: Namespace, omics: Any, clinical: Any) -> dict[str, Any]:
    options = vars(arguments)
    batch = as_clinical(clinical)[arguments.batch] if options.get("batch") else None
    return {"kinds": _pairs("--kind", options.get("kind", []), omics) or None, "batch": batch}


def _run(arguments: Namespace, scratch: Path) -> pd.DataFrame:
    omics, clinical = _inputs(arguments)
    if vars(arguments).get("gene_sets"):
        arguments.gene_sets = as_gene_sets(arguments.gene_sets)  # a bad file is better found before the fit
    outcomes = None if arguments.no_report else _outcomes(arguments, clinical)
    steps = _preprocessing(arguments, omics, clinical)
    options = {n: vars(arguments)[n] for n in ("preset", "whole_encoder", "n_restarts", "n_neighbors", "device")}
    model = build(
        arguments.method, n_clusters=arguments.k, random_state=arguments.seed, kinds=steps["kinds"], **options
    )
    model.fit(omics, batch=steps["batch"]).save(scratch / "model.omicsub")
    record = Record.of(model)
    record.call = arguments.call
    if arguments.no_report:
        write_csv(model.assignments_, scratch / "subtypes.csv")
        write_csv(model.dropped_, scratch / "dropped.csv")
        write_csv(model.preprocessing_, scratch / "preprocessing.csv")
    else:
        _report(record, omics, outcomes, arguments, scratch)
    return record.sizes()


def _outcomes(arguments: Namespace, clinical: Any) -> Any:
    from omicsub.report.clinical_results import ClinicalInputs

    names = ("endpoint", "time", "event", "time_unit", "treatment", "treated")
    options = {name: vars(arguments).get(name) for name in names}
    return ClinicalInputs.of(clinical, covariates=vars(arguments).get("covariate"), **options)


def _report(record: Record, omics: Any, outcomes: Any, arguments: Namespace, scratch: Path, assets: str = "") -> None:
    from omicsub.report.context import ReportContext
    from omicsub.report.page import render_report

    options = {name: vars(arguments).get(name) for name in ("known", "gene_sets")}
    study = ReportContext.of(record, omics, outcomes, seed=arguments.seed, **options)
    (scratch / "report.html").write_text(render_report(study, scratch / assets), encoding="utf-8")


def _predict(arguments: Namespace) -> tuple[pd.DataFrame, pd.DataFrame]:
    table = omicsub.load(arguments.model).assign(_inputs(arguments)[0], rescale=arguments.rescale)
    return table, Record(table).sizes()


def _select_k(arguments: Namespace) -> tuple[pd.DataFrame, pd.DataFrame]:
    omics, clinical = _inputs(arguments)
    table = omicsub.select_k(omics, **_preprocessing(arguments, omics, clinical))
    return table, table


def _fit_options(arguments: Namespace) -> dict[str, Any]:
    options = {name: vars(arguments)[name] for name in ("methods", "seed", "scheduler", "checkpoint")}
    return {name: value for name, value in options.items() if value is not None} | {"n_jobs": arguments.jobs}


def _benchmark(arguments: Namespace) -> tuple[pd.DataFrame, pd.DataFrame]:
    omics, clinical = _inputs(arguments)
    columns = {name: vars(arguments)[name] for name in ("known", "endpoint", "time", "event")}
    table = omicsub.benchmark_methods(omics, arguments.k, clinical, **columns, **_fit_options(arguments))
    return table, table.filter(["method", "omics", "seconds", "sizes", "p_value", "ari_known"])


def _sweep(arguments: Namespace) -> tuple[pd.DataFrame, pd.DataFrame]:
    cohorts: dict[str, Any] = _pairs("--cohort", arguments.cohort)
    if omics := _inputs(arguments, need_omics=not cohorts)[0]:
        cohorts = {"cohort": omics} | cohorts
    table = omicsub.sweep(cohorts, arguments.k, resamples=arguments.resamples, **_fit_options(arguments))
    return table, table.groupby(["cohort", "method", "k"], as_index=False).agg(fits=("resample", "nunique"))


TABLE_COMMANDS = {"predict": _predict, "select-k": _select_k, "benchmark": _benchmark, "sweep": _sweep}
