"""AnnData and MuData files, through their own packages."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from omicsub.errors import InputError

SUFFIXES = (".h5ad", ".h5mu")


def read_hdf5(path: Path) -> Any:
    try:
        import mudata
    except ImportError as error:
        raise InputError("this format needs the mudata package: install it with `pip install mudata`.") from error
    return mudata.read(path)
