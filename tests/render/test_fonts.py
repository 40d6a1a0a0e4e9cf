"""A plot's labels are drawn in whatever installed font has their characters."""

from pathlib import Path

import matplotlib
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib.font_manager import fontManager

import bayesdraw

LABEL = "लाल"
NOTE = "no installed font has every character"


@pytest.fixture
def installed(monkeypatch):
    """The paths of the system's fonts, none of which matplotlib has listed yet."""
    paths = []
    own = [font for font in fontManager.ttflist if font.fname.startswith(matplotlib.get_data_path())]
    monkeypatch.setattr(fontManager, "ttflist", own)
    monkeypatch.setattr("bayesdraw.render.fonts.findSystemFonts", lambda: paths)
    return paths


def font_of_triangles(name, characters):
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    pen.lineTo((250, 700))
    pen.lineTo((500, 0))
    pen.closePath()
    glyphs = dict.fromkeys([".notdef", "triangle"], pen.glyph())
    font = FontBuilder(1000)
    font.setupGlyphOrder(list(glyphs))
    font.setupCharacterMap(dict.fromkeys(map(ord, characters), "triangle"))
    font.setupGlyf(glyphs)
    font.setupHorizontalMetrics(dict.fromkeys(glyphs, (600, 0)))
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupNameTable({"familyName": name, "styleName": "Medium", "psName": name})
    font.setupOS2(usWeightClass=500)  # as some Chinese fonts have no regular weight
    font.setupPost()
    font.save(f"{name}.ttf")
    return str(Path(f"{name}.ttf").resolve())


def test_a_label_is_drawn_in_the_font_that_has_all_of_it(bd, write, installed, caplog):
    installed += [write("damaged", "a.ttf"), font_of_triangles("Half", LABEL[0]), font_of_triangles("Whole", LABEL)]
    write(f"hypotheses: {{{LABEL}: [x], b: [x, y]}}")
    assert bd("run s.yaml --observe x --plot p.png")[::2] == (0, "")
    assert caplog.messages == []
    picture = bayesdraw.run("s.yaml", observed=["x"]).figure()
    labels = [text for text in picture.findobj(matplotlib.text.Text) if text.get_text() == LABEL]
    assert {tuple(text.get_fontfamily()) for text in labels} == {("sans-serif", "Whole")}


def test_without_such_a_font_there_is_a_note(bd, write, installed):
    assert NOTE in bd("run --observe x --plot p.png", write(f"hypotheses: {{{LABEL}: [x], b: [x, y]}}")).err
