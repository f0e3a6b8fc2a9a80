"""Numbers and missing values, as people and programs spell them."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable

from omicsub.errors import InputError, require_choice

_MISSING_WORDS = (
    "",
    "na",
    "n/a",
    "n.a.",
    "nan",
    "-nan",
    "null",
    "<na>",
    "#n/a",
    "#na",
    "-",
    "--",
    "'--",
    "\u2013",
    ".",
    "?",
)
_MISSING_NOTES = (
    "not available",
    "not applicable",
    "not evaluated",
    "not reported",
    "unknown",
    "discrepancy",
    "pending",
)
_SHEET_ERRORS = ("#div/0!", "#value!", "#num!", "#ref!", "#null!")
MISSING = frozenset(
    (*_MISSING_WORDS, *_SHEET_ERRORS, *(f"[{note}]" for note in _MISSING_NOTES), "not reported", "missing")
)
# In a column of numbers these mean that there is none, though in a column of text they can be a category.
MISSING_NUMBER = MISSING | {*_MISSING_NOTES, "none", "nd", "n.d."}
NO_NAME = ("", "-", "\u2013")  # what a row of units has where the others have their names
_TRUTH = {"true": 1.0, "false": 0.0}
_PLAIN = re.compile(r"[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf(inity)?)")
_GROUPED = {
    ".": re.compile(r"[-+]?[1-9]\d{0,2}([,'\u2019\s]\d{3})+(\.\d*)?"),
    ",": re.compile(r"[-+]?[1-9]\d{0,2}([.'\u2019\s]\d{3})+(,\d*)?"),
}


def folded(text: str) -> str:
    """Text without the differences of case, width and invisible characters."""
    return " ".join(unicodedata.normalize("NFKC", text).replace("\0", "").lower().split())


def parse_number(cell: str, decimal: str) -> float | None:
    """NaN for a missing value, and None for text."""
    text = folded(cell).replace("\u2212", "-")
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
