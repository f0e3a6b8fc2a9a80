"""Writing files so that a failure leaves nothing half-written."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from omicsub.errors import InputError, listing

PathLike = str | os.PathLike[str]


@contextmanager
def staging(folder: PathLike, overwrite: bool, supersedes: Sequence[str] = ()) -> Iterator[Path]:
    """Yield a scratch folder whose files move into `folder`, each atomically, if the block succeeds.

    `supersedes` names files of an earlier result that must not outlive it.
    """
    target = Path(folder).expanduser().absolute()
    nearest = next(path for path in (target, *target.parents) if path.exists())
    try:
        with tempfile.TemporaryDirectory(prefix=".omicsub-", dir=nearest) as scratch:
            yield Path(scratch)
            moves = {path: target / path.relative_to(scratch) for path in Path(scratch).rglob("*") if path.is_file()}
            refuse_existing(list(moves.values()), overwrite)
            for source, destination in moves.items():
                destination.parent.mkdir(parents=True, exist_ok=True)
                source.replace(destination)
            if overwrite:
                for stale in {target / name for name in supersedes} - set(moves.values()):
                    stale.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Can't write to {str(folder)!r}: {error.strerror or error}.") from error


def refuse_existing(paths: list[Path], overwrite: bool) -> None:
    if not overwrite and (taken := [path for path in paths if path.exists()]):
        raise InputError(f"Won't replace {listing(taken, 3)}: choose another place, or set `overwrite`.")
