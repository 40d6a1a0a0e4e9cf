"""Installed fonts for the characters that a figure's own font lacks, as in a Hindi or Chinese label."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from matplotlib.figure import Figure
from matplotlib.font_manager import FontEntry, findfont, findSystemFonts, fontManager
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

_REGULAR = 400  # a font's weight
_UNREADABLE = (OSError, RuntimeError, ValueError)  # a font that was removed, is damaged, or holds only pictures


def with_fallback_fonts(figure: Figure) -> Figure:
    texts = [text for text in figure.findobj(Text) if not text.get_text().isascii()]
    missing: set[str] = set()
    for text in texts:
        characters = set(text.get_text()) - {"\n"}
        missing |= characters - _drawn_by(findfont(text.get_fontproperties()), characters)
    if missing:
        families = list(_families_for(missing))
        for text in texts:
            text.set_fontfamily([*text.get_fontfamily(), *families])
    return figure


def _drawn_by(path: str, characters: set[str]) -> set[str]:
    with suppress(*_UNREADABLE):
        font = FT2Font(path)
        return {character for character in characters if font.get_char_index(ord(character))}
    return set()


def _families_for(missing: set[str]) -> Iterator[str]:
    """Each time, the font that has most of what is still missing, so that a word is not split between fonts."""
    offers = [(font, _drawn_by(font.fname, missing)) for font in _installed()]
    while offers := [(font, drawn & missing) for font, drawn in offers if drawn & missing]:
        font, drawn = max(offers, key=lambda offer: len(offer[1]))
        if font.weight != _REGULAR:  # list it as regular too, or matplotlib complains at each use
            fontManager.ttflist.append(replace(font, weight=_REGULAR))
        yield font.name
        missing = missing - drawn


def _installed() -> list[FontEntry]:
    """Those most like the figure's own come first."""
    # matplotlib lists the fonts once, and would never see one that was installed later.
    for path in set(findSystemFonts()) - {font.fname for font in fontManager.ttflist}:
        with suppress(*_UNREADABLE):
            fontManager.addfont(path)
    # A "last resort" font has only a box for each character.
    fonts = [font for font in fontManager.ttflist if "lastresort" not in font.name.lower().replace(" ", "")]
    return sorted(fonts, key=lambda font: (font.weight != _REGULAR, "Sans" not in font.name, font.name))
