"""The stage that proves each problem's tests before any answer is graded on them."""

from bench_pipeline.night import drafting
from bench_pipeline.night.context import Night
from bench_pipeline.night.stage import Check, Summary
from bench_pipeline.night.suites import load_snapshot
from bench_pipeline.sandbox.contract import Platform
from bench_pipeline.tables.verification import CONTROLS, ControlRow
from bench_pipeline.verification.controlled_suites import control_rows
from bench_pipeline.verification.grader import project_grader
from bench_pipeline.verification.setup import Setup

CHECK = Check(
    "enough_problems_pass_controls",
    "At most max_withheld of each suite failed its controls. More suggests a broken toolchain, "
    "and stops the night.",
    effect="stops",
)


def run(night: Night) -> Summary:
    """Checks each problem's tests: its reference must pass, and known-wrong answers must fail.
    One row is a problem. One that fails is withheld from every entry."""
    is_done = drafting.is_published_as_it_is(night) or not night.controls_fault
    n_graded = 0 if is_done else _run_controls(night)
    rows, fault = night.rows(CONTROLS), night.controls_fault if night.plan else None
    withheld = [row for row in rows if row.status == "withheld"]
    for row in () if fault else withheld:
        night.listener.warn(f"{row.problem_id} is withheld from every entry: {row.reason}")
    return Summary(
        {
            "problems scored": sum(row.is_scored for row in rows),
            "withheld": [
                {"suite": row.suite, "problem_id": row.problem_id, "reason": row.reason}
                for row in withheld
            ],
            "programs run": n_graded,
            "platform": "; ".join(sorted({str(Platform.of(row)) for row in rows})),
        },
        fault,
    )


def _run_controls(night: Night) -> int:
    """Returns how many programs had to be run."""
    rows: list[ControlRow] = []
    n_graded = 0
    night.required_plan()
    for suite, problems in load_snapshot(night.warehouse, night.day).items():
        progress = night.listener.progress(f"controls: {suite}")
        with project_grader(night.project, problems[0].language, suite) as grader:
            setup = Setup.chosen(night.project, suite, grader.language.id)
            rows += control_rows(night.day, suite, problems, grader, setup, progress)
        n_graded += grader.n_graded
    drafting.discard_all_but_the_snapshot(night)
    night.warehouse.write(CONTROLS, rows, night.day)
    return n_graded
