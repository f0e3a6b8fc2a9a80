"""The command line's arguments. A command has only the options that it uses."""

from __future__ import annotations

import argparse
from argparse import BooleanOptionalAction
from collections.abc import Callable, Sequence
from typing import Any

from omicsub import __version__
from omicsub.errors import InputError
from omicsub.models.registry import METHODS

KINDS = "counts, continuous, beta, mutation, gistic or as_is"


def _option(metavar: str | None, text: str, **more: Any) -> dict[str, Any]:
    return {"help": text, **more} | ({"metavar": metavar} if metavar else {})


OPTIONS: dict[str, dict[str, dict[str, Any]]] = {
    "input": {
        "--omic": _option("NAME=FILE", "an omic's file or GDC folder; give one for each", action="append"),
        "--study": _option("PATH", "a cBioPortal study, a GDC download or a .h5mu file, in place of --omic"),
        "--file": _option("NAME=FILE", "the study's file for an omic or for clinical; NAME= drops it", action="append"),
        "--layer": _option(None, "the layer of an .h5ad or .h5mu file"),
        "--patients-in": _option(
            "[NAME=]rows|columns", "where an omic's file has its patients, if the names don't tell", action="append"
        ),
        "--decimal": _option(None, "the decimal mark, where the numbers don't tell", choices=[".", ","]),
        "--sheet": _option(None, "the worksheet, in workbooks that have several"),
    },
    "clinical data": {
        "--clinical": _option("FILE", "a table with a row per patient"),
        "--sample": _option("COLUMN", "its column of patients' names, if that is not found"),
        "--endpoint": _option(
            "NAME", "OS (the default), PFS, DFS, DSS, PFI, DFI, RFS or EFS; a report takes several", action="append"
        ),
        "--horizon": _option("YEARS", "censor follow-up here", type=float),
        "--strata": _option("COLUMN", "stratify the log-rank tests and Cox models by it", action="append"),
        "--time": _option("COLUMN", "the survival time, if that is not found"),
        "--event": _option("COLUMN", "the survival status, if that is not found"),
        "--time-unit": _option(None, "if the table doesn't state it", choices=["days", "weeks", "months", "years"]),
        "--known": _option("COLUMN", "established subtypes to compare with"),
    },
    "preprocessing": {
        "--kind": _option("NAME=KIND", f"override an omic's kind: {KINDS}", action="append"),
        "--batch": _option("COLUMN", "the clinical column of batches to remove"),
        "--adjust": _option("COLUMN", "a covariate, such as purity, to regress out of the omics", action="append"),
        "--keep-sex": _option(None, "let sex-linked features count", action="store_true", default=None),
        "--keep": _option(None, "use only these features", choices=["coding", "noncoding"]),
        "--regions": _option("FILE", "a table of each feature's genomic region, for --keep and the report"),
    },
    "model": {
        "--method": _option(
            None, "default: smmsn; graph is the networks' starting point alone", choices=list(METHODS), default="smmsn"
        ),
        "--preset": _option(
            None, "for smmsn and wgme; paper keeps close to their papers", choices=["default", "paper"]
        ),
        "--whole-encoder": _option(None, "Subtype-WGME's ablations", choices=["mixer", "dense", "none"]),
        "--restarts": _option("N", "how many networks are trained and averaged", type=int, dest="n_restarts"),
        "--neighbors": _option("N", "each patient's neighbours, for snf and nemo", type=int, dest="n_neighbors"),
        "--device": _option(
            None, "for the networks: cpu, cuda, or auto (the default), which takes a GPU for large work"
        ),
        "--seed": _option("N", "default: 0", type=int, default=0),
    },
    "report": {
        "--no-report": _option(
            None, "write only the subtypes, the model and what was done to the data", action="store_true"
        ),
        "--covariate": _option(
            "COLUMN", "adjust hazard ratios for it; default: age and stage", action="append", dest="covariates"
        ),
        "--treatment": _option("COLUMN", "who was treated, as yes/no or 0/1"),
        "--treated": _option("VALUE", "the value that means treated, in any other coding"),
        "--gene-sets": _option("FILE", "a GMT file of pathways; default: MSigDB's Hallmark sets"),
        "--validation": _option("FILE", "the validation.csv of omicsub validate"),
    },
    "fits": {
        "--methods": _option(
            "METHOD",
            f"of {', '.join(METHODS)}, mcca and subtype-gan; default: all for benchmark, smmsn for sweep",
            nargs="+",
        ),
        "--jobs": _option("N", "processes on this machine; -1 for one per core", type=int, dest="n_jobs"),
        "--scheduler": _option("ADDRESS", "run on this Dask cluster"),
        "--checkpoint": _option("FOLDER", "keep finished fits here, and resume from them"),
    },
    "new patients": {
        "--new-omic": _option("NAME=FILE", "an omic of a second cohort, to validate the subtypes in", action="append"),
        "--new-study": _option("PATH", "the second cohort as a --study"),
        "--new-clinical": _option("FILE", "its clinical table"),
        "--rescale": _option(
            None, "force or forbid rescaling; by default it is found out", action=BooleanOptionalAction
        ),
        "--feature-map": _option(
            "FILE", "a table from the new features' names to the model's, such as probes to genes"
        ),
    },
    "output": {
        "--out": _option("FOLDER", "default: results", default="results"),
        "--overwrite": _option(None, "replace what omicsub wrote there before", action="store_true"),
        "--quiet": _option(None, "show no progress bar", action="store_true"),
    },
}
INPUT, OUTPUT = [*OPTIONS["input"], "--clinical", "--sample"], list(OPTIONS["output"])
PREPROCESSING, SURVIVAL = list(OPTIONS["preprocessing"]), ["--endpoint", "--time", "--event", "--time-unit"]
MODEL = [*OPTIONS["model"], "--no-report"]
SECOND_COHORT, NEW_PATIENTS = ["--new-omic", "--new-study", "--new-clinical"], ["--rescale", "--feature-map"]
OUTCOMES = [*SURVIVAL, "--horizon", "--strata", "--known"]
REPORT = [*OUTCOMES, "--covariate", "--treatment", "--treated", "--gene-sets"]
MANY_FITS = [*OPTIONS["fits"], "--kind", "--batch", "--device", "--seed"]
# An option, and those of which it needs one.
NEEDS = {
    "--sample": ["--clinical"],
    "--file": ["--study"],
    "--layer": ["--omic", "--study"],
    "--patients-in": ["--omic"],
    "--decimal": ["--omic", "--clinical"],
    "--sheet": ["--omic", "--clinical"],
}


class Arguments(argparse.Namespace):
    """An option that the command lacks is None."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return None

    def has(self, flag: str) -> bool:
        settings = next(group[flag] for group in OPTIONS.values() if flag in group)
        return getattr(self, settings.get("dest", flag[2:].replace("-", "_"))) is not None


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("omicsub", description="Cancer subtypes from multi-omics data.")
    parser.add_argument("--version", action="version", version=f"omicsub {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str, *flags: str) -> argparse.ArgumentParser:
        own = commands.add_parser(name, help=summary, description=summary)
        for title, options in OPTIONS.items():
            group = own.add_argument_group(title)
            for flag in (flag for flag in options if flag in flags):
                group.add_argument(flag, **options[flag])
        return own

    _add_fitting_commands(command)
    _add_follow_ups(command)
    return parser


def _takes(command: argparse.ArgumentParser, **required: bool) -> None:
    texts = {"model": "the model.omicsub of a run", "subtypes": "a table of sample and subtype"}
    for name, needed in required.items():
        command.add_argument(f"--{name}", required=needed, metavar="FILE", help=texts[name])


def _add_fitting_commands(command: Callable[..., argparse.ArgumentParser]) -> None:
    summary = "show what would be read, dropped and assumed, without fitting"
    command("check", summary, *INPUT, *PREPROCESSING, *SURVIVAL)
    run = command("run", "find subtypes and write the report", *INPUT, *PREPROCESSING, *MODEL, *REPORT, *OUTPUT)
    run.add_argument("-k", type=int, help="the number of subtypes; chosen from 2 to 8 if left out")
    demo = command(
        "demo", "find subtypes and write the report for the bundled adrenocortical carcinomas", *MODEL, *OUTPUT
    )
    demo.add_argument("-k", type=int, default=3, help="the number of subtypes; default: 3")
    demo.set_defaults(known="published_subtype")
    select_k = command("select-k", "show the evidence for each number of subtypes", *INPUT, *PREPROCESSING, *OUTPUT)
    select_k.add_argument("-k", type=int, nargs="+", help="the numbers to compare; default: 2 to 8")
    benchmark = command("benchmark", "compare methods on one cohort", *INPUT, *OUTCOMES, *MANY_FITS, *OUTPUT)
    benchmark.add_argument("-k", type=int, required=True, help="the number of subtypes")
    benchmark.add_argument("--no-each-omic", action="store_false", dest="each_omic", help="don't fit each omic alone")
    sweep = command("sweep", "fit every combination of cohort, method, k and resample", *INPUT, *MANY_FITS, *OUTPUT)
    sweep.add_argument("-k", type=int, nargs="+", required=True, help="the numbers of subtypes")
    sweep.add_argument("--resamples", type=int, default=0, metavar="N", help="also fit N draws of 80%% of the patients")
    sweep.add_argument("--cohort", action="append", metavar="NAME=PATH", help="a further --study")


def _add_follow_ups(command: Callable[..., argparse.ArgumentParser]) -> None:
    predict = command("predict", "assign new patients with a saved model or panel", *INPUT, *NEW_PATIENTS, *OUTPUT)
    _takes(predict, model=True)
    flags = [*INPUT, *REPORT, "--validation", "--kind", "--batch", "--regions", "--seed", *OUTPUT]
    report = command("report", "write the report for any labels", *flags)
    _takes(report, model=False, subtypes=True)
    summary = "test any labels against sex, batch, site, purity, depth and missing assays"
    _takes(command("audit", summary, *INPUT, "--kind", "--batch", "--seed", *OUTPUT), subtypes=True)
    consensus = command("consensus", "refit a model on resampled patients", *INPUT, "--batch", "--seed", *OUTPUT)
    _takes(consensus, model=True, subtypes=False)
    consensus.add_argument("--resamples", type=int, metavar="N", help="default: 50")
    consensus.add_argument("--max-patients", type=int, metavar="N", help="sample a larger cohort; default: 500")
    alternatives = command("alternatives", "find the next distinct partitions", *INPUT, "--batch", *OUTPUT)
    _takes(alternatives, model=True, subtypes=False)
    alternatives.add_argument("-n", type=int, help="how many; default: 2")
    combine = command("combine", "merge several methods' labels", *OUTPUT)
    combine.add_argument("--labels", action="append", required=True, metavar="NAME=FILE", help="give one for each")
    combine.add_argument("-k", type=int, help="the number of subtypes; default: the labelings' median")
    name = command("name", "store names, an order and colours in a copy of a model", *OUTPUT)
    _takes(name, model=True, subtypes=False)
    name.add_argument("--name", action="append", required=True, metavar="OLD=NEW", help="equal names merge")
    name.add_argument("--colour", action="append", metavar="NEW=COLOUR", help="such as Basal=firebrick")
    flags = [*INPUT, *SECOND_COHORT, *NEW_PATIENTS, "--endpoint", "--time", "--event", "--seed", *OUTPUT]
    _takes(
        command("validate", "test whether the subtypes exist in a second cohort", *flags), model=True, subtypes=False
    )
    panel = command("panel", "pick features that subtype a single sample", *INPUT, "--seed", *OUTPUT)
    _takes(panel, model=False, subtypes=False)
    panel.add_argument("--size", type=int, metavar="N", help="default: 50")
    panel.add_argument("--from", dest="panel_omic", metavar="NAME", help="the omic; default: mrna, or the only one")
    explain = command(
        "explain", "list the features behind one patient's subtype", *INPUT, *NEW_PATIENTS, "--seed", *OUTPUT
    )
    _takes(explain, model=True)
    explain.add_argument("--patient", required=True, metavar="NAME", help="as the omics name it")
    explain.add_argument("-n", type=int, help="how many features to list; default: all")


def parse(words: Sequence[str]) -> Arguments:
    """An option that would have no effect is refused."""
    arguments = Arguments(**vars(_parser().parse_args(words)))
    writes_report = arguments.command in ("run", "report") and not arguments.no_report
    for flag, needed in (NEEDS if writes_report else NEEDS | {"--regions": ["--keep"]}).items():
        if arguments.has(flag) and not any(map(arguments.has, needed)):
            raise InputError(f"{flag} has no effect without {' or '.join(needed)}.")
    if arguments.command == "run" and not writes_report and (idle := list(filter(arguments.has, REPORT))):
        raise InputError(f"{idle[0]} is for the report, and has no effect with --no-report.")
    if arguments.endpoint and len(arguments.endpoint) > 1 and not writes_report:
        raise InputError("--endpoint may be repeated only for a report.")
    if arguments.endpoint and len(arguments.endpoint) == 1:
        [arguments.endpoint] = arguments.endpoint
    return arguments
