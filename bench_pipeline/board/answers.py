"""A problem that is not held out, with each entry's answers, for its page."""

import json
from collections.abc import Callable, Iterable
from typing import Self

from bench_pipeline.board.problems import PublicProblems
from bench_pipeline.board.transcripts import ShownTranscript
from bench_pipeline.corpus.problems import Problem, ProjectTests
from bench_pipeline.tables.schema import Row

MOST_SAMPLES = 5
MOST_CHARACTERS = 6000
# Of a statement or a diff, either of which is often longer.
_MOST_LONG_CHARACTERS = 30_000
_MOST_EXAMPLES = 10
# What stands in a reply for the code that the page shows above it.
SAME_CODE = "[the code above]\n"


class ShownAnswer(Row):
    entry: str
    sample: int
    outcome: str | None
    # The kinds alone: their evidence may quote a hidden test.
    flags: list[str]
    finish_reason: str | None
    detail: str
    # What was graded, and the reply that it was taken from. Either may be empty.
    code: str
    reply: str
    transcript: ShownTranscript | None


class ShownProblem(Row):
    """Only what a model may see of it: no field takes anything from its tests or its reference."""

    id: str
    language: str
    # project or test if an answer is a diff, and otherwise the kind of its tests.
    kind: str
    repository: str | None
    provenance: str | None
    # In Markdown.
    statement: str
    signature: str | None
    # The source that an answer continues or changes.
    source: str
    # Each one's input and output.
    examples: list[tuple[str, str]]
    # The first MOST_SAMPLES of each entry.
    answers: list[ShownAnswer]

    @classmethod
    def of_problem(
        cls, problem: Problem, answers: list[ShownAnswer], screened: Callable[[str], str] = str
    ) -> Self:
        def shown(text: str) -> str:
            return shortened(screened(text), _MOST_LONG_CHARACTERS)

        return cls(
            id=problem.id,
            language=problem.language,
            kind=problem.tests.kind,
            repository=problem.repository,
            provenance=problem.provenance and shown(problem.provenance),
            statement=shown(problem.statement),
            signature=problem.signature,
            source=shown(_source(problem)),
            examples=[(shown(given), shown(wanted)) for given, wanted in _examples(problem)],
            answers=answers,
        )

    @property
    def is_patched(self) -> bool:
        return self.kind in ("project", "test")


# Gives each of a suite's public problems, scored or not, in any order.
AnswersOf = Callable[[PublicProblems], Iterable[ShownProblem]]


def _source(problem: Problem) -> str:
    if isinstance(problem.tests, ProjectTests):
        return ""
    return (problem.starter_code or problem.prompt).strip("\n")


def _examples(problem: Problem) -> Iterable[tuple[str, str]]:
    def literal(value: object) -> str:
        return json.dumps(value, ensure_ascii=False)

    for case in problem.examples[:_MOST_EXAMPLES]:
        if problem.is_stdio:
            yield str(case.args[0]), str(case.expected)
        else:
            call = f"{problem.entry_point}({', '.join(map(literal, case.args))})"
            yield call, literal(case.expected)


def around_the_code(reply: str, code: str) -> str:
    """What a reply adds to the code that was taken from it, so that a page has no text twice."""
    if not (code := code.strip()):
        return reply
    if reply.strip() in code:
        return ""
    before, found, after = reply.partition(code)
    if not found:
        return reply
    has_prose = any(not word.startswith("```") for word in f"{before} {after}".split())
    return before + SAME_CODE + after.lstrip("\n") if has_prose else ""


def shortened_code(code: str) -> str:
    is_diff = code.startswith(("diff ", "--- "))
    return shortened(code, _MOST_LONG_CHARACTERS if is_diff else MOST_CHARACTERS)


def shortened(text: str, most: int = MOST_CHARACTERS) -> str:
    rest = len(text) - most
    return f"{text[:most]}\n[and {rest:,} more characters]" if rest > 0 else text
