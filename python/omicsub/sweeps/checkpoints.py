"""A finished fit on disk, from which an interrupted sweep resumes."""

from __future__ import annotations

import hashlib
import json
from pathlib import Path
from typing import Any

from omicsub.files import write_file


def _checksum(outcome: object) -> str:
    return hashlib.sha256(json.dumps(outcome).encode()).hexdigest()


def write_checkpoint(file: Path, outcome: dict[str, Any]) -> None:
    write_file(file, json.dumps({"outcome": outcome, "sha256": _checksum(outcome)}).encode(), overwrite=True)


def read_checkpoint(file: Path) -> dict[str, Any] | None:
    """None for a file that is missing or damaged, whose fit is then made again."""
    try:
        stored = json.loads(file.read_bytes())
        return dict(stored["outcome"]) if stored["sha256"] == _checksum(stored["outcome"]) else None
    except (OSError, ValueError, KeyError, TypeError):
        return None
