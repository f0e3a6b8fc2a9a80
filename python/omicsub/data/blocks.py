"""Walking a large matrix in pieces, so that temporaries stay small."""

from __future__ import annotations

CELLS_PER_BLOCK = 2**20


def blocks(length: int, width: int, cells: int = CELLS_PER_BLOCK) -> list[slice]:
    """Slices of an axis of `length`, each covering about `cells` when the other axis has `width`."""
    step = max(1, cells // max(1, width))
    return [slice(start, min(start + step, length)) for start in range(0, length, step)]
