"""What a night must pass before its bundle is a release, and not a draft."""

from collections.abc import Mapping, Sequence

from bench_pipeline.board.board import Board, having
from bench_pipeline.bundles.rows import ReleaseCheck
from bench_pipeline.errors import BenchError, abbreviated
from bench_pipeline.registry.binding import Binding
from bench_pipeline.scoring.rates import is_covered
from bench_pipeline.verification.controlled_suites import ControlledSuite


def release_checklist(
    board: Board, binding: Binding, suites: Mapping[str, ControlledSuite]
) -> list[ReleaseCheck]:
    controls = [row for suite in suites.values() for row in suite.control_rows.values()]
    failed = [row.problem_id for row in having(controls, status="withheld")]
    unproved = sorted({row.suite for row in having(controls, status="uncontrolled")})
    bare = [name for name, suite in suites.items() if not suite.platform.is_isolated]
    least = board.windows[0].min_coverage or 1
    lacking = [
        row.entry
        for row in board.scores
        if not is_covered(row.coverage, least)
        and not having(board.registrations, suite=row.suite, entry=row.entry, status="withdrawn")
    ]
    unregistered = "no entry of the night is registered; see `bench-pipeline register`"
    faults = {
        "registered": binding.departures if binding.log else [unregistered],
        "controlled": [
            *_said(failed, "controls failed on {}; fix or dispute each"),
            *_said(unproved, "{} has problems with no reference"),
        ],
        "isolated": _said(bare, "{} was graded with no sandbox"),
        "covered": _said(lacking, "answers are missing for {}; run or withdraw each"),
    }
    return [
        ReleaseCheck(check=name, passed=not found, reason="; ".join(found) or None)
        for name, found in faults.items()
    ]


def require_passed(checklist: Sequence[ReleaseCheck], binding: Binding) -> None:
    if not (lines := [f"  {each.check}: {each.reason}" for each in checklist if not each.passed]):
        return
    again = f"`bench-pipeline run --date {binding.day}`"
    again += " (with --revise REASON, unless it is the latest night)"
    if binding.n_later_records:
        lines += [f"The log has newer records than this night. To apply them, run {again}."]
    elif binding.departures:
        lines += [f"If the change is intended, run `bench-pipeline register`, then {again}."]
    fix = "Fix that, or add --draft to write a bundle that is marked as a draft."
    raise BenchError("\n".join([f"{binding.day} cannot be released.", *lines, fix]))


def _said(names: list[str], sentence: str) -> list[str]:
    return [sentence.format(abbreviated([*dict.fromkeys(names)]))] if names else []
