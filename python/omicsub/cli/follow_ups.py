"""The commands that take up a saved model or a file of subtypes."""

from __future__ import annotations

from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

import omicsub
from omicsub.cli.inputs import Inputs, given_options, pairs, read_inputs, read_second_cohort
from omicsub.errors import InputError, listing
from omicsub.io.inputs import as_assignments, as_clinical
from omicsub.io.write import write_csv
from omicsub.record.assignments import renamed
from omicsub.record.fit import Fit


def _covariates(model: Any, given: Inputs) -> pd.DataFrame | None:
    """The model's own covariates, as far as the clinical table has them."""
    table = pd.DataFrame() if given.clinical is None else as_clinical(given.clinical).filter(model.record_.adjusted_for)
    return None if table.columns.empty else table


def _new_patient_options(arguments: Namespace, model: Any, given: Inputs) -> dict[str, Any]:
    adjust = _covariates(model, given)
    if arguments.clinical and adjust is None:
        raise InputError("`clinical` has no covariate that the model was adjusted for: leave it out.")
    return given_options(arguments, "rescale", "feature_map") | {"adjust": adjust}


def _labels_of(model: Any, path: str) -> pd.DataFrame:
    """The file's subtypes, which must be the model's, in the model's order."""
    table, record = as_assignments(path), model.record_
    own = list(record.subtype_colours or map(str, range(1, record.k + 1)))
    labels = table["subtype"].dropna().astype(str)
    if foreign := sorted(set(labels) - set(own)):
        raise InputError(f"`subtypes` has {listing(foreign)}, but the model's subtypes are {listing(own, 20)}.")
    return table.assign(subtype=pd.Categorical(table["subtype"].astype(str), own)) if record.subtype_colours else table


def _estimator(path: str) -> Any:
    if (model := omicsub.load(path)).record_.method == "panel":
        raise InputError("`model` is a panel: give the model that it was made from.")
    return model


def fit_of(arguments: Namespace, given: Inputs) -> Fit:
    """A model file names no patient: its subtypes come from their own file, or from assigning the omics again."""
    if not arguments.model:
        return Fit.of(arguments.subtypes)
    model = _estimator(arguments.model)
    adjust = _covariates(model, given)
    if lacking := [name for name in model.record_.adjusted_for if adjust is None or name not in adjust]:
        raise InputError(f"The model was adjusted for {listing(lacking)}: give its `clinical` table.")
    if arguments.subtypes:
        labels = _labels_of(model, arguments.subtypes)
    else:
        labels = model.assign(given.omics or {}, rescale=False, adjust=adjust)
    return replace(Fit.of_model(model), assignments_=labels, batch=given.batch, adjust=adjust)


def predict(arguments: Namespace, scratch: Path) -> pd.DataFrame:
    model, given = omicsub.load(arguments.model), read_inputs(arguments)
    table = model.assign(given.omics or {}, **_new_patient_options(arguments, model, given))
    write_csv(table, scratch / "predictions.csv")
    return Fit(table.assign(subtype=table["subtype"].astype("string").fillna("no call"))).sizes()


def explain(arguments: Namespace, scratch: Path) -> pd.DataFrame:
    model, given = omicsub.load(arguments.model), read_inputs(arguments)
    options = _new_patient_options(arguments, model, given) | given_options(arguments, "n", "seed")
    table = omicsub.explain_subtype(model, given.omics or {}, arguments.patient, **options)
    write_csv(table, scratch / "explanation.csv")
    omicsub.figures.plot_explanation(table).savefig(scratch / "explanation.pdf")
    return table.head(20)


def audit(arguments: Namespace, scratch: Path) -> pd.DataFrame:
    given = read_inputs(arguments, need_omics=False)
    table = omicsub.audit_subtypes(
        arguments.subtypes, given.omics, given.clinical, seed=arguments.seed, **given.preprocessing
    )
    write_csv(table, scratch / "audit.csv")
    return table.filter(["check", "variable", "effect", "p_value", "alarm"])


def consensus(arguments: Namespace, scratch: Path) -> pd.DataFrame:
    given, options = read_inputs(arguments), given_options(arguments, "resamples", "max_patients", "seed")
    found = omicsub.consensus_subtypes(fit_of(arguments, given), given.omics or {}, **options)
    write_csv(table := found.subtypes.assign(pac=found.pac), scratch / "consensus.csv")
    write_csv(found.matrix, scratch / "consensus_matrix.csv")
    return table


def alternatives(arguments: Namespace, scratch: Path) -> pd.DataFrame:
    given = read_inputs(arguments)
    table = omicsub.alternative_subtypes(fit_of(arguments, given), given.omics or {}, **given_options(arguments, "n"))
    write_csv(table, scratch / "alternatives.csv")
    write_csv(summary := pd.DataFrame(table.attrs["summary"]), scratch / "alternatives_summary.csv")
    return summary


def combine(arguments: Namespace, scratch: Path) -> pd.DataFrame:
    table = omicsub.combine_subtypes(pairs("--labels", arguments.labels), arguments.k)
    write_csv(table, scratch / "combined.csv")
    return Fit(table).sizes()


def name(arguments: Namespace, scratch: Path) -> pd.DataFrame:
    model, names = omicsub.load(arguments.model), pairs("--name", arguments.name)
    named = omicsub.name_subtypes(model, dict(names.items()), pairs("--colour", arguments.colour or []))
    named.save(scratch / "model.omicsub")
    changes = dict(zip(model.record_.labels, named.record_.labels, strict=True))
    colours = named.record_.subtype_colours
    assert colours
    if arguments.subtypes:
        labels = _labels_of(model, arguments.subtypes)
        if lacking := [column for old in changes if (column := f"prob_{old}") not in labels]:
            raise InputError(f"`subtypes` must be a table that this model wrote, but it lacks {listing(lacking)}.")
        write_csv(renamed(labels, changes, colours), scratch / "subtypes.csv")
    return pd.DataFrame(
        [(old, new, colours[new]) for old, new in changes.items()], columns=["was", "subtype", "colour"]
    )


def panel(arguments: Namespace, scratch: Path) -> pd.DataFrame:
    if not (arguments.model or arguments.subtypes):
        raise InputError("A panel needs the subtypes that it is to give: add `model`, `subtypes` or both.")
    given, options = read_inputs(arguments), given_options(arguments, "size", "seed")
    found = omicsub.subtype_panel(fit_of(arguments, given), given.omics or {}, omic=arguments.panel_omic, **options)
    found.save(scratch / "panel.omicsub")
    write_csv(found.features_, scratch / "panel_features.csv")
    write_csv(found.agreement_, scratch / "panel_agreement.csv")
    return found.agreement_


def validate(arguments: Namespace, scratch: Path) -> pd.DataFrame:
    model, given, new = _estimator(arguments.model), read_inputs(arguments), read_second_cohort(arguments)
    options = given_options(arguments, "rescale", "feature_map", "endpoint", "time", "event", "seed")
    options |= {"adjust": _covariates(model, given), "new_adjust": _covariates(model, new)}
    options |= {"subtypes": _labels_of(model, arguments.subtypes)} if arguments.subtypes else {}
    table = omicsub.validate_subtypes(
        model, given.omics or {}, new.omics or {}, given.clinical, new.clinical, **options
    )
    write_csv(table, scratch / "validation.csv")
    omicsub.figures.plot_validation(table).savefig(scratch / "validation.pdf")
    return table
