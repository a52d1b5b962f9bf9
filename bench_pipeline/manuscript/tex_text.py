"""Text that stays text under pdflatex, in any script, with no font beyond Latin Modern.

The source keeps each character. One that TeX lacks is declared in the preamble: as an outline from
the DejaVu fonts that come with matplotlib, or failing that as its code point in a box.
"""

import re
import unicodedata
from functools import cache
from pathlib import Path
from typing import Any

import matplotlib
from fontTools.pens.basePen import BasePen
from fontTools.ttLib import TTFont

# pylatexenc's table leaves [ ] * and ` bare, turns " into '', and needs fonts for Cyrillic.
_ESCAPES = {
    **{each: f"\\{each}" for each in "#$%&_{}"},
    # After a line break or an \item, these would be read as its options.
    **{each: f"{{{each}}}" for each in "[]*"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\textquotedbl{}",
    "`": r"\textasciigrave{}",
    "\N{MINUS SIGN}": r"\ensuremath{-}",
    "\N{NO-BREAK SPACE}": "~",
}
# What the T1 and TS1 encodings have of Latin-1, Latin Extended-A and punctuation.
_NATIVE = re.compile(
    "[\n -~\xa1-\u0125\u0128-\u0137\u0139-\u013e\u0141-\u0148\u014a-\u0165\u0168-\u017e"
    "\u2013\u2014\u2018\u2019\u201a\u201c-\u201e\u2020-\u2022\u2026\u2030\u20ac\u2122]"
)
_LONG_WORD, _LONG_RUN = 16, 22
_FONTS = ("DejaVuSerif.ttf", "DejaVuSans.ttf")
# DejaVu's letters are larger than Latin Modern's at the same size.
_SCALE = 0.88


def tex(text: str) -> str:
    """On one line. A long word, such as a digest or a path, may break."""
    plain = re.sub(r"[^\S\xa0]+", " ", unicodedata.normalize("NFC", text))
    # Control and formatting characters have nothing to show.
    shown = "".join(each for each in plain if unicodedata.category(each) not in ("Cc", "Cf", "Cs"))
    return " ".join(map(_word, shown.split(" ")))


def _word(word: str) -> str:
    pieces = [word]
    if len(word) > _LONG_WORD:
        pieces = [
            piece
            for run in re.split(r"(?<=[/_.,:=-])(?=[^\d])|(?<=[/_])", word)
            for piece in (re.findall(r".{1,4}", run) if len(run) > _LONG_RUN else [run])
        ]
    escaped = ("".join(_ESCAPES.get(each, each) for each in piece) for piece in pieces if piece)
    # A pair of these is a ligature.
    return re.sub(r"([-,'])(?=\1)", r"\1{}", r"\allowbreak{}".join(escaped))


def declarations(source: str) -> str:
    return "".join(
        f"\\DeclareUnicodeCharacter{{{ord(each):04X}}}{{{_drawn(each)}}}\n"
        for each in _foreign(source)
    )


def unprintable(source: str) -> list[str]:
    """The characters that the PDF shows by their code points."""
    return [each for each in _foreign(source) if r"\bpmissing" in _drawn(each)]


def _foreign(source: str) -> list[str]:
    return sorted(each for each in set(source) if not _NATIVE.match(each))


@cache
def _font(name: str) -> Any:
    return TTFont(Path(matplotlib.get_data_path()) / "fonts" / "ttf" / name)


@cache
def _drawn(character: str) -> str:
    if "VARIATION SELECTOR" in unicodedata.name(character, ""):
        return ""
    meaning = character.encode("utf-16-be").hex().upper()
    # Letter by letter from the left, Arabic or Hebrew would be printed wrong.
    is_leftward = unicodedata.bidirectional(character) in ("R", "AL")
    for font in () if is_leftward else map(_font, _FONTS):
        if name := font.getBestCmap().get(ord(character)):
            glyphs = font.getGlyphSet()
            glyphs[name].draw(pen := _Outline(glyphs))
            unit = _SCALE / font["head"].unitsPerEm
            path = f"q {unit:.6f} 0 0 {unit:.6f} 0 0 cm {' '.join(pen.steps)} f Q"
            return f"\\bpglyph{{{meaning}}}{{{glyphs[name].width * unit:.3f}}}{{{path}}}"
    return f"\\bpmissing{{{meaning}}}{{{ord(character):04X}}}"


class _Outline(BasePen):  # type: ignore[misc]
    """A glyph as PDF's path operators."""

    def __init__(self, glyphs: Any) -> None:
        super().__init__(glyphs)
        self.steps: list[str] = []

    def _step(self, operator: str, *points: tuple[float, float]) -> None:
        self.steps += [*(f"{x:.0f} {y:.0f}" for x, y in points), operator]

    def _moveTo(self, point: tuple[float, float]) -> None:
        self._step("m", point)

    def _lineTo(self, point: tuple[float, float]) -> None:
        self._step("l", point)

    def _curveToOne(self, *points: tuple[float, float]) -> None:
        self._step("c", *points)

    def _closePath(self) -> None:
        self._step("h")
