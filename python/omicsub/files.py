"""Writing files so that a failure leaves nothing half-written."""

from __future__ import annotations

import errno
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from omicsub.errors import InputError, listing

PathLike = str | os.PathLike[str]
SCRATCH_PREFIX, LOCK, UNFINISHED = ".omicsub-", "lock", "unfinished"
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def _unwritable(path: Path, error: OSError) -> InputError:
    return InputError(f"Can't write to {str(path)!r}: {error.strerror or error}.")


@contextmanager
def scratch_folder(beside: Path) -> Iterator[Path]:
    """A hidden folder on the same file system as `beside`, so that its files can move there atomically."""
    with ExitStack() as stack:
        try:
            nearest = next(path for path in (beside, *beside.parents) if path.exists())
            for folder in (nearest, nearest.parent):
                _remove_abandoned(folder)
            hidden = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix=SCRATCH_PREFIX, dir=nearest)))
            with suppress(OSError, NotImplementedError):  # some network file systems have no locks
                stack.enter_context(FileLock(hidden / LOCK))
            (scratch := hidden / UNFINISHED).mkdir()
        except OSError as error:
            raise _unwritable(beside, error) from error
        try:
            yield scratch
        except OSError as error:
            if error.errno in NO_ROOM or str(error.filename).startswith(str(scratch)):
                raise _unwritable(beside, error) from error
            raise


def _remove_abandoned(folder: Path) -> None:
    """Remove the scratch folders of killed processes. A live one has held its lock since before it made UNFINISHED."""
    for unfinished in folder.glob(f"{SCRATCH_PREFIX}*/{UNFINISHED}"):
        hidden = unfinished.parent
        with suppress(OSError, NotImplementedError):  # in use, or another user's
            if (hidden / LOCK).is_file() and not hidden.is_symlink():
                FileLock(hidden / LOCK).acquire(blocking=False).lock.release()
                shutil.rmtree(hidden)


def move(source: Path, destination: Path) -> None:
    try:
        destination.parent.mkdir(parents=True, exist_ok=True)
        source.replace(destination)
    except OSError as error:
        raise _unwritable(destination, error) from error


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
