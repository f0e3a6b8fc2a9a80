"""Numbers and missing values, as people and programs spell them."""

from __future__ import annotations

import re
from collections.abc import Iterable

from omicsub.errors import InputError, require_choice

_MISSING_WORDS = ("", "na", "n/a", "n.a.", "nan", "-nan", "null", "<na>", "#n/a", "#na", "-", "--", "'--", "\u2013", ".", "?")
_MISSING_NOTES = ("not available", "not applicable", "not evaluated", "not reported", "unknown", "discrepancy", "pending")
MISSING = frozenset((*_MISSING_WORDS, *(f"[{note}]" for note in _MISSING_NOTES), "not reported", "missing"))
# In a column of numbers these mean that there is none, though in a column of text they can be a category.
MISSING_NUMBER = MISSING | {*_MISSING_NOTES, "none", "nd", "n.d."}
_TRUTH = {"true": 1.0, "false": 0.0}
_PLAIN = re.compile(r"[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf(inity)?)")
_GROUPED = {
    ".": re.compile(r"[-+]?[1-9]\d{0,2}([,'\u2019\s]\d{3})+(\.\d*)?"),
    ",": re.compile(r"[-+]?[1-9]\d{0,2}([.'\u2019\s]\d{3})+(,\d*)?"),
}


def parse_number(cell: str, decimal: str) -> float | None:
    """NaN for a missing value, and None for text."""
    text = cell.strip().lower().replace("\u2212", "-")
    if text in MISSING_NUMBER:
        return float("nan")
    if _GROUPED[decimal].fullmatch(text):
        text = re.sub(rf"[^-+\d{decimal}]", "", text)
    elif decimal == "," and "." in text:
        return None
    text = text.replace(decimal, ".")
    return float(text) if _PLAIN.fullmatch(text) else _TRUTH.get(text)


def decimal_mark(cells: Iterable[str], separator: str, given: str | None) -> str:
    """Tell a decimal comma from a decimal point by the cells that only one of them can explain."""
    if given is not None:
        require_choice("decimal", given, (".", ","))
        return given
    evidence, doubtful = {".": 0, ",": 0}, ""
    for cell in cells:
        if "." in cell or "," in cell:
            readings = [mark for mark in evidence if parse_number(cell, mark) is not None]
            if len(readings) == 1:
                evidence[readings[0]] += 1
            elif readings and cell.lower() not in MISSING and ("," in cell or separator == ";"):
                doubtful = cell
            if max(evidence.values()) >= 100:
                break
    if doubtful and not any(evidence.values()):
        raise InputError(f"{doubtful!r} could be thousands or a fraction: set `decimal` to '.' or ','.")
    return max(evidence, key=evidence.__getitem__)
