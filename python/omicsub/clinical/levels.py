"""The order of a clinical variable's categories, for tables, figures and a Cox model's reference alike."""

from __future__ import annotations

import re
from collections.abc import Callable

import pandas as pd

from omicsub.spelling import MISSING_NUMBER, folded

Rank = tuple[float, str]

_NUMERALS = {"i": 1, "ii": 2, "iii": 3, "iv": 4, "v": 5}
_PREFIX = r"(?:[a-z ]*(?:stage|grade|type|class|group)|[cpry]{0,2}[tnmg])? ?"
_STAGE = re.compile(_PREFIX + r"(?:(?<=t)(a|is)|(iv|i{1,3}|v|\d)( ?[a-es]\d?|is|mi)?)(?![a-z\d])(\D.*)?")
_RANGE = re.compile(r"(<|\u2264|under|below|>|\u2265|over|above)?=? ?(\d+(?:\.\d+)?)")
# Each scale from its lowest level; a level's synonyms are alternatives.
_WORD_SCALES = (
    ("none|no|negative|absent", "very low", "low", "intermediate|medium|moderate|mid|standard", "high", "very high"),
    ("none|no|negative|absent", "minimal", "mild|weak", "moderate", "severe|strong|marked"),
    ("well", "moderate(ly)?", "poor(ly)?", "undifferentiated|anaplastic"),
    ("favou?rable|good", "intermediate", "adverse|poor|unfavou?rable"),
    ("never", "former|ex|past", "current"),
)
_UNASSESSED = re.compile(_PREFIX + r"x|others?|indeterminate|discrepancy")


def _stage(text: str) -> Rank | None:
    """Stage IIB, pT1a, N2 or G3. The non-invasive Ta and Tis come before T1."""
    if not (found := _STAGE.fullmatch(text)):
        return None
    return (0.5, found[1]) if found[1] else (_NUMERALS.get(found[2]) or int(found[2]), (found[3] or "").strip())


def _range(text: str) -> Rank | None:
    """<50, 50-65 and >65."""
    found = _RANGE.match(text)
    return (float(found[2]), "" if found[1] in ("<", "\u2264", "under", "below") else "from") if found else None


def _signs(text: str) -> Rank | None:
    """-, +/-, + and ++."""
    return (text.count("+") - text.count("-") / 2, "") if re.fullmatch(r"[-+/\u2013]+", text) else None


def _on_scale(scale: tuple[str, ...]) -> Callable[[str], Rank | None]:
    return lambda text: next(((rank, "") for rank, words in enumerate(scale) if re.match(rf"({words})\b", text)), None)


_SCALES = (_stage, _range, _signs, *map(_on_scale, _WORD_SCALES))


def _plain(level: object) -> str:
    return folded(str(level).replace("_", " "))


def _natural(level: object) -> tuple[bool, list[str]]:
    """Alphabetical, but with 2 before 10, and "TX", "other" and "unknown" last."""
    text = _plain(level)
    unassessed = bool(_UNASSESSED.fullmatch(text)) or text in MISSING_NUMBER - {"none", "-", "\u2013"}
    return unassessed, [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", text)]


def in_level_order(column: pd.Series) -> pd.Series:
    """The column as a categorical, which is ordered where its levels are a scale. An order that was chosen stays."""
    column = column.astype("category").cat.remove_unused_categories()
    levels = list(column.cat.categories)
    if column.cat.ordered or not all(isinstance(level, str) for level in levels):
        return column
    if levels not in (sorted(levels), sorted(levels, key=str.casefold)):  # the defaults of pandas and of R
        return column
    levels.sort(key=_natural)
    assessed = [level for level in levels if not _natural(level)[0]]
    scales = ({level: rank for level in assessed if (rank := scale(_plain(level)))} for scale in _SCALES)
    ranks = max(scales, key=len)
    if len(ranks) < 2 or len(ranks) <= len(assessed) / 2:
        return column.cat.reorder_categories(levels)
    scale = sorted(ranks, key=ranks.__getitem__)
    return column.cat.reorder_categories(scale + [level for level in levels if level not in ranks], ordered=True)
