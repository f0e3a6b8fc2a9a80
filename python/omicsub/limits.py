"""The largest input that is accepted, checked before anything is allocated."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

from omicsub.errors import InputError

MOST_PATIENTS = 1_000_000
MOST_FEATURES = 5_000_000
MOST_FILE_BYTES = 64 * 2**30
MOST_SHEET_BYTES = 2 * 2**30  # a workbook is unpacked whole
OWN_CGROUPS, CGROUP_ROOT = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")
# By the controller's name, which is empty in version 2: the limit's file, the usage's, and the prefix in memory.stat.
CGROUP_FILES = {
    "": ("memory.max", "memory.current", ""),
    "memory": ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_"),
}


def check_shape(what: str, patients: int, features: int) -> None:
    for count, most, unit in ((patients, MOST_PATIENTS, "patients"), (features, MOST_FEATURES, "features")):
        if count > most:
            raise InputError(f"{what} has {count:,} {unit}; the limit is {most:,}.")


def check_file_size(size: int, most: int = MOST_FILE_BYTES) -> None:
    if size > most:
        raise InputError(f"The file, decompressed, is larger than the limit of {most // 2**30} GB.")


def _free_in_cgroups() -> Iterator[int]:
    """What each control group of this process leaves. SLURM sets its limit on a parent, and Docker on the root."""
    for line in OWN_CGROUPS.read_text().splitlines() if OWN_CGROUPS.exists() else []:
        _, controllers, own = line.split(":", 2)
        for controller in CGROUP_FILES.keys() & controllers.split(","):
            limit, usage, prefix = CGROUP_FILES[controller]
            group = Path(own.lstrip("/"))
            for folder in (CGROUP_ROOT / controllers / part for part in (group, *group.parents)):
                with suppress(OSError, ValueError):  # not visible from here, or a limit of "max"
                    free = int((folder / limit).read_text()) - int((folder / usage).read_text())
                    yield max(0, free + _page_cache(folder, prefix))


def _page_cache(cgroup: Path, prefix: str) -> int:
    """Files that were read count as used, but the kernel drops them when memory is needed."""
    lines = stat.read_text().splitlines() if (stat := cgroup / "memory.stat").exists() else []
    cached = (f"{prefix}active_file", f"{prefix}inactive_file")
    return sum(int(size) for name, size in map(str.split, lines) if name in cached)


def available_memory() -> int:
    """The bytes that this process can still take, within the machine's memory and its job's or container's limit."""
    return int(min([psutil.virtual_memory().available, *_free_in_cgroups()]))


def check_memory(what: str, needed_bytes: float) -> None:
    available = available_memory()
    if needed_bytes > available:
        raise InputError(
            f"{what} needs about {needed_bytes / 2**30:.1f} GB of memory, but {available / 2**30:.1f} GB are free: "
            "use fewer features or patients, or a machine, job or container with more memory."
        )
