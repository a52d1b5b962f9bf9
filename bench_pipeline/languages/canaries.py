"""Tests that share a program with the answer, made wrong so that they must fail.

An answer passes only if it fails one of these, and if with the real tests its program prints a word
that was chosen at random for that run. A plainly false assertion catches only a replaced `assert`.
"""

import re

from bench_pipeline.languages.profile import Syntax
from bench_pipeline.languages.source_text import Source, closing


def canaries(tests: str, entry_point: str, shown: str, syntax: Syntax) -> list[str]:
    """`shown` is what a model is told.

    The better first. The second serves only if the first does not compile."""
    source = Source(tests, syntax)
    return [
        each
        for each in (_crossed(source, entry_point, shown), _plainly_false(source, syntax))
        if each
    ]


def _crossed(source: Source, entry_point: str, shown: str) -> str | None:
    """Give the later assertions each other's expected values, but never one of the examples.

    It looks like any other test, so it also catches a result that equals everything, even if the
    examples are hard-coded, and an assertion that was rewritten to fail only on a canary.
    """
    spans: list[tuple[int, int]] = []
    hidden = []
    calls = rf"\bassert[\w.!]*\s*\(\s*(?:candidate|{re.escape(entry_point)})\s*\("
    for call in re.finditer(calls, source.bare):
        called = closing(source.bare, call.end()) or len(source.bare)
        between = re.compile(r"\s*(,|===?|is\b|\.equals\()").match(source.bare, called + 1)
        if between and (end := closing(source.bare, between.end())):
            if _plain(source.text[call.end() - 1 : called + 1]) not in _plain(shown):
                hidden.append(len(spans))
            spans.append((between.end(), end))
    values = [source.text[start:end] for start, end in spans]
    # Swapped in pairs from the end, so that the same values appear as often as before.
    swapped, free = list(values), list(hidden)
    while len(free) > len(hidden) // 2:
        last = free.pop()
        if others := [each for each in free if _plain(values[each]) != _plain(values[last])]:
            free.remove(others[-1])
            swapped[last], swapped[others[-1]] = values[others[-1]], values[last]
    if swapped == values and hidden:
        unlike = (each for each in values if _plain(each) != _plain(values[hidden[-1]]))
        swapped[hidden[-1]] = next(unlike, values[hidden[-1]])
    text = source.text
    for (start, end), value in reversed([*zip(spans, swapped, strict=True)]):
        text = f"{text[:start]} {value}{text[end:]}"
    return text if swapped != values else None


def _plain(value: str) -> str:
    return re.sub(r"\s|\.0+\b", "", value)


def _plainly_false(source: Source, syntax: Syntax) -> str | None:
    first = re.search(r"^[ \t]*(?=assert)", source.bare, re.MULTILINE)
    return (
        first
        and f"{source.text[: first.end()]}{syntax.false_assertion}\n{source.text[first.start() :]}"
    )
