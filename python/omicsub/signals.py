"""Ending a command in order when it is told to stop."""

from __future__ import annotations

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

# A scheduler's time limit or `kill`, and a closed terminal. Windows has no SIGHUP.
STOP_SIGNALS = [member for member in signal.Signals if member.name in ("SIGTERM", "SIGHUP")]


@contextmanager
def exiting_on_signals() -> Iterator[None]:
    """Turn SIGTERM and SIGHUP into SystemExit, so that scratch folders and workers go as they do after Ctrl-C."""
    # A signal that the caller handles or ignores, as nohup does, stays theirs.
    taken = [number for number in STOP_SIGNALS if signal.getsignal(number) is signal.SIG_DFL]
    if threading.current_thread() is not threading.main_thread():
        taken = []

    def handle_all(handler: signal._HANDLER) -> None:
        for number in taken:
            signal.signal(number, handler)

    def stop(number: int, _frame: object) -> None:
        handle_all(signal.SIG_IGN)  # a second signal must not cut the cleaning short
        raise SystemExit(128 + number)

    handle_all(stop)
    try:
        yield
    finally:
        handle_all(signal.SIG_DFL)
