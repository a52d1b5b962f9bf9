"""Source as top-level statements: by the profile's grammar, or else by brackets and indentation."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from bench_pipeline.languages import scopes
from bench_pipeline.languages.grammars import parsed, query
from bench_pipeline.languages.profile import Syntax

_BRACKET = re.compile(r"[()\[\]{}]")
_ASSIGNS = re.compile(r"([^(=\n]{1,300})=(?![=>])\s*")
_A_FUNCTION = re.compile(
    r"(async\s*)?(function\b|fn\b|class\b|lambda\b|proc\b|->|\||(<.*>)?\([^)]*\)[^=;\n]*=>|\w+\s*=>)"
)
_A_TYPE = re.compile(r"\b(?:class|struct|enum|type|interface|trait|module)\s+(\w+)")
# A line that starts so belongs to the statement above it.
_GOES_ON = r"[\s{})\].]|(?:end|else|elseif|elsif|until|when|rescue|ensure|fi|done|esac)\b"
# A `value` is worked out when the program starts, and a `definition` only when it is used.
_Kind = Literal["import", "definition", "value", "action"]


@dataclass(frozen=True)
class Statement:
    start: int
    end: int
    text: str
    # With comments and strings blanked.
    bare: str
    kind: _Kind
    names: frozenset[str]
    # With its parameters, local variables and members blanked too.
    outward: str

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(scopes.WORD.findall(self.outward))

    @cached_property
    def calls(self) -> frozenset[str]:
        return frozenset(re.findall(r"(?<![\w.])(\w++)\s*+\(", self.outward))


class Source:
    def __init__(self, text: str, syntax: Syntax) -> None:
        self.text = text
        self._syntax = syntax
        self._parsed = parsed(syntax.grammar, text) if syntax.grammar else None
        if self._parsed:
            self._not_code = self._parsed.not_code
        else:
            self._not_code = [e.span() for e in re.finditer(syntax.comments_and_strings, text)]
        # The same length and lines, with comments and strings blanked.
        self.bare = _edited(text, self._not_code, " ")

    @property
    def is_well_formed(self) -> bool:
        """As far as a grammar says so."""
        return self._parsed is not None

    def definition(self, name: str) -> re.Match[str] | None:
        return self._definition_in(self.bare, name)

    def _definition_in(self, bare: str, name: str) -> re.Match[str] | None:
        pattern = self._syntax.definition.replace("{name}", re.escape(name))
        return re.search(pattern, bare, re.MULTILINE) if name in bare else None

    @property
    def open_braces(self) -> int:
        return self.bare.count("{") - self.bare.count("}")

    @cached_property
    def statements(self) -> list[Statement]:
        found = self._parsed.statements if self._parsed else [(at, None) for at in self._starts()]
        ends = [*(start for start, _ in found[1:]), len(self.text)]
        return [
            self._statement(at, end, names) for (at, names), end in zip(found, ends, strict=False)
        ]

    def mentions(self, name: str) -> bool:
        return name in scopes.WORD.findall(self.bare)

    def rewritten(self, pattern: str, replacement: str) -> str:
        """As `re.sub` has it, but a match never starts inside a string or a comment."""
        search, pieces, done, position = re.compile(pattern, re.MULTILINE).search, [], 0, 0
        while position <= len(self.text) and (found := search(self.text, position)):
            if end := self._end_of_text_around(found.start()):
                position = end
            else:
                pieces += [self.text[done : found.start()], found.expand(replacement)]
                done, position = found.end(), max(found.end(), found.start() + 1)
        return "".join([*pieces, self.text[done:]])

    def without_comments(self, statement: Statement) -> str:
        first, last = (
            bisect_right(self._not_code, (at,)) for at in (statement.start, statement.end)
        )
        comments = (
            (start - statement.start, end - statement.start)
            for start, end in self._not_code[first:last]
            if self._starts_a_comment(start)
        )
        return _edited(statement.text, comments, "")

    def _starts_a_comment(self, at: int) -> bool:
        return at in self._parsed.comment_starts if self._parsed else self.text[at] not in "\"'`"

    def _end_of_text_around(self, at: int) -> int | None:
        before = bisect_right(self._not_code, (at + 1,))
        start, end = self._not_code[before - 1] if before else (0, 0)
        # A grammar's strings are without their quotes, so their first character is inside too.
        is_opening = at == start < end and (not self._parsed or self._starts_a_comment(at))
        return end if at < end and not is_opening else None

    def is_declaration(self, statement: Statement) -> bool:
        """Whether it may stand at the top of a program."""
        is_script = not (self._syntax.has_main or self._syntax.has_classes)
        return is_script or bool(re.match(self._syntax.declaration, statement.bare))

    def without(self, statements: Iterable[Statement]) -> str:
        """The other lines keep their numbers."""
        return _edited(self.text, sorted((each.start, each.end) for each in statements), "")

    def _starts(self) -> Iterator[int]:
        depth, position, is_under_attribute = 0, 0, False
        closer = re.escape(self._syntax.function_end)
        for line in self.bare.split("\n"):
            goes_on = is_under_attribute or re.match(rf"{_GOES_ON}|{closer}(?!\w)", line)
            if depth <= 0 and line and not goes_on:
                yield position
            is_under_attribute = bool(
                re.fullmatch(r"(#\[.*\]|@\w+(\(.*\))?|template *<.*>)\s*", line)
            )
            depth += open_brackets(line)
            position += len(line) + 1

    def _statement(self, start: int, end: int, names: frozenset[str] | None) -> Statement:
        text, bare, syntax = self.text[start:end], self.bare[start:end], self._syntax
        is_control = re.match(r"(for|if|while|return)\b", bare)
        assignment = None if is_control else _ASSIGNS.match(bare)
        names = self._names(bare, assignment) if names is None else names
        kind: _Kind = "definition" if re.match(syntax.declaration, bare) else "action"
        if syntax.imports and re.match(syntax.imports, text, re.MULTILINE):
            kind, names = "import", frozenset()
        elif assignment and not bare.startswith("#"):
            is_definition = _A_FUNCTION.match(bare, assignment.end()) or _A_TYPE.match(bare)
            kind = "definition" if is_definition else "value"
        if self._outward:
            outward = self._outward[start:end]
        else:
            can_guess = kind == "definition" and not syntax.has_classes
            outward = bare if self._parsed else scopes.without_sigils(bare, text)
            outward = scopes.guessed_without_locals(outward) if can_guess else outward
        return Statement(start, end, text, bare, kind, names, outward)

    @cached_property
    def _outward(self) -> str | None:
        grammar, locals_query = self._syntax.grammar, self._syntax.locals
        if not (self._parsed and grammar and locals_query):
            return None
        return scopes.without_locals(self.bare, self._parsed.root, query(grammar, locals_query))

    def _names(self, bare: str, assignment: re.Match[str] | None) -> frozenset[str]:
        head = re.split(r"[{\n]", bare[:500], maxsplit=1)[0]
        words = re.findall(r"\w+", head)[:20]
        if functions := [each for each in words if self._definition_in(bare[:1000], each)]:
            return frozenset(functions[:1])
        if a_type := _A_TYPE.search(head):
            return frozenset([a_type[1]])
        target = re.sub(r"(?<!:):(?!:).*", "", assignment[1]) if assignment else ""
        return frozenset(re.findall(r"(?<![.\w])(\w+)\s*(?=,|$)", target))


def _edited(text: str, spans: Iterable[tuple[int, int]], filler: str) -> str:
    pieces, position = [], 0
    for start, end in spans:
        pieces += [text[position:start], re.sub(r"[^\n]", filler, text[start:end])]
        position = end
    return "".join([*pieces, text[position:]])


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
