import io
import sys
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from types import SimpleNamespace

import pytest

from omicsub import progress
from omicsub.errors import collecting
from omicsub.progress import reporting, track


class Terminal(io.StringIO):
    def isatty(self):
        return True

    def screen(self):
        """The lines that are left to see."""
        lines = []
        for written in self.getvalue().split("\n"):
            line = ""
            for part in written.split("\r"):
                line = part + line[len(part) :]
            lines.append(line.rstrip())
        return lines


@pytest.fixture
def stderr(monkeypatch):
    """Call it in the test, since pytest sets its own stderr after the fixtures."""
    monkeypatch.setattr(progress, "SILENT_SECONDS", 0)
    monkeypatch.setattr(progress, "SECONDS_BETWEEN_DRAWS", 0)
    monkeypatch.setenv("COLUMNS", "80")

    def install(kind=Terminal):
        monkeypatch.setattr(sys, "stderr", kind())
        return sys.stderr

    return install


@reporting()
def work():
    return [list(track(range(3), "Inner")) for _ in track(iter("ab"), "Outer", 2)]


def test_stages_share_one_line_that_is_cleared(stderr):
    terminal, threads = stderr(), threading.active_count()
    assert work() == [[0, 1, 2]] * 2
    assert any(all(part in line for part in ("Outer", "1/2", "Inner: 2/3")) for line in terminal.getvalue().split("\r"))
    assert terminal.screen() == [""]
    assert threading.active_count() == threads


def test_the_silence_is_counted_from_the_start_of_the_call(stderr, monkeypatch):
    terminal = stderr()
    monkeypatch.setattr(progress, "SILENT_SECONDS", 100)
    with reporting():
        work()
        assert not terminal.getvalue()
        progress._bar.get().start_t -= 100
        work()
    assert "Outer" in terminal.getvalue()


def test_the_clock_runs_through_a_long_step(stderr, monkeypatch):
    ticked = threading.Event()

    class Watching(Terminal):
        def write(self, text):
            if "Working" in text and threading.current_thread() is not threading.main_thread():
                ticked.set()

    stderr(Watching)
    monkeypatch.setattr(progress, "SECONDS_BETWEEN_TICKS", 0.001)
    with reporting():
        assert ticked.wait(10)


def test_logs_quiet_calls_threads_and_workers_show_nothing(stderr, monkeypatch):
    log = stderr(io.StringIO)
    work()
    shared = stderr()
    with reporting(), ThreadPoolExecutor(1) as pool:
        pool.submit(work).result()
        pool.submit(copy_context().run, work).result()
    assert "Outer" not in shared.getvalue()
    terminal = stderr()
    with reporting(verbose=False):
        work()
    monkeypatch.setattr("multiprocessing.parent_process", object)
    work()
    assert log.getvalue() == terminal.getvalue() == ""


@pytest.mark.parametrize("attended", [True, False])
def test_a_notebook_has_a_bar_unless_it_runs_unattended(stderr, monkeypatch, attended):
    cell, shell = stderr(io.StringIO), SimpleNamespace(parent_header={"content": {"allow_stdin": attended}})
    monkeypatch.setitem(sys.modules, "IPython", SimpleNamespace(get_ipython=lambda: shell))
    work()
    assert ("Outer" in cell.getvalue()) == attended


def test_an_interrupt_clears_the_bar_of_a_loop_that_is_still_held(stderr):
    terminal, steps = stderr(), track((step for step in range(3)), "Stage")

    @reporting()
    def interrupted():
        next(steps)
        assert terminal.screen() == ["Stage: 0 [00:00]"]
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert terminal.screen() == [""]


def test_a_warning_gets_its_own_line_and_can_still_be_collected(stderr):
    terminal = stderr()
    with warnings.catch_warnings(action="always"):
        warnings.showwarning = lambda message, *_: print(message, file=sys.stderr)
        with reporting():
            warnings.warn("shown", stacklevel=1)
            with collecting() as caught:
                warnings.warn("collected", stacklevel=1)
    assert terminal.screen() == ["shown", ""]
    assert len(caught) == 1
