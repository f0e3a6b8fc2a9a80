"""The figures' fonts: a small one for Latin text, and further ones for scripts that matplotlib's own font lacks."""

from __future__ import annotations

import atexit
import re
import shutil
import tempfile
from functools import cache
from pathlib import Path

from fontTools import subset
from matplotlib import font_manager, get_data_path, rcParams
from matplotlib.figure import Figure
from matplotlib.text import Text

OWN_FONT = Path(get_data_path(), "fonts", "ttf", "DejaVuSans.ttf").resolve()
LATIN = frozenset(map(chr, range(256))) | set("\u2026\u2212\u2264")


def fit_fonts(figure: Figure) -> set[str]:
    """Give the figure's text any installed fonts that it needs. Return the characters that none has."""
    texts = figure.findobj(Text)
    if not LATIN.issuperset("".join(text.get_text() for text in texts)):
        return _add_fallbacks([text for text in texts if not text.get_text().isascii()])
    if not _latin_font().exists():  # a long session can outlive its temporary files
        _latin_font.cache_clear()
    fonts = {font.copy() for font in set(map(Text.get_fontproperties, texts))}
    own = {font for font in fonts if Path(font_manager.findfont(font)) == OWN_FONT}
    for font in map(Text.get_fontproperties, texts):
        if font in own:
            font.set_file(_latin_font())
    return set()


@cache
def _latin_font() -> Path:
    """Each PDF embeds the glyphs that it uses, and cutting them from the whole font takes ten times as long."""
    folder = tempfile.mkdtemp(prefix="omicsub-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    options = subset.Options(glyph_names=True, recommended_glyphs=True, legacy_kern=True)
    options.drop_tables += ["FFTM", "GDEF", "GPOS", "GSUB", "MATH"]  # the kern table is enough for Latin text
    cutter = subset.Subsetter(options)
    cutter.populate(text="".join(LATIN))
    with subset.load_font(OWN_FONT, options) as font:
        cutter.subset(font)
        font.save(path := Path(folder, OWN_FONT.name))
    return path


def _characters(path: str) -> set[str]:
    return set(map(chr, font_manager.get_font(path).get_charmap()))


def _add_fallbacks(texts: list[Text]) -> set[str]:
    lacking = set(re.sub(r"\s", "", "".join(text.get_text() for text in texts)))
    lacking -= _characters(font_manager.findfont(font_manager.FontProperties()))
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
