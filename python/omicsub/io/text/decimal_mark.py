"""Telling a decimal comma from a decimal point."""

from __future__ import annotations

from collections.abc import Iterable

from omicsub.errors import InputError, require_choice
from omicsub.spelling import MISSING, parse_number


def decimal_mark(cells: Iterable[str], separator: str, given: str | None) -> str:
    """Tell a decimal comma from a decimal point by the cells that only one of them can explain."""
    if given is not None:
        require_choice("decimal", given, (".", ","))
        return given
    evidence, doubtful, small_integers = {".": 0, ",": 0}, [], 0
    for cell in cells:
        if "." in cell or "," in cell:
            readings = [mark for mark in evidence if parse_number(cell, mark) is not None]
            if len(readings) == 1:
                evidence[readings[0]] += 1
            elif readings and cell.lower() not in MISSING:
                doubtful.append(cell)
            if max(evidence.values()) >= 100:
                break
        else:
            small_integers += len(cell) <= 3 and cell.isdecimal()
    # 7.250 among its like is a fraction to three places; among counts such as 12 and 980, it may be thousands.
    suspect = doubtful and ("," in doubtful[0] or separator == ";" or small_integers > len(doubtful) / 4)
    if suspect and not any(evidence.values()):
        raise InputError(f"{doubtful[0]!r} could be thousands or a fraction: set `decimal` to '.' or ','.")
    return max(evidence, key=evidence.__getitem__)
