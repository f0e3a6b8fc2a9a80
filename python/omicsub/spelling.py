"""Names, numbers and missing values, as people and programs spell them."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable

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
NOT_KNOWN = frozenset(("unknown", "not known", "not available"))  # never a category of a clinical variable
NO_NAME = ("", "-", "\u2013")  # what a row of units has where the others have their names
SUMMARIES = ("total", "totals", "grand total", "sum", "mean", "average")  # a spreadsheet's last row or column
_TRUTH = {"true": 1.0, "false": 0.0}
_PLAIN = re.compile(r"[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf(inity)?)")
_NOT_PLAIN = bytes(code for code in range(128) if not chr(code).isalnum())
_PLUS = re.compile(r"'?(\++|\+/-)|1\+")
_FORMULA = re.compile(r"'*[-=+@\t\r]")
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


def minus_signs(cells: Iterable[str]) -> set[str]:
    """The dashes that mean "negative" and not "missing", as they do in a column that also has + or ++."""
    return {"-", "\u2013"} if any(_PLUS.fullmatch(cell) for cell in set(cells)) else set()


def plain_name(name: object) -> str:
    """A column's name without what varies between sources: case, spaces and punctuation."""
    return str(name).lower().encode("ascii", "ignore").translate(None, _NOT_PLAIN).decode()


def name_text(name: object) -> str:
    """Numbered patients and genes arrive as floats from R, from spreadsheets and from columns with a gap."""
    return str(int(name) if isinstance(name, float) and name.is_integer() else name)


def escape(cell: object) -> object:
    """Keep a spreadsheet from running text as a formula."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def unescape(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text
