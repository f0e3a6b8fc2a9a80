"""The command line's arguments."""

from __future__ import annotations

import argparse

from omicsub import __version__
from omicsub.models.registry import METHODS


def _inputs() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(add_help=False)
    add = parser.add_argument_group("input").add_argument
    add("--omic", action="append", default=[], metavar="NAME=FILE", help="an omic's table; give one for each")
    add("--study", metavar="PATH", help="a cBioPortal study's folder or a .h5mu file, in place of --omic")
    add("--patients-in", action="append", default=[], metavar="[NAME=]rows|columns", help="where names don't tell")
    add("--decimal", choices=[".", ","], help="the decimal mark, where the numbers don't tell")
    add("--sheet", help="the worksheet, in workbooks that have several")
    return parser


def _clinical() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(add_help=False)
    add = parser.add_argument_group("clinical data").add_argument
    add("--clinical", metavar="FILE", help="a table with a row per patient")
    add("--sample", metavar="COLUMN", help="its column of patients' names, if that is not found")
    add("--endpoint", metavar="NAME", help="OS (the default), PFS, DFS, DSS, PFI, DFI, RFS or EFS")
    add("--time", metavar="COLUMN", help="the survival time, if that is not found")
    add("--event", metavar="COLUMN", help="the survival status, if that is not found")
    add("--known", metavar="COLUMN", help="established subtypes to compare with")
    return parser


def _preprocessing() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(add_help=False)
    add = parser.add_argument_group("preprocessing").add_argument
    kinds = "counts, continuous, beta, mutation, gistic or as_is"
    add("--kind", action="append", default=[], metavar="NAME=KIND", help=f"override an omic's kind: {kinds}")
    add("--batch", metavar="COLUMN", help="the clinical column of batches to remove")
    add("--keep", choices=["coding", "noncoding"], help="use only these features")
    return parser


def _model() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(add_help=False)
    add = parser.add_argument_group("model").add_argument
    add("--method", choices=list(METHODS), default="smmsn", help="default: smmsn")
    add("-k", type=int, help="the number of subtypes; chosen from 2 to 8 if left out")
    add("--preset", choices=["default", "paper"])
    add("--whole-encoder", choices=["mixer", "dense", "none"], help="Subtype-WGME's ablations")
    add("--restarts", type=int, dest="n_restarts", metavar="N")
    add("--neighbors", type=int, dest="n_neighbors", metavar="N", help="for SNF and NEMO")
    add("--device", help="auto (the default), cpu or cuda")
    add("--no-report", action="store_true", help="write only the subtypes and the model")
    return parser


def _report() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(add_help=False)
    add = parser.add_argument_group("report").add_argument
    add("--covariate", action="append", metavar="COLUMN", help="adjust hazard ratios for it; default: age and stage")
    add("--treatment", metavar="COLUMN", help="who was treated, as yes/no or 0/1")
    add("--treated", metavar="VALUE", help="the value that means treated, in any other coding")
    add("--time-unit", choices=["days", "weeks", "months", "years"], help="where the times don't tell")
    add("--gene-sets", metavar="FILE", help="a GMT file")
    return parser


def _many_fits() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(add_help=False)
    add = parser.add_argument_group("fits").add_argument
    add("--methods", nargs="+", metavar="METHOD", help=f"of {', '.join(METHODS)}, mcca and subtype-gan")
    add("--jobs", type=int, default=1, help="processes on this machine; -1 for one per core")
    add("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    add("--checkpoint", metavar="FOLDER", help="keep finished fits here, and resume from them")
    return parser


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("omicsub", description="Cancer subtypes from multi-omics data.")
    parser.add_argument("--version", action="version", version=f"omicsub {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str, *parents: argparse.ArgumentParser) -> argparse.ArgumentParser:
        own = commands.add_parser(name, help=summary, description=summary, parents=parents)
        own.add_argument("--out", default="results", metavar="FOLDER", help="default: results")
        own.add_argument("--overwrite", action="store_true", help="replace earlier results")
        own.add_argument("--seed", type=int, default=0, help="default: 0")
        own.add_argument("--quiet", action="store_true", help="show no progress")
        return own

    command("run", "find subtypes and write the report", _inputs(), _clinical(), _preprocessing(), _model(), _report())
    command("demo", "do the same for the bundled adrenocortical carcinomas", _model()).set_defaults(k=3)
    predict = command("predict", "assign new patients with a saved model", _inputs())
    predict.add_argument("--model", required=True, metavar="FILE")
    predict.add_argument("--rescale", action="store_true", help="standardise by the new cohort's own statistics")
    report = command("report", "write the report for any labels", _inputs(), _clinical(), _report())
    report.add_argument("--subtypes", required=True, metavar="FILE", help="a table of sample and subtype")
    command("select-k", "show the evidence for each number of subtypes", _inputs(), _clinical(), _preprocessing())
    benchmark = command("benchmark", "compare methods on one cohort", _inputs(), _clinical(), _many_fits())
    benchmark.add_argument("-k", type=int, required=True)
    sweep = command("sweep", "fit every combination of cohort, method, k and resample", _inputs(), _many_fits())
    sweep.add_argument("-k", type=int, nargs="+", required=True)
    sweep.add_argument("--resamples", type=int, default=0, help="draws of 80%% of the patients")
    sweep.add_argument("--cohort", action="append", default=[], metavar="NAME=PATH", help="a further --study")
    return parser
