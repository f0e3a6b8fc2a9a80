"""Opening a text file or a worksheet as lines."""

from __future__ import annotations

import csv
import io
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import pandas as pd
from bs4.dammit import UnicodeDammit
from python_calamine import CalamineError
from xopen import xopen

from omicsub.errors import InputError, listing
from omicsub.files import PathLike
from omicsub.limits import MOST_SHEET_BYTES, check_file_size

SHEET_SUFFIXES = (".xlsx", ".xlsm", ".xls")
OPTION_SUFFIXES = {"sheet": SHEET_SUFFIXES, "layer": (".h5ad", ".h5mu")}
HEAD_BYTES = 2**22
NON_ASCII = bytes(range(128, 256))


def existing_file(path: PathLike) -> Path:
    file = Path(path).expanduser()
    if not file.is_file():
        raise InputError(f"There is no file at {str(path)!r}.")
    check_file_size(file.stat().st_size)
    return file


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put the file's name on whatever goes wrong while it is read."""
    try:
        yield
    except InputError as error:
        raise InputError(f"Can't read {str(path)!r}: {error}") from None
    except UnicodeError as error:
        raise InputError(f"Can't read {str(path)!r}: its text is not all in one encoding; save it as UTF-8.") from error
    except PermissionError as error:
        raise InputError(f"Can't read {str(path)!r}: permission denied.") from error
    except (OSError, EOFError, ValueError, zlib.error, zipfile.BadZipFile, csv.Error, CalamineError) as error:
        raise InputError(f"Can't read {str(path)!r}: it is cut short, damaged or not a table ({error}).") from error


def option_for(path: PathLike, option: str, value: str | None) -> str | None:
    """Of a `sheet` or `layer` that serves several files, what this one gets."""
    return value if Path(path).suffix.lower() in OPTION_SUFFIXES[option] else None


def refuse_unused(paths: Sequence[PathLike], **options: str | None) -> None:
    for option, value in options.items():
        if value is not None and all(option_for(path, option, value) is None for path in paths):
            suffixes = ", ".join(OPTION_SUFFIXES[option])
            raise InputError(f"`{option}` is only for {suffixes} files, not for {listing(list(map(str, paths)))}.")


def open_lines(path: Path, sheet: str | None) -> TextIO:
    refuse_unused([path], sheet=sheet)
    if path.suffix.lower() in SHEET_SUFFIXES:
        return io.StringIO(_worksheet(path, sheet).to_csv(sep="\t", header=False, index=False, lineterminator="\n"))
    with xopen(path, "rb", threads=0) as file:
        head = file.read(HEAD_BYTES)
    if len(head) == HEAD_BYTES:
        head = head.rstrip(NON_ASCII)  # so that it does not end inside a character
    if not head:
        raise InputError("it is empty.")
    encoding = UnicodeDammit(head, user_encodings=["utf-8", "windows-1252"]).original_encoding
    return xopen(path, "rt", threads=0, encoding=encoding or "utf-8")


def _worksheet(path: Path, sheet: str | None) -> pd.DataFrame:
    if path.suffix.lower() != ".xls":
        with zipfile.ZipFile(path) as archive:
            check_file_size(sum(member.file_size for member in archive.infolist()), MOST_SHEET_BYTES)
    sheets = pd.read_excel(path, sheet_name=None, header=None, dtype=object, na_filter=False, engine="calamine")
    filled = {name: cells for name, cells in sheets.items() if not cells.empty}
    if sheet is None and len(filled) <= 1:
        return next(iter(filled.values()), pd.DataFrame())
    if sheet not in filled:
        raise InputError(f"set `sheet` to one of its worksheets, {listing(filled, 20)}.")
    return filled[sheet]
