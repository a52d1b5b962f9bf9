"""Why answers fail to compile: classes of compiler message, ranked."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bench_pipeline.corpus.problems import Problem
from bench_pipeline.languages.diagnostics import CATCH_ALL, Diagnostic
from bench_pipeline.languages.registry import BUILT_IN
from bench_pipeline.tables.verification import FailureClassRow
from bench_pipeline.tasks.verdicts import Verdict

_CATCH_ALL_LIMIT = 0.2
# One or two errors say nothing of a profile's rules.
_FEWEST_ERRORS = 3


class FailureClass(NamedTuple):
    rank: int
    failure_class: str
    category: str
    n_problems: int
    n_answers: int
    share: float | None
    example_problem_id: str | None
    example: str | None


def failure_classes(graded: Iterable[tuple[Problem, Verdict]]) -> list[FailureClass]:
    """A rejected answer counts once, under its first error: the later ones often follow from it."""
    members: dict[tuple[str, str], list[tuple[Problem, Diagnostic]]] = defaultdict(list)
    rejected = 0
    for problem, verdict in graded:
        counted = {
            each.failure_class: each for each in verdict.diagnostics if each.category == "canonical"
        }
        if verdict.outcome == "compile_error":
            rejected += 1
            errors = (each for each in verdict.diagnostics if each.severity == "error")
            counted[""] = next(errors, Diagnostic("error", None, verdict.detail, None, *CATCH_ALL))
        for each in counted.values():
            members[each.failure_class, each.category].append((problem, each))
    classes = sorted(
        (_unranked(*kind, found, rejected) for kind, found in members.items()),
        key=lambda c: (c.share is None, -c.n_problems, -c.n_answers, c.failure_class),
    )
    return [each._replace(rank=rank) for rank, each in enumerate(classes, start=1)]


def _unranked(
    name: str, category: str, found: list[tuple[Problem, Diagnostic]], rejected: int
) -> FailureClass:
    public = ((problem.id, each.message) for problem, each in found if not problem.is_held_out)
    problem_id, example = next(public, (None, None))
    return FailureClass(
        rank=0,
        failure_class=name,
        category=category,
        n_problems=len({problem.id for problem, _ in found}),
        n_answers=len(found),
        share=None if category == "canonical" else len(found) / rejected,
        example_problem_id=problem_id,
        example=example,
    )


def catch_all_warning(
    classes: Sequence[FailureClass | FailureClassRow], language: str
) -> str | None:
    share = next((each.share for each in classes if each.category == CATCH_ALL[1]), None) or 0
    n_errors = sum(each.n_answers for each in classes if each.share is not None)
    # A user cannot add rules to a language that is built in.
    if share <= _CATCH_ALL_LIMIT or n_errors < _FEWEST_ERRORS or language in BUILT_IN:
        return None
    fix = f"Add rules to the {language} profile."
    return f"{share:.0%} of the {n_errors:,} compile errors match no rule. {fix}"
