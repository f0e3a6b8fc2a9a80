"""How a section of the report says that it has nothing to show."""

from collections.abc import Iterator
from contextlib import contextmanager

from omicsub.errors import InputError


class SectionSkipped(Exception):
    """The inputs don't support this section. The page gives the message as the reason."""


@contextmanager
def skipping(unless: bool = False) -> Iterator[None]:
    """What the report tries by itself may prove impossible. What the user asked for by name stays an error."""
    try:
        yield
    except InputError as reason:
        if unless:
            raise
        raise SectionSkipped(str(reason)) from reason
