"""Which line of a TOML file sets a key. tomllib keeps no positions."""

import re

from bench_pipeline.files.validation import KeyPath

TOML_KEY = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""


def toml_line(text: str, keys: KeyPath) -> int | None:
    """The line that sets as much of the path of keys as any line does."""
    seen: dict[str, int] = {}
    table: list[str | int] = []
    best, best_depth = None, 0
    for number, line in enumerate(text.split("\n"), start=1):
        if header := re.match(r"\s*(\[\[?)\s*([\w.\"-]+)\s*\]", line):
            table = []
            for name in header[2].replace('"', "").split("."):
                if header[1] == "[[" and name == header[2].rpartition(".")[2]:
                    seen[name] = seen.get(name, -1) + 1
                table += [name, seen[name]] if name in seen else [name]
            place = table
        elif key := re.match(r"\s*\"?([\w -]+?)\"?\s*[=.]", line):
            place = [*table, key[1]]
        else:
            continue
        depth = min(len(place), len(keys))
        if depth > best_depth and place[:depth] == list(keys[:depth]):
            best, best_depth = number, depth
    return best
