"""Finding definitions and statements in source that has braces, without a parser for it."""

import re
from collections.abc import Iterator
from itertools import islice

from bench_pipeline.languages.profile import Syntax

_BRACKET = re.compile(r"[()\[\]{}]")


class Source:
    def __init__(self, text: str, syntax: Syntax) -> None:
        self.text = text
        self._syntax = syntax
        # The same length and lines, with comments and strings blanked.
        self.bare = re.sub(syntax.comments_and_strings, blanked, text)

    def definition(self, name: str) -> re.Match[str] | None:
        return next(self._definitions(name), None)

    def _definitions(self, name: str) -> Iterator[re.Match[str]]:
        pattern = self._syntax.definition.replace("{name}", re.escape(name))
        return re.finditer(pattern, self.bare, re.MULTILINE)

    @property
    def open_braces(self) -> int:
        return self.bare.count("{") - self.bare.count("}")

    def without_function(self, name: str) -> str:
        """With a top-level function blanked, so that the other lines keep their numbers."""
        for found in islice(self._definitions(name), 100):
            before = self.bare[: found.start()]
            body = self.bare.find("{", found.end() - 1)
            if before.count("{") == before.count("}") and body >= 0:
                end = closing(self.bare, body + 1) or len(self.text)
                return self._without([(found.start(), end + 1)])
        return self.text

    def without_demonstrations(self, entry_point: str) -> str:
        """Blank each top-level statement that calls the function, or uses what such a one made."""
        suspect, dropped = {entry_point, "main"}, []
        for start, end in self._statements():
            statement = self.bare[start:end]
            is_declaration = re.match(self._syntax.declaration, statement)
            value = re.match(
                r"(?:\w+ )+(\w+)\s*=(?!.*(=>|\bfunction\b|\bfn\b|\|))", statement, re.DOTALL
            )
            sets_a_property = re.match(r"\w++(?:\.\w++)++\s*+=[^=]", statement)
            if (is_declaration and not value) or sets_a_property:
                continue
            if suspect & set(re.findall(r"\w+", statement)) and not Source(
                statement, self._syntax
            ).definition(entry_point):
                dropped.append((start, end))
                suspect |= {value[1]} if value else set()
        return self._without(dropped)

    def _statements(self) -> Iterator[tuple[int, int]]:
        starts, depth, position = [], 0, 0
        for line in self.bare.split("\n"):
            if depth <= 0 and re.match(r"[^\s{})\].]", line):
                starts.append(position)
            depth += open_brackets(line)
            position += len(line) + 1
        return zip(starts, [*starts[1:], len(self.text)], strict=False)

    def _without(self, spans: list[tuple[int, int]]) -> str:
        pieces, position = [], 0
        for start, end in spans:
            pieces += [self.text[position:start], "\n" * self.text.count("\n", start, end)]
            position = end
        return "".join([*pieces, self.text[position:]])


def blanked(found: re.Match[str]) -> str:
    return re.sub(r"[^\n]", " ", found[0])


def open_brackets(bare: str) -> int:
    return sum(map(bare.count, "([{")) - sum(map(bare.count, ")]}"))


def closing(bare: str, start: int) -> int | None:
    """Where the bracket that is open at `start` closes."""
    depth = 1
    for bracket in _BRACKET.finditer(bare, start):
        depth += 1 if bracket[0] in "([{" else -1
        if depth == 0:
            return bracket.start()
    return None
