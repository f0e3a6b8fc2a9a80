"""A folder of results, with a manifest of what omicsub wrote there. Nothing else is ever replaced or removed."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from omicsub.errors import InputError, listing
from omicsub.files import PathLike, move, refuse_existing, scratch_folder

MANIFEST = ".omicsub.json"


@dataclass(frozen=True)
class Entry:
    """One file in the manifest."""

    result: str  # what it belongs to, such as "run" or "predict"
    sha256: str  # once the user has changed the file, it is theirs
    made_from: list[str]  # files of the same folder: replacing one makes this file stale


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class ResultsFolder:
    """`inputs` are the files that the new result is read from; they stay even if omicsub wrote them."""

    def __init__(self, path: PathLike, overwrite: bool, inputs: Iterable[PathLike] = ()) -> None:
        self.path, self.overwrite = Path(path).expanduser().resolve(), overwrite
        self.inputs = sorted(filter(None, (self._name_within(Path(file).expanduser()) for file in inputs)))

    def _name_within(self, file: Path) -> str | None:
        file = file.resolve()
        return file.relative_to(self.path).as_posix() if self.path in file.parents else None

    def own_files(self) -> dict[str, Entry]:
        """The manifest's files that are still as omicsub left them."""
        try:
            listed = {name: Entry(**entry) for name, entry in json.loads((self.path / MANIFEST).read_bytes()).items()}
        except (OSError, ValueError, TypeError, AttributeError):
            return {}
        return {
            name: entry
            for name, entry in listed.items()
            if self._name_within(file := self.path / name) == name and file.is_file() and _sha256(file) == entry.sha256
        }

    def check_free(self, names: Iterable[str]) -> None:
        """Refuse unless files of these names can be written without loss."""
        self._check_free(names, self.own_files())

    def _check_free(self, names: Iterable[str], own: dict[str, Entry]) -> None:
        taken = sorted(name for name in names if os.path.lexists(self.path / name))
        if needed := [self.path / name for name in taken if name in self.inputs]:
            raise InputError(f"Won't replace the input {listing(needed, 3)}: write the results to another place.")
        if foreign := [self.path / name for name in taken if name not in own]:
            raise InputError(
                f"Won't replace {listing(foreign, 3)}, which omicsub has no record of writing, or which was changed "
                "since: move it away, or write the results to another place."
            )
        refuse_existing([self.path / name for name in taken], self.overwrite)

    @contextmanager
    def writing(self, result: str) -> Iterator[Path]:
        """Yield a scratch folder. If the block succeeds, its files take the place of the earlier `result`."""
        with scratch_folder(self.path) as scratch:
            yield scratch
            files = {path.relative_to(scratch).as_posix(): path for path in scratch.rglob("*") if path.is_file()}
            own = self.own_files()
            self._check_free(files, own)
            stale = self._stale(own, result, set(files)) if self.overwrite else set()
            manifest = {name: entry for name, entry in own.items() if name not in stale}
            manifest |= {name: Entry(result, _sha256(path), self.inputs) for name, path in files.items()}
            (scratch / MANIFEST).write_text(json.dumps(dict(sorted(manifest.items())), default=vars, indent=1))
            for name in [*files, MANIFEST]:
                move(scratch / name, self.path / name)
            for name in stale:
                (self.path / name).unlink()

    def _stale(self, own: dict[str, Entry], result: str, new: set[str]) -> set[str]:
        """The rest of the earlier result, and whatever was made from it."""
        earlier = {name for name, entry in own.items() if entry.result == result} - set(self.inputs)
        derived = {name for name, entry in own.items() if (earlier | new) & set(entry.made_from)}
        return (earlier | derived) - new - set(self.inputs)
