"""The examples in a Python prompt's docstring, however it writes them."""

import ast
import re
from collections.abc import Iterator

_LONGEST = 2000
_LEADS_TO = re.compile(r"\s*#?\s*(?:={1,3}>|->|➞|==?|(?:should )?returns?\b:?)?\s*", re.IGNORECASE)
_ARGUMENTS_FOLLOW = re.compile(r"\b(?:input\s*:|for\b)\s*", re.IGNORECASE)
_RESULT_FOLLOWS = re.compile(
    r"[\s,]*\b(?:output\s*:|(?:the )?(?:output|result) (?:should be|is)\b:?)\s*", re.IGNORECASE
)


def docstring_examples(prompt: str, entry_point: str) -> list[str]:
    """Each as an assertion about literal values. Docstrings have mistakes, so check them."""
    found = []
    for call in re.finditer(rf"(?<![\w.]){re.escape(entry_point)}\(", prompt):
        text = prompt[call.start() : call.start() + _LONGEST]
        if parsed := _leading_call(text):
            arguments, rest = parsed
            leads_to = _LEADS_TO.match(rest)
            for expected in _leading_literal(rest[leads_to.end() if leads_to else 0 :]):
                found.append(_assertion(f"{entry_point}({arguments})", expected))
    return [*dict.fromkeys(found)]


def worded_examples(prompt: str, entry_point: str) -> list[str]:
    """Those with no call: "Input: 2 Output: 6", or "For n = 2, the output should be 6"."""
    found = []
    for start in _ARGUMENTS_FOLLOW.finditer(prompt):
        text = prompt[start.end() : start.end() + _LONGEST]
        if not (middle := _RESULT_FOLLOWS.search(text)):
            continue
        # The values are taken in the order given, without their names.
        values = re.sub(r"(?:^|,|\n)\s*[^\W\d]\w*\s*[=:]\s*", ",", text[: middle.start()])
        if parsed := _leading_call(f"f({values.removeprefix(',')})"):
            for expected in _leading_literal(text[middle.end() :]):
                found.append(_assertion(f"{entry_point}({parsed[0]})", expected))
    return [*dict.fromkeys(found)]


def _leading_call(text: str) -> tuple[str, str] | None:
    for end in re.finditer(r"\)", text):
        try:
            call = ast.parse(text[: end.end()], mode="eval").body
            if not isinstance(call, ast.Call) or call.keywords:
                return None
            values = [ast.literal_eval(each) for each in call.args]
        except SyntaxError:
            continue
        except (ValueError, TypeError, RecursionError):
            return None
        return ", ".join(map(repr, values)), text[end.end() :]
    return None


def _leading_literal(text: str) -> Iterator[object]:
    """The longest one that starts the line and ends at a space, a full stop or the line's end."""
    line = text.partition("\n")[0].rstrip()
    if line.startswith(('"""', "'''")):
        return
    for end in reversed([*re.finditer(r"\.?(?=\s|$)", line)]):
        spelt = line[: end.start()].rstrip(".,")
        try:
            yield ast.literal_eval({"true": "True", "false": "False"}.get(spelt, spelt))
        except (SyntaxError, ValueError, TypeError, RecursionError):
            continue
        return


def _assertion(call: str, expected: object) -> str:
    if isinstance(expected, float):
        return f"assert abs({call} - {expected!r}) < 1e-6"
    return f"assert {call} == {expected!r}"
