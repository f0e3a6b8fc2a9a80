"""Writing files so that a failure leaves nothing half-written."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from omicsub.errors import InputError, listing

PathLike = str | os.PathLike[str]


@contextmanager
def scratch_folder(beside: Path) -> Iterator[Path]:
    """A hidden folder on the same file system as `beside`, so that its files can move there atomically."""
    nearest = next(path for path in (beside, *beside.parents) if path.exists())
    try:
        with tempfile.TemporaryDirectory(prefix=".omicsub-", dir=nearest) as scratch:
            yield Path(scratch)
    except OSError as error:
        raise InputError(f"Can't write to {str(beside)!r}: {error.strerror or error}.") from error


def move(source: Path, destination: Path) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    source.replace(destination)


def write_file(path: PathLike, content: bytes, overwrite: bool) -> None:
    """Write one file that the user named."""
    target = Path(path).expanduser().absolute()
    refuse_existing([target], overwrite)
    with scratch_folder(target.parent) as scratch:
        (scratch / target.name).write_bytes(content)
        move(scratch / target.name, target)


def refuse_existing(paths: Iterable[Path], overwrite: bool) -> None:
    if not overwrite and (taken := [path for path in paths if path.exists()]):
        raise InputError(f"Won't replace {listing(taken, 3)}: choose another place, or set `overwrite`.")
