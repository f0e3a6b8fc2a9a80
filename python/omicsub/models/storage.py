"""The model file: a safetensors file of plain arrays, one of which holds everything else as JSON."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from omicsub import __version__
from omicsub.errors import InputError
from omicsub.files import PathLike, write_file

FORMAT_VERSION = 1
ARRAY = "$array"


def write(state: dict[str, Any], path: PathLike, overwrite: bool) -> None:
    arrays: dict[str, np.ndarray] = {}

    def set_aside(value: Any) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        arrays[name := str(len(arrays))] = np.asarray(value, order="C")
        return {ARRAY: name}

    document = json.dumps(state, default=set_aside)
    # As bytes and not in the header, whose size safetensors limits: feature names can run to many megabytes.
    arrays["json"] = np.frombuffer(document.encode(), np.uint8)
    header = {"format": "omicsub", "version": str(FORMAT_VERSION), "written_by": __version__}
    write_file(path, save(arrays, header), overwrite)


def read(path: PathLike) -> dict[str, Any]:
    if not Path(path).expanduser().is_file():
        raise InputError(f"There is no model file at {str(path)!r}.")
    try:
        with safe_open(Path(path).expanduser(), "np") as file:
            header = file.metadata() or {}
            if header.get("format") != "omicsub":
                raise InputError(f"{str(path)!r} is not an omicsub model.")
            if int(header["version"]) > FORMAT_VERSION:
                raise InputError(
                    f"{str(path)!r} has format version {header['version']}, but this omicsub reads up to version "
                    f"{FORMAT_VERSION}: upgrade omicsub."
                )
            state: dict[str, Any] = json.loads(
                file.get_tensor("json").tobytes(),
                object_hook=lambda node: file.get_tensor(node[ARRAY]) if ARRAY in node else node,
            )
            return state
    except (SafetensorError, KeyError, json.JSONDecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{str(path)!r} is cut short, damaged or not an omicsub model ({error}).") from error
