"""The files that a command names, as tables."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

import omicsub
from omicsub.clinical.columns import require_columns
from omicsub.errors import InputError, listing
from omicsub.io.inputs import as_clinical
from omicsub.io.study import open_study, read_files
from omicsub.io.text.source import option_for, refuse_unused


@dataclass
class Inputs:
    omics: dict[str, Any] | None
    clinical: pd.DataFrame | None
    kinds: dict[str, Any] | None = None
    batch: pd.Series | None = None
    adjust: pd.DataFrame | None = None

    @property
    def preprocessing(self) -> dict[str, Any]:
        return {name: value for name in ("kinds", "batch", "adjust") if (value := getattr(self, name)) is not None}


def pairs(option: str, given: list[str], names: Collection[str] | None = None) -> dict[str, str]:
    """NAME=VALUE pairs. A bare value holds for all `names`; a bare file is named after itself."""
    found: dict[str, str] = {}
    for text in given:
        name, equals, value = text.partition("=")
        if not equals and names is not None:
            found = dict.fromkeys(names, text) | found
            continue
        if not equals and option in ("--name", "--colour"):
            raise InputError(f"{option} takes two words joined by =, not {text!r}.")
        name, value = (name, value) if equals else (Path(text).name.partition(".")[0], text)
        if names is None and name in found:
            raise InputError(f"{option} names {name!r} twice: give each its own, as in {option} NAME=FILE.")
        if names is not None and name not in names:
            raise InputError(f"{option} names {name!r}, but the omics are {listing(names)}.")
        found[name] = value
    return found


def given_options(arguments: Namespace, *names: str) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(arguments, name)) is not None}


def input_files(arguments: Namespace) -> list[str]:
    named = given_options(
        arguments, "clinical", "new_clinical", "subtypes", "model", "gene_sets", "regions", "feature_map", "validation"
    )
    paired = given_options(arguments, "omic", "new_omic", "labels")
    return [*named.values(), *(text.partition("=")[2] or text for texts in paired.values() for text in texts)]


def read_inputs(arguments: Namespace, need_omics: bool = True) -> Inputs:
    if arguments.command == "demo":
        return Inputs(*omicsub.example_cohort())
    files = {name: file or None for name, file in pairs("--file", arguments.file or []).items()} or None
    paths = pairs("--omic", arguments.omic or [])
    options = {"sheet": arguments.sheet, "layer": arguments.layer}
    refuse_unused([*paths.values(), *given_options(arguments, "study", "clinical").values()], **options)
    omics: dict[str, Any] = {}
    clinical = None
    if study := arguments.study:
        omics, read_own_clinical = open_study(study, files, option_for(study, "layer", arguments.layer))
        clinical = None if arguments.clinical else read_own_clinical()
    if table := arguments.clinical:
        sheet = option_for(table, "sheet", arguments.sheet)
        clinical = omicsub.read_clinical(table, sample=arguments.sample, decimal=arguments.decimal, sheet=sheet)
    require_columns(clinical, [arguments.known, arguments.batch, *(arguments.adjust or [])])
    orientations = pairs("--patients-in", arguments.patients_in or [], paths)
    omics |= read_files(paths, [] if clinical is None else [clinical.index], orientations, arguments.decimal, **options)
    if need_omics and not omics:
        raise InputError("No omics were given: add --omic NAME=FILE for each, or --study.")
    if arguments.keep:
        omics = omicsub.keep_features(omics, arguments.keep, arguments.regions)
    return Inputs(
        omics or None,
        clinical,
        pairs("--kind", arguments.kind or [], omics) or None,
        as_clinical(clinical)[arguments.batch] if arguments.batch else None,
        as_clinical(clinical)[arguments.adjust] if arguments.adjust else None,
    )


def read_second_cohort(arguments: Namespace) -> Inputs:
    omics, clinical = omicsub.read_study(arguments.new_study) if arguments.new_study else ({}, None)
    clinical = omicsub.read_clinical(arguments.new_clinical) if arguments.new_clinical else clinical
    omics |= read_files(pairs("--new-omic", arguments.new_omic or []), [] if clinical is None else [clinical.index])
    if not omics:
        raise InputError("No second cohort was given: add --new-omic NAME=FILE, or --new-study.")
    return Inputs(omics, clinical)
