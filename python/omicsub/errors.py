"""The conditions that omicsub raises on purpose."""

from __future__ import annotations

import contextlib
import inspect
import warnings
from collections.abc import Collection, Iterable, Iterator
from numbers import Real
from pathlib import Path


class InputError(ValueError):
    """The input can't be used. The message names the cause and, where there is one, the fix."""


class DeviceError(InputError):
    """The GPU that was asked for can't be used, which says nothing about the data."""


class OmicsubWarning(UserWarning):
    """The result is usable, but there is something to know about it."""


class NoStructureWarning(OmicsubWarning):
    """The patients look like one population, so the subtypes are arbitrary cuts through it."""


def warn(message: str, category: type[Warning] = OmicsubWarning) -> None:
    """Warn, pointing at the caller's line and not at ours."""
    ours = str(Path(__file__).parent), contextlib.__file__  # whose decorators wrap our functions
    frame, level = inspect.currentframe(), 1
    while frame is not None and frame.f_code.co_filename.startswith(ours):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)


@contextlib.contextmanager
def collecting() -> Iterator[list[warnings.WarningMessage]]:
    """Gather the block's warnings in place of showing them."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", OmicsubWarning)
        yield caught


@contextlib.contextmanager
def once_each() -> Iterator[None]:
    """Give each of the block's warnings once, however often it was raised."""
    with collecting() as caught:
        yield
    for message, category in dict.fromkeys((str(warning.message), warning.category) for warning in caught):
        warn(message, category)


def listing(names: Iterable[object], most: int = 5) -> str:
    """Quote the first few names for a message."""
    quoted = [repr(str(name)) for name in names]
    rest = f" and {len(quoted) - most} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + rest


def require_choice(option: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{option} must be one of {listing(choices, len(choices))}, not {value!r}.")


def require_whole(option: str, value: object, least: int) -> int:
    """Accept 3 and 3.0, as R sends it, but not 2.5, True or "3"."""
    if isinstance(value, bool) or not isinstance(value, Real) or not float(value).is_integer() or value < least:
        raise InputError(f"{option} must be a whole number of at least {least}, not {value!r}.")
    return int(float(value))


def require_seed(seed: object) -> int:
    return require_whole("The seed", seed, 0)


def require_k(value: object) -> int:
    return require_whole("k, the number of subtypes,", value, 2)
