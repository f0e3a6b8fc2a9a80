"""The largest input that is accepted, checked before anything is allocated."""

from __future__ import annotations

import psutil

from omicsub.errors import InputError

MOST_PATIENTS = 1_000_000
MOST_FEATURES = 5_000_000
MOST_FILE_BYTES = 64 * 2**30
MOST_SHEET_BYTES = 2 * 2**30  # a workbook is unpacked whole


def check_shape(what: str, patients: int, features: int) -> None:
    for count, most, unit in ((patients, MOST_PATIENTS, "patients"), (features, MOST_FEATURES, "features")):
        if count > most:
            raise InputError(f"{what} has {count:,} {unit}; the limit is {most:,}.")


def check_file_size(size: int, most: int = MOST_FILE_BYTES) -> None:
    if size > most:
        raise InputError(f"The file, decompressed, is larger than the limit of {most // 2**30} GB.")


def check_memory(what: str, needed_bytes: float) -> None:
    available = psutil.virtual_memory().available
    if needed_bytes > available:
        raise InputError(
            f"{what} needs about {needed_bytes / 2**30:.1f} GB of memory, but {available / 2**30:.1f} GB are free: "
            "use fewer features or patients, or a larger machine."
        )
