"""Why answers fail to compile: classes of compiler message, ranked."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from bench_pipeline.corpus.problems import Problem
from bench_pipeline.languages.diagnostics import CATCH_ALL, Diagnostic
from bench_pipeline.verification.verdicts import Verdict

_CATCH_ALL_LIMIT = 0.2
# One or two errors say nothing of a profile's rules.
_FEWEST_ERRORS = 3


def failure_classes(graded: Iterable[tuple[Problem, Verdict]]) -> list[dict[str, Any]]:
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
    rows = [_row(*kind, found, rejected) for kind, found in members.items()]
    rows.sort(
        key=lambda row: (
            row["share"] is None,
            -row["n_problems"],
            -row["n_answers"],
            row["failure_class"],
        )
    )
    return [{"rank": rank} | row for rank, row in enumerate(rows, start=1)]


def _row(
    name: str, category: str, found: list[tuple[Problem, Diagnostic]], rejected: int
) -> dict[str, Any]:
    public = ((problem.id, each.message) for problem, each in found if not problem.is_held_out)
    example = next(public, (None, None))
    return {
        "failure_class": name,
        "category": category,
        "n_problems": len({problem.id for problem, _ in found}),
        "n_answers": len(found),
        "share": None if category == "canonical" else len(found) / rejected,
        "example_problem_id": example[0],
        "example": example[1],
    }


def catch_all_warning(rows: Sequence[dict[str, Any]], language: str) -> str | None:
    share = next((row["share"] for row in rows if row["category"] == CATCH_ALL[1]), 0)
    n_errors = sum(row["n_answers"] for row in rows if row["share"] is not None)
    if share <= _CATCH_ALL_LIMIT or n_errors < _FEWEST_ERRORS:
        return None
    fix = f"Add rules to the {language} profile."
    return f"{share:.0%} of the {n_errors:,} compile errors match no rule. {fix}"
