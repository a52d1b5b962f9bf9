"""Which line of a TOML file sets a key. tomllib keeps no positions."""

import re
from collections.abc import Iterator

from bench_pipeline.files.validation import KeyPath

_STRING = r""""(?:[^"\\\n]|\\.)*+"|'[^'\n]*+'"""
_LONG_STRING = r'''"""(?s:[^"\\]|\\.|"(?!""))*+"{3,5}''' + r"""|'''(?s:.*?)'{3,5}"""
TOML_KEY = rf"(?:[\w-]++|{_STRING})"
_TOKEN = rf"{_LONG_STRING}|{_STRING}|#.*|[\[\]{{}}\n]"
_OPENING = rf"[ \t]*(\[{{0,2}})[ \t]*({TOML_KEY}(?:[ \t]*\.[ \t]*{TOML_KEY})*)"

_Place = tuple[str | int, ...]


def toml_line(text: str, keys: KeyPath) -> int | None:
    """The first line that sets as much of the path of keys as any line does."""
    best, best_depth = None, 0
    for number, place in _places(text):
        depth = min(len(place), len(keys))
        if depth > best_depth and place[:depth] == tuple(keys[:depth]):
            best, best_depth = number, depth
    return best


def _places(text: str) -> Iterator[tuple[int, _Place]]:
    """What each line sets. A table of an array is named by its position, as pydantic names it."""
    table: _Place = ()
    last_positions: dict[_Place, int] = {}
    for number, statement in _statements(text):
        if not (opening := re.match(_OPENING, statement)):
            continue
        brackets, names = opening[1], [key.strip("\"'") for key in re.findall(TOML_KEY, opening[2])]
        if not brackets:
            yield from ((number, (*table, *names[: n + 1])) for n in range(len(names)))
            continue
        table = ()
        for depth, name in enumerate(names, start=1):
            table += (name,)
            if brackets == "[[" and depth == len(names):
                last_positions[table] = last_positions.get(table, -1) + 1
            if table in last_positions:
                table += (last_positions[table],)
        yield number, table


def _statements(text: str) -> Iterator[tuple[int, str]]:
    """Each with its first line. A string or an array may go on over several."""
    number, start, depth = 1, 0, 0
    for token in re.finditer(_TOKEN, text + "\n"):
        depth += (token[0] in ("[", "{")) - (token[0] in ("]", "}"))
        if token[0] == "\n" and not depth:
            yield number, text[start : token.start()]
            number, start = number + text.count("\n", start, token.end()), token.end()
