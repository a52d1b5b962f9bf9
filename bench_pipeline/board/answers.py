"""An entry's results and answers on each problem that is not held out, for its page."""

from collections.abc import Callable

from bench_pipeline.tables.schema import Row

MOST_SAMPLES = 5
MOST_CHARACTERS = 6000


class ShownAnswer(Row):
    sample: int
    outcome: str | None
    # The kinds alone: their evidence may quote a hidden test.
    flags: list[str]
    detail: str | None
    text: str


class ShownProblem(Row):
    suite: str
    problem_id: str
    title: str | None
    n_samples: int
    n_passed: int
    # The first MOST_SAMPLES.
    answers: list[ShownAnswer]


# Takes an entry and its config digest.
AnswersOf = Callable[[str, str], list[ShownProblem]]


def shortened(text: str) -> str:
    rest = len(text) - MOST_CHARACTERS
    return f"{text[:MOST_CHARACTERS]}\n[and {rest:,} more characters]" if rest > 0 else text
