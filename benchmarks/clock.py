"""Stopwatches."""

import subprocess
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path


def seconds(work, repeats=1):
    """The fastest of some runs."""
    durations = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        durations.append(time.perf_counter() - start)
    return min(durations)


def output(*command, folder=None):
    return subprocess.run(
        [str(word) for word in command], cwd=folder, check=True, capture_output=True, text=True
    ).stdout


def peak_gb():
    """This process's own peak, on Linux. getrusage would count its parent's too."""
    line = next(line for line in Path("/proc/self/status").read_text().splitlines() if line.startswith("VmHWM"))
    return int(line.split()[1]) / 2**20


def in_new_process(function, *arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()
