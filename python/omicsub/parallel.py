"""Threads: a large matrix is processed in blocks, so that temporaries stay small and the cores share the work."""

from __future__ import annotations

import ctypes
import os
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import cache, partial
from typing import TypeVar

from threadpoolctl import ThreadpoolController

CELLS_PER_BLOCK = 2**20
MOST_THREADS = 8  # by then memory, and not the cores, sets the pace
SPARE_LOCKS = 256
Piece = TypeVar("Piece")
Result = TypeVar("Result")
_threads_owner = os.getpid()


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


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


def _allowed_threads() -> int:
    return int(max((library["num_threads"] for library in _blas().info()), default=os.cpu_count() or 1))


def in_parallel(work: Callable[[Piece], Result], pieces: Sequence[Piece]) -> list[Result]:
    """Do NumPy's work on as many threads as its own products may use, which a user or a sweep can limit."""
    if len(pieces) < 2 or (threads := min(_allowed_threads(), len(pieces), MOST_THREADS)) < 2:
        return [work(piece) for piece in pieces]
    context = copy_context()  # which holds np.errstate
    single = partial(_blas().limit, limits=1)  # OpenBLAS's limit holds for the process, and MKL's for a thread
    with single(), ThreadPoolExecutor(threads, initializer=single) as pool:
        return list(pool.map(lambda piece: context.copy().run(work, piece), pieces))
