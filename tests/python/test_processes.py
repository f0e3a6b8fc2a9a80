"""Signals, forks and a single CPU, each in a process of its own."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from functools import partial

import psutil
import pytest

from omicsub.files import write_file
from omicsub.signals import exiting_on_signals

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs fork, SIGHUP and CPU affinity")

LONG_SWEEP = "-m omicsub sweep --omic a.csv -k 2 --methods mcca --resamples 3000 --jobs 2 --checkpoint kept"
FORK_AFTER_FITTING = """
import multiprocessing, omicsub
from omicsub.models.registry import METHODS, build
omics = omicsub.simulate_cohort(40, (60, 40), 2, effect=3)[0]
def fit(method):
    return build(method, n_clusters=2).fit(omics).labels_.tolist()
in_parent = list(map(fit, METHODS))
with multiprocessing.get_context("fork").Pool(1) as pool:
    assert pool.map_async(fit, METHODS).get(300) == in_parent
"""
ONE_CPU = """
import os, omicsub
os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
assert len(omicsub.sweep({"a": omicsub.simulate_cohort(40)[0]}, [2, 3], "mcca", n_jobs=-1)) == 80
"""


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@contextmanager
def sweeping(cohort, folder):
    """A sweep whose first fit is finished. None of its processes may outlive the block."""
    cohort[0]["omic1"].to_csv(folder / "a.csv")
    hear_hangups = partial(signal.signal, signal.SIGHUP, signal.SIG_DFL)  # the tests may run under nohup
    with psutil.Popen([sys.executable, *LONG_SWEEP.split()], cwd=folder, preexec_fn=hear_hangups) as command:
        try:
            wait_until(lambda: any(folder.glob("kept/*.json")))
            children = command.children(recursive=True)
            yield command
        finally:
            if not has_ended(command):
                command.kill()
    assert len(children) >= 2
    wait_until(lambda: all(map(has_ended, children)))


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_stopped_command_leaves_no_hidden_folder_and_no_worker(name, cohort, tmp_path):
    with sweeping(cohort, tmp_path) as command:
        command.send_signal(number := getattr(signal, name))
        assert command.wait(120) == 128 + number
    assert not list(tmp_path.rglob(".omicsub-*"))


def test_a_killed_commands_folder_goes_at_the_next_write_but_not_before(cohort, tmp_path):
    with sweeping(cohort, tmp_path):
        write_file(tmp_path / "first", b"", overwrite=False)
    assert list(tmp_path.glob(".omicsub-*"))
    write_file(tmp_path / "second", b"", overwrite=False)
    assert not list(tmp_path.glob(".omicsub-*"))


def test_nohup_still_holds_and_the_handlers_are_put_back():
    before = signal.signal(signal.SIGHUP, signal.SIG_IGN), signal.getsignal(signal.SIGTERM)
    with exiting_on_signals():
        signal.raise_signal(signal.SIGHUP)
    assert (signal.signal(signal.SIGHUP, before[0]), signal.getsignal(signal.SIGTERM)) == (signal.SIG_IGN, before[1])


@pytest.mark.parametrize(
    "script",
    [FORK_AFTER_FITTING, f"import torch{FORK_AFTER_FITTING}", ONE_CPU],
    # scikit-learn changes what LLVM's OpenMP does at a fork, unless torch has started it before.
    ids=["after a fork", "after a fork, with torch first", "on one CPU"],
)
def test_fits_finish(script):
    threads = {"OMP_NUM_THREADS": "2", "OMP_WAIT_POLICY": "passive"}
    assert subprocess.run([sys.executable, "-c", script], env=os.environ | threads).returncode == 0
