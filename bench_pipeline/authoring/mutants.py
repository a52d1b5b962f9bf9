"""Small wrong changes to a reference. They are made on its text, so they need no parser.

Each changes one thing: an operator, a constant, a string, a condition or a clause of it, a `min` or
`max`, or a statement that is removed. A limit on their number chooses the same ones each time.
"""

import operator
import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from bench_pipeline.authoring.wording import solution_of
from bench_pipeline.corpus.problems import Problem
from bench_pipeline.digests import text_digest
from bench_pipeline.languages.language import Language
from bench_pipeline.languages.profile import Profile
from bench_pipeline.languages.source_text import closing, open_brackets

_PYTHON_ASIDES = r"""\#.*|(?s:\"\"\".*?\"\"\"|'''.*?''')|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
# Imports, type arguments (whose brackets compare nothing), a loop's `in`, and zip's own check.
_NOT_LOGIC = re.compile(
    r"^[ \t]*(?:import|from|use|#include)\b.*|(?:\b[A-Z]\w+|::)<[\w \t,&'<>()\[\]:]*>"
    r"|\bfor [\w ,()&]+? in\b|\bstrict=True",
    re.MULTILINE,
)
_OPPOSITES = (
    "== !=, === !==, + -, += -=, ++ --, << >>, && ||, and or, is isnt, true false, True False, "
    "min max, any all, every some, break continue, floor ceil, upper lower, "
    "toUpperCase toLowerCase, to_uppercase to_lowercase, startswith endswith, "
    "startsWith endsWith, starts_with ends_with"
)
_PAIRS = [pair.split() for pair in _OPPOSITES.split(", ")]
_SWAPS = {
    **{first: [second] for first, second in _PAIRS},
    **{second: [first] for first, second in _PAIRS},
    **{"<": ["<=", ">="], "<=": ["<", ">"], ">": [">=", "<="], ">=": [">", "<"]},
    **{"*": ["+"], "*=": ["+="], "/": ["*"], "//": ["*"], "**": ["*"], "%": ["*"]},
    **{"not": [""], "!": [""], "..=": [".."], "abs": [""], "sorted": ["list"], "reversed": [""]},
}
_PYTHON_SWAPS = _SWAPS | {"is": ["is not"], "in": ["not in"], "//": ["*", "/"]}
_FUNCTION = re.compile(r"(?!(?:and|or|not|in|is|isnt|[Tt]rue|[Ff]alse|break|continue)$)[a-z]\w+")
_TOKEN = re.compile(r"\d+\.\d+|\w+|\.\.=|[-=]>|[=!]==|[-+*/<>=!]=|\+\+|--|\*\*|//|<<|>>|&&|\|\||\S")
# A whole line that only has an effect: an assignment or a method call.
_EFFECT = re.compile(
    r"^[ \t]+(?P<statement>[\w.\[\]]+(?: *[-+*/|]?=(?![=>])|\.\w+\().*?)[ \t]*$", re.MULTILINE
)
_CONDITION = re.compile(
    r"^[ \t]*(?:\} )?(?:else if|elif|if) (?!let )(?P<test>.+)(?::| \{)[ \t]*$", re.MULTILINE
)
_JOINT = re.compile(r" (?:and|or|&&|\|\|) ")
_CLAMP = re.compile(r"(?<![\w.])(?:Math\.)?(?:min|max)\(")


class Mutant(NamedTuple):
    line: int
    was: str
    becomes: str
    code: str

    @property
    def change(self) -> str:
        """For people: the words that differ, with a few around them."""
        if self.becomes in ("", "pass"):
            return f"line {self.line}: `{self.was}` removed"
        was, becomes = self.was.split(" "), self.becomes.split(" ")
        start = max(0, _n_shared(was, becomes) - 2)
        end = max(0, _n_shared(was[start:][::-1], becomes[start:][::-1]) - 1)
        old, new = (" ".join(each[start : len(each) - end]) for each in (was, becomes))
        return f"line {self.line}: `{old}` to `{new}`"


def _n_shared(first: list[str], second: list[str]) -> int:
    return sum(1 for _ in takewhile(bool, map(operator.eq, first, second)))


def mutants(problem: Problem, language: Language, most: int) -> list[Mutant]:
    """In the order of the source. Where there are too many, the same ones are chosen each time."""
    source = problem.reference or ""
    found = {}
    start_of_body = len(source) - len(solution_of(problem))
    for start, end, text in sorted(_edits(source, language)):
        if start >= start_of_body:
            code = source[:start] + text + source[end:]
            line = source.count("\n", 0, start)
            was, becomes = (each.split("\n")[line].strip() for each in (source, code))
            found[code] = Mutant(line + 1, was, becomes, code)
    chosen = set(sorted(found, key=text_digest)[:most])
    return [mutant for code, mutant in found.items() if code in chosen]


def _blanked(found: re.Match[str]) -> str:
    return re.sub(".", " ", found[0])


def _edits(source: str, language: Language) -> Iterator[tuple[int, int, str]]:
    profile = language.profile
    is_python = not isinstance(profile, Profile)
    asides = profile.syntax.comments_and_strings if isinstance(profile, Profile) else _PYTHON_ASIDES
    for found in re.finditer(asides, source):
        if re.fullmatch(r"""(["'])[^"'\n]*\1""", found[0]):
            yield found.start() + 1, found.end() - 1, "y" if found[0][1:-1] == "x" else "x"
    bare = _NOT_LOGIC.sub(_blanked, re.sub(asides, _blanked, source))
    swaps = _PYTHON_SWAPS if is_python else _SWAPS
    for found in _TOKEN.finditer(bare):
        # A variable that is called `floor` or `max` would give a mutant that any test kills.
        if not _FUNCTION.fullmatch(found[0]) or bare.startswith("(", found.end()):
            yield from ((*found.span(), text) for text in _replacements(found[0], swaps))
    for found in _EFFECT.finditer(bare):
        if open_brackets(found["statement"]) == 0 and not found["statement"].endswith(","):
            yield found.start("statement"), found.end(), "pass" if is_python else ""
    for found in _CONDITION.finditer(bare):
        start, end = found.start("test"), found.end("test")
        if bare[start] == "(" and closing(bare, start + 1) == end - 1:
            start, end = start + 1, end - 1
        # A comparison, because not every language spells its booleans alike.
        yield from ((start, end, constant) for constant in ("0 < 1", "1 < 0"))
        for joint in _outermost(_JOINT, bare, start, end):
            yield start, joint.end(), ""
            yield joint.start(), end, ""
    for found in _CLAMP.finditer(bare):
        end = closing(bare, found.end()) or len(bare)
        commas = _outermost(re.compile(", *"), bare, found.end(), end)
        if len(commas) == 1 and not re.match(r"\w+=", bare[commas[0].end() :]):
            for kept in (source[found.end() : commas[0].start()], source[commas[0].end() : end]):
                yield found.start(), end + 1, f"({kept})"


def _outermost(pattern: re.Pattern[str], bare: str, start: int, end: int) -> list[re.Match[str]]:
    matches = pattern.finditer(bare, start, end)
    return [each for each in matches if open_brackets(bare[start : each.start()]) == 0]


def _replacements(token: str, swaps: dict[str, list[str]]) -> list[str]:
    if re.fullmatch(r"\d{1,18}", token):
        return [str(int(token) + 1), str(int(token) - 1)]
    if re.fullmatch(r"\d{1,9}\.\d+", token):
        return [str(float(token) + 1)]
    return swaps.get(token, [])
