"""Fonts for names in scripts that matplotlib's own font lacks."""

from __future__ import annotations

import re

from matplotlib import font_manager, rcParams
from matplotlib.figure import Figure
from matplotlib.text import Text


def _characters(path: str) -> set[str]:
    return set(map(chr, font_manager.get_font(path).get_charmap()))


def fit_fonts(figure: Figure) -> set[str]:
    """Give the figure's text any installed fonts that it needs. Return the characters that none has."""
    texts = [text for text in figure.findobj(Text) if not text.get_text().isascii()]
    lacking = set(re.sub(r"\s", "", "".join(text.get_text() for text in texts)))
    lacking -= _characters(font_manager.findfont(font_manager.FontProperties())) if lacking else set()
    families = list(rcParams["font.family"])
    for font in sorted(font_manager.fontManager.ttflist, key=lambda font: (font.weight != 400, font.name)):
        if not lacking:
            break
        # A last-resort font has a box for every character, and an emoji font is not scalable.
        if not re.search("Last ?Resort|Emoji", font.name) and (found := lacking & _characters(font.fname)):
            families.append(font.name)
            lacking -= found
    for text in texts:
        text.set_fontfamily(families)
    return lacking
