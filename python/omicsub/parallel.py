"""Threads: a large matrix is processed in blocks, so that temporaries stay small and the cores share the work."""

from __future__ import annotations

import ctypes
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from functools import cache, partial
from typing import TypeVar

from threadpoolctl import ThreadpoolController

from omicsub.progress import track

CELLS_PER_BLOCK = 2**20
MOST_THREADS = 8  # by then memory, and not the cores, sets the pace
SPARE_LOCKS = 256
Piece = TypeVar("Piece")
Result = TypeVar("Result")
_threads_owner = os.getpid()
_allowance: ContextVar[int] = ContextVar("allowance", default=0)  # of threads, while the libraries are held to one


def limit_threads_if_forked() -> None:
    """A fork loses OpenMP's threads, and the child hangs or crashes if it asks for them: so it keeps to one.

    Python's own forks call this. R's do not, so each call from R does.
    """
    global _threads_owner
    if os.getpid() != _threads_owner:
        _threads_owner = os.getpid()
        libraries = ThreadpoolController()
        for llvm in libraries.select(prefix="libomp").lib_controllers:
            # LLVM's runtime empties its table of locks in the child, yet hands out the parent's places in it, on which
            # k-means crashes. Filling the table again makes those places valid.
            for _ in range(SPARE_LOCKS):
                llvm.dynlib.omp_init_nest_lock(ctypes.byref(ctypes.c_void_p()))
        libraries.select(internal_api=["openmp", "mkl"]).limit(limits=1)
        if torch := sys.modules.get("torch"):
            torch.set_num_threads(1)


if sys.platform != "win32":
    os.register_at_fork(after_in_child=limit_threads_if_forked)


def blocks(length: int, width: int, cells: int = CELLS_PER_BLOCK) -> list[slice]:
    """Slices of an axis of `length`, each covering about `cells` when the other axis has `width`."""
    step = max(1, cells // max(1, width))
    return [slice(start, min(start + step, length)) for start in range(0, length, step)]


def _libraries() -> ThreadpoolController:
    """Finding them is slow, so it is done again only after an import that brings another."""
    return _found_libraries(frozenset(name for name in ("scipy.linalg", "sklearn", "torch") if name in sys.modules))


@cache
def _found_libraries(_imported: frozenset[str]) -> ThreadpoolController:
    return ThreadpoolController()


def _allowed_threads() -> int:
    """As many as NumPy's own products may use, which a user or a sweep can limit."""
    if allowance := _allowance.get():
        return allowance
    blas = _libraries().select(user_api="blas").lib_controllers
    return max((library.num_threads for library in blas), default=os.cpu_count() or 1)


@contextmanager
def small_steps(spread: bool = True) -> Iterator[None]:
    """Hold BLAS and OpenMP to one thread, and `in_parallel` too unless it is to `spread` the work.

    Their threads spin while they wait. On small steps they gain nothing, and on a busy machine they lose much.
    """
    token = _allowance.set(_allowed_threads() if spread else 1)
    try:
        with _libraries().limit(limits=1):
            yield
    finally:
        _allowance.reset(token)


def in_parallel(work: Callable[[Piece], Result], pieces: Sequence[Piece], stage: str | None = None) -> list[Result]:
    """Spread NumPy's work over the allowed threads. With a `stage`, its progress is shown."""
    counted = track(pieces, stage) if stage else pieces
    if len(pieces) < 2 or (threads := min(_allowed_threads(), len(pieces), MOST_THREADS)) < 2:
        return [work(piece) for piece in counted]
    context = copy_context()  # which holds np.errstate
    context.run(_allowance.set, 1)
    single = partial(_libraries().limit, limits=1)  # MKL's and OpenMP's limits hold for one thread
    with small_steps(), ThreadPoolExecutor(threads, initializer=single) as pool:
        try:
            results = pool.map(lambda piece: context.copy().run(work, piece), pieces)
            return [result for _, result in zip(counted, results, strict=True)]
        finally:
            pool.shutdown(cancel_futures=True)  # after Ctrl-C
