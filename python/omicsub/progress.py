"""One progress bar for long work, where somebody is watching: in a terminal or a notebook, and never in a log."""

from __future__ import annotations

import multiprocessing
import os
import shutil
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from operator import length_hint
from types import SimpleNamespace
from typing import Any, Literal, TypeVar

from tqdm import tqdm

SILENT_SECONDS = 2.0
SECONDS_BETWEEN_DRAWS = 0.2
SECONDS_BETWEEN_TICKS = 0.5
COUNTED = "{desc} |{bar:12}| {n:,}/{total:,} [{elapsed}<{remaining}{postfix}]"
OPEN_ENDED = "{desc}: {n:,} [{elapsed}{postfix}]"
Item = TypeVar("Item")


@dataclass(eq=False)
class _Stage:
    name: str
    total: int  # 0 if unknown
    start: float
    done: int = 0

    def __str__(self) -> str:
        return f"{self.name}: {self.done:,}" + (f"/{self.total:,}" if self.total else "")


class _Bar(tqdm):
    """The outermost stage, whose count tells how long is left, and the innermost, which shows that work goes on."""

    monitor_interval = 0  # tqdm's own thread would outlive the call
    _lock = threading.RLock()  # and its own lock is a semaphore, which R would leak

    def __init__(self, stream: Any) -> None:
        self.stages: list[_Stage] = []
        self._lock = threading.RLock()  # one that Ctrl-C left held must not stop the next bar's clock
        self.owner = os.getpid(), threading.get_ident()
        columns, rows = shutil.get_terminal_size()
        super().__init__(
            file=stream,
            bar_format="Working [{elapsed}]",
            ncols=columns - 1,
            nrows=rows,
            leave=False,
            delay=SILENT_SECONDS,
            mininterval=SECONDS_BETWEEN_DRAWS,
            miniters=0,
            lock_args=(False,),  # Ctrl-C can leave the lock held, and the clock must not wait for it
        )

    @property
    def format_dict(self) -> dict[str, Any]:
        shown: dict[str, Any] = super().format_dict
        if stages := self.stages.copy():
            outer, *inner = stages
            shown |= {"prefix": outer.name, "n": outer.done, "total": outer.total or None}
            shown |= {"elapsed": time.monotonic() - outer.start, "postfix": str(inner[-1]) if inner else None}
            shown["bar_format"] = COUNTED if outer.total else OPEN_ENDED
        return shown

    @property
    def is_drawn(self) -> bool:
        return not self.disable and self.last_print_t >= self.start_t + self.delay

    def display(self, msg: str | None = None, pos: int | None = None) -> Any:
        """Blank the whole line at the end, since a terminal's ^C stands beyond the bar."""
        return super().display(" " * self.ncols if msg == "" else msg, pos)

    @contextmanager
    def ticking(self) -> Iterator[None]:
        """Keep the clock running through a long step, and give each warning a line of its own."""
        finished, show_warning = threading.Event(), warnings.showwarning

        def tick() -> None:
            while not finished.wait(SECONDS_BETWEEN_TICKS):
                self.update(0)

        def clear_and_show(*details: Any, **named: Any) -> None:
            with self._lock:
                if self.is_drawn:
                    self.clear()
                show_warning(*details, **named)

        (clock := threading.Thread(target=tick, daemon=True)).start()
        try:
            warnings.showwarning = clear_and_show
            yield
        finally:
            warnings.showwarning = show_warning
            finished.set()
            clock.join()


_bar: ContextVar[_Bar | Literal["quiet"]] = ContextVar("bar")


def _is_watched() -> bool:
    if multiprocessing.parent_process() or threading.current_thread() is not threading.main_thread():
        return False
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    # Jupyter's front ends offer to answer input(). nbconvert and the like, which nobody watches, don't.
    request = getattr(shell, "parent_header", None) or {}
    return bool(request.get("content", {}).get("allow_stdin") or getattr(sys.stderr, "isatty", bool)())


@contextmanager
def reporting(verbose: bool = True, show: Callable[[str], object] | None = None) -> Iterator[None]:
    """Draw the bar on stderr, or through `show`. The outermost caller decides. This is a decorator too."""
    with ExitStack() as stack:
        if _bar.get(None) is None:
            bar: _Bar | Literal["quiet"] = "quiet"
            if verbose and show:  # without the clock's thread, from which R must not be called
                bar = stack.enter_context(_Bar(SimpleNamespace(write=show)))
            elif verbose and _is_watched():
                bar = _Bar(sys.stderr)
                stack.enter_context(bar)
                stack.enter_context(bar.ticking())
            stack.callback(_bar.reset, _bar.set(bar))
        yield


def track(items: Iterable[Item], stage: str, total: int | None = None) -> Iterator[Item]:
    """Iterate over `items`, showing how far `stage` has come. Give `total` for an iterator, where it is known."""
    bar = _bar.get(None)
    if not isinstance(bar, _Bar) or bar.owner != (os.getpid(), threading.get_ident()):
        yield from items
        return
    bar.stages.append(own := _Stage(stage, total or length_hint(items), time.monotonic()))
    try:
        # A new stage is named at once: without the clock, the last one's name would stay through its first step.
        if not bar.update(0) and len(bar.stages) == 1 and bar.is_drawn:
            bar.refresh()
        for item in items:
            yield item
            own.done += 1
            bar.update(0)
    finally:
        bar.stages.remove(own)
