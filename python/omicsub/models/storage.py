"""The model file: a safetensors file of plain arrays, one of which holds everything else as JSON."""

from __future__ import annotations

import hashlib
import json
from typing import Any

import numpy as np
from safetensors.numpy import load, save

from omicsub import __version__
from omicsub.errors import InputError
from omicsub.models.migrations import from_version_1

FORMAT_VERSION = 2
ARRAY = "$array"


def _checksum(arrays: dict[str, np.ndarray]) -> str:
    digest = hashlib.sha256()
    for name, array in sorted(arrays.items()):
        digest.update(f"{name} {array.dtype.name} {array.shape}".encode())
        digest.update(array.ravel().view(np.uint8))
    return digest.hexdigest()


def pack(state: dict[str, Any]) -> bytes:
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
    return bytes(save(arrays, header | {"sha256": _checksum(arrays)}))


def unpack(content: bytes, name: str) -> dict[str, Any]:
    """The state in the current format. `name` is what messages call the file."""
    arrays = load(content)
    header = json.loads(content[8 : 8 + int.from_bytes(content[:8], "little")]).get("__metadata__") or {}
    if header.get("format") != "omicsub":
        raise InputError(f"{name} is not an omicsub model.")
    if (version := int(header["version"])) > FORMAT_VERSION:
        raise InputError(
            f"{name} has format version {version}, and this release reads up to {FORMAT_VERSION}: upgrade omicsub."
        )
    if version > 1 and header["sha256"] != _checksum(arrays):
        raise InputError(f"{name} is damaged: its content does not match its checksum. Copy it again, or refit.")
    state: dict[str, Any] = json.loads(
        arrays["json"].tobytes(), object_hook=lambda node: arrays[node[ARRAY]] if ARRAY in node else node
    )
    return from_version_1(state, header["written_by"]) if version == 1 else state
