"""All that R calls. Every result is plain data: `saveRDS` would kill a pointer into Python."""

from __future__ import annotations

import json
import os
import platform
import sys
import tempfile
import traceback
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd

import omicsub
from omicsub.errors import InputError, collecting
from omicsub.files import write_file
from omicsub.io.add_subtypes import subtypes_for
from omicsub.models.record import Record
from omicsub.models.registry import build
from omicsub.palette import subtype_colours
from omicsub.parallel import limit_threads_if_forked
from omicsub.progress import reporting
from omicsub.r.conversion import arguments_from_r, to_r
from omicsub.r.omics import counted_from_one, omic_to_r

TORCH_USERS = ("fit", "thaw", "load_model", "sitrep", "sweep", "benchmark_methods")


def call(name: str, arguments: dict[str, Any], show: Callable[[str], object]) -> dict[str, Any]:
    """Run one function, and return its value, warnings and error for R to signal as its own conditions.

    An argument called `fit` is an R fit or any labels, and goes first.
    """
    limit_threads_if_forked()
    value = error = None
    with collecting() as caught, reporting(show=show):
        try:
            if name in TORCH_USERS and arguments.get("method") not in ("snf", "nemo"):
                _import_torch()
            function = FUNCTIONS.get(name) or getattr(omicsub, name)
            given = arguments_from_r(arguments)
            fit = [_record(**given.pop("fit"))] if "fit" in given else []
            value = to_r(counted_from_one(function(*fit, **given), given.get("omics")))
        except InputError as problem:
            error = {"message": str(problem), "class": "omicsub_input_error"}
        except Exception as problem:
            message = f"The Python backend failed with {type(problem).__name__}: {problem}"
            error = {"message": message, "class": "omicsub_backend_error", "traceback": traceback.format_exc()}
    shown = (warning for warning in caught if not issubclass(warning.category, DeprecationWarning | FutureWarning))
    warnings = [{"message": str(warning.message), "class": warning.category.__name__} for warning in shown]
    return {"value": value, "warnings": warnings, "error": error}


def _import_torch() -> None:
    """Left to itself, pip's torch binds to R's reference BLAS and runs many times slower."""
    if "torch" in sys.modules or not hasattr(os, "RTLD_DEEPBIND"):
        return
    flags = sys.getdlopenflags()
    sys.setdlopenflags(flags | os.RTLD_DEEPBIND)
    try:
        import torch  # noqa: F401
    finally:
        sys.setdlopenflags(flags)


def _described(model: Any, content: bytes) -> dict[str, Any]:
    record = Record.of_model(model)
    return {
        "assignments": record.assignments,
        "method": record.method,
        "k": model.n_clusters_,
        "params": json.dumps(record.params),
        "tables": record.tables,
        "model": bytearray(content),
    }


def _fit(method: str, omics: Any, batch: Any = None, **params: Any) -> dict[str, Any]:
    model = build(method, **params).fit(omics, batch=batch)
    with tempfile.TemporaryDirectory() as folder:
        model.save(file := Path(folder, "model"))
        return _described(model, file.read_bytes())


def _thaw(content: bytearray) -> Any:
    """The one pointer that R gets. It keeps it for the session, and never in a result."""
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "model")).write_bytes(content)
        return omicsub.load(file)


def _save_model(model: bytearray, path: str, overwrite: bool) -> None:
    write_file(path, bytes(model), overwrite)


def _load_model(path: str) -> dict[str, Any]:
    return _described(omicsub.load(path), Path(path).expanduser().read_bytes())


def _record(
    assignments: Any, method: str | None = None, params: str = "{}", tables: Any = None, call: Any = None
) -> Record:
    return Record(Record.of(assignments).assignments, method, json.loads(params), tables or {}, call)


def _study(omics: dict[str, Any], clinical: pd.DataFrame | None) -> dict[str, Any]:
    table = None if clinical is None else clinical.rename_axis(index="sample")
    return {"omics": {name: omic_to_r(omic) for name, omic in omics.items()}, "clinical": table}


def _sitrep() -> dict[str, str]:
    from omicsub.models.nn.runtime import choose_device

    packages = {name: version(name) for name in ("torch", "numpy", "pandas", "scikit-learn", "scipy")}
    python = f"{sys.executable} ({platform.python_version()})"
    return {"python": python, "omicsub": omicsub.__version__, **packages, "device": str(choose_device("auto"))}


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "fit": _fit,
    "thaw": _thaw,
    "predict": lambda model, omics, rescale: model.assign(omics, rescale=rescale),
    "save_model": _save_model,
    "load_model": _load_model,
    "sitrep": _sitrep,
    "read_omic": lambda **options: omic_to_r(omicsub.read_omic(**options)),
    "read_study": lambda path: _study(*omicsub.read_study(path)),
    "example_cohort": lambda: _study(*omicsub.example_cohort()),
    "keep_features": lambda **options: _study(omicsub.keep_features(**options), None)["omics"],
    "subtypes_for": lambda clinical, subtypes: subtypes_for(clinical.index, subtypes).reset_index(drop=True),
    "colours": lambda subtypes: subtype_colours(Record.of(subtypes).assignments["subtype"]),
    "overview": Record.overview,
    "sizes": Record.sizes,
}
