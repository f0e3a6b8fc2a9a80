"""All that R calls. Every result is plain data: `saveRDS` would kill a pointer into Python."""

from __future__ import annotations

import json
import math
import platform
import sys
import traceback
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd

import omicsub
from omicsub.errors import InputError, collecting
from omicsub.io.add_subtypes import subtypes_for
from omicsub.models.registry import build, from_bytes
from omicsub.palette import subtype_colours
from omicsub.parallel import limit_threads_if_forked
from omicsub.progress import reporting
from omicsub.r.blas import bind_torch_to_its_own_blas
from omicsub.r.conversion import arguments_from_r, to_r
from omicsub.r.fits import fit_from_r, fit_to_r, model_to_r, named_to_r, record_to_r, with_edits
from omicsub.r.omics import counted_from_one, omic_to_r
from omicsub.record.fields import FitRecord
from omicsub.record.fit import Fit

bind_torch_to_its_own_blas()


def call(name: str, arguments: dict[str, Any], show: Callable[[str], object] | None) -> dict[str, Any]:
    """Run one function, and return its value, warnings and error for R to signal as its own conditions.

    An argument called `fit` is an R fit or any labels, and goes first. `show`, if given, draws the progress bar.
    """
    limit_threads_if_forked()
    value = error = None
    with collecting() as caught, reporting(show is not None, show):
        try:
            function = FUNCTIONS.get(name) or getattr(omicsub, name)
            given = arguments_from_r(arguments)
            fit = [fit_from_r(**given.pop("fit"))] if "fit" in given else []
            value = to_r(counted_from_one(function(*fit, **given), given.get("omics")))
        except InputError as problem:
            error = {"message": str(problem), "class": "omicsub_input_error"}
        except Exception as problem:
            message = f"The Python backend failed with {type(problem).__name__}: {problem}"
            error = {"message": message, "class": "omicsub_backend_error", "traceback": traceback.format_exc()}
    shown = (warning for warning in caught if not issubclass(warning.category, DeprecationWarning | FutureWarning))
    warnings = [{"message": str(warning.message), "class": warning.category.__name__} for warning in shown]
    return {"value": value, "warnings": warnings, "error": error}


def _fit(method: str, omics: Any, settings: Any, kinds: Any = None, **per_patient: Any) -> dict[str, Any]:
    model = build(method, kinds=kinds, **settings).fit(omics, **per_patient)
    return fit_to_r(model)


def _load_model(path: str) -> dict[str, Any]:
    return fit_to_r(omicsub.load(path), Path(path).read_bytes())


def _methods_text(record: str) -> str:
    return omicsub.methods_text(Fit(pd.DataFrame(), FitRecord.from_dict(json.loads(record))))


def _check_inputs(**options: Any) -> dict[str, Any]:
    checked = omicsub.check_inputs(**options)
    return {"tables": vars(checked), "text": str(checked)}


def _consensus(fit: Fit, **options: Any) -> dict[str, Any]:
    found = omicsub.consensus_subtypes(fit, **options)
    labels = found.labels.rename_axis("sample").to_frame("subtype")
    return vars(found) | {"matrix": found.matrix.to_numpy(float), "labels": labels, "pairs": found.pairs()}


def _explain(omics: Any, sample: str | int, **options: Any) -> pd.DataFrame:
    unnamed = isinstance(omics, dict) and all(getattr(omic, "samples", "") is None for omic in omics.values())
    if unnamed and str(sample).isdecimal():
        sample = int(sample) - 1  # R counts from 1
    return omicsub.explain_subtype(omics=omics, sample=sample, **options)


def _second_cohort(new_omics: Any, new_clinical: Any = None, model: Any = None, **_surv: str) -> Any:
    """R only hands this on to the report. `time` and `event` have served to choose among the table's Surv columns."""
    from omicsub.report.validation_input import SecondCohort

    return SecondCohort(new_omics, new_clinical, model)


def _alteration_colours() -> dict[str, str]:
    from omicsub.figures.alterations import ALTERATION_COLOURS

    return ALTERATION_COLOURS


def _study(omics: dict[str, Any], clinical: pd.DataFrame | None) -> dict[str, Any]:
    table = None if clinical is None else clinical.rename_axis(index="sample")
    return {"omics": {name: omic_to_r(omic) for name, omic in omics.items()}, "clinical": table}


def _sitrep() -> dict[str, str]:
    from omicsub.models.nn.runtime import train_on

    packages = {name: version(name) for name in ("torch", "numpy", "pandas", "scikit-learn", "scipy")}
    python = f"{sys.executable} ({platform.python_version()})"
    device = train_on("auto", math.inf, lambda device: device.type)
    return {"python": python, "omicsub": omicsub.__version__, **packages, "device": device}


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "fit": _fit,
    "open_model": lambda content: from_bytes(bytes(content)),
    "record": record_to_r,
    "with_edits": with_edits,
    "prediction": lambda model, **options: model.assign(**options),
    "save_model": lambda model, **options: model.save(**options),
    "load_model": _load_model,
    "name_subtypes": named_to_r,
    "subtype_panel": lambda *fit, **options: model_to_r(omicsub.subtype_panel(*fit, **options)),
    "consensus_subtypes": _consensus,
    "explain_subtype": _explain,
    "validate_subtypes": lambda fit=None, **options: omicsub.validate_subtypes(subtypes=fit, **options),
    "second_cohort": _second_cohort,
    "simulate_cohort": lambda **options: _study(*omicsub.simulate_cohort(**options)),
    "methods_text": _methods_text,
    "check_inputs": _check_inputs,
    "sitrep": _sitrep,
    "read_omic": lambda **options: omic_to_r(omicsub.read_omic(**options)),
    "read_study": lambda **options: _study(*omicsub.read_study(**options)),
    "example_cohort": lambda: _study(*omicsub.example_cohort()),
    "keep_features": lambda **options: _study(omicsub.keep_features(**options), None)["omics"],
    "subtypes_for": lambda clinical, subtypes: subtypes_for(clinical.index, subtypes).reset_index(drop=True),
    "colours": lambda count: list(subtype_colours(range(count)).values()),
    "alteration_colours": _alteration_colours,
    "overview": Fit.overview,
    "sizes": Fit.sizes,
}
