"""Progress of long work: silent for the first seconds, then a line every few seconds."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeVar

SECONDS_BETWEEN_LINES = 4.0
Item = TypeVar("Item")


@dataclass
class _Listener:
    show: Callable[[str], object]
    last_shown: float
    line: str = ""


_listener: ContextVar[_Listener | None] = ContextVar("listener", default=None)


def _to_stderr(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


@contextmanager
def reporting(verbose: bool = True, show: Callable[[str], object] = _to_stderr) -> Iterator[None]:
    """Send progress to `show`. The outermost caller decides, which is how R gets the lines."""
    own = _Listener(show if verbose else lambda _: None, time.monotonic())
    token = _listener.set(_listener.get() or own)
    try:
        yield
    finally:
        _listener.reset(token)


def track(items: Sequence[Item], stage: str) -> Iterator[Item]:
    """Iterate over `items`, reporting how far `stage` has come."""
    listener = _listener.get()
    if listener is None:
        yield from items
        return
    # Within another stage, the outer one's count is what tells how long is left.
    outer = listener.line
    try:
        for done, item in enumerate(items):
            listener.line = outer or f"{stage}: {done} of {len(items)}"
            if time.monotonic() - listener.last_shown >= SECONDS_BETWEEN_LINES:
                listener.last_shown = time.monotonic()
                listener.show(listener.line)
            yield item
    finally:
        listener.line = outer
