"""A night's controls and verdicts, from the warehouse and back into it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import date
from functools import partial
from typing import NamedTuple

from bench_pipeline.config.entries import Entry
from bench_pipeline.corpus.problems import Problem
from bench_pipeline.corpus.snapshots import load_snapshot
from bench_pipeline.errors import BenchError
from bench_pipeline.project import Project
from bench_pipeline.sandbox.contract import Platform
from bench_pipeline.verification.answers import Answer, grade_answers
from bench_pipeline.verification.controls import Control, require_enough, run_controls
from bench_pipeline.verification.grader import Grader, open_grader
from bench_pipeline.verification.taxonomy import catch_all_warning, failure_classes
from bench_pipeline.verification.variants import note_variant
from bench_pipeline.verification.verdicts import Verdict
from bench_pipeline.warehouse.store import Row, Warehouse
from bench_pipeline.warehouse.tables.generation import GENERATIONS, TEXTS
from bench_pipeline.warehouse.tables.verification import (
    CONTROLS,
    DIAGNOSTICS,
    FAILURE_CLASSES,
    VERDICTS,
)

# Told a task's name, how much of it is done, and its total.
NamedProgress = Callable[[str, int, int], None]


@dataclass(frozen=True)
class ControlledSuite:
    """A suite's snapshot, with controls that are known to be of that snapshot."""

    problems: dict[str, Problem]
    control_rows: dict[str, Row]

    @property
    def language(self) -> str:
        return next(iter(self.problems.values())).language

    @property
    def controls(self) -> dict[str, Control]:
        return {
            name: Control(row["status"], row["reason"], row["cpu_limit_s"])
            for name, row in self.control_rows.items()
        }

    @property
    def scored(self) -> dict[str, Problem]:
        return {
            name: each
            for name, each in self.problems.items()
            if self.control_rows[name]["is_scored"]
        }

    @property
    def platform(self) -> Platform:
        return Platform.of(next(iter(self.control_rows.values())))


def project_grader(project: Project, language: str) -> AbstractContextManager[Grader]:
    cache = project.warehouse.root / ".cache" / "verdicts.sqlite"
    config = project.config
    return open_grader(project.languages[language], config.sandbox, config.cluster, cache)


def control_night(project: Project, day: date, progress: NamedProgress) -> tuple[list[Row], int]:
    """Returns the rows written, and how many programs had to be run."""
    rows, n_graded = [], 0
    for suite, problems in load_snapshot(project.warehouse, day).items():
        with project_grader(project, problems[0].language) as grader:
            controls = run_controls(grader, problems, partial(progress, f"controls: {suite}"))
        n_graded += grader.n_graded
        for problem in problems:
            control = controls[problem.id]
            rows.append(
                {"suite": suite, "problem_id": problem.id, "problem_digest": problem.digest}
                | control.columns()
                | {"assurance": problem.assurance}
                | {
                    "grading_digest": grader.grading_digest(problem, control.cpu_limit_s)
                    if control.is_scored
                    else None
                }
                | grader.platform.columns()
            )
    project.warehouse.write(CONTROLS, rows, day)
    return rows, n_graded


def controlled_suites(project: Project, day: date) -> dict[str, ControlledSuite]:
    """Every later stage starts here, because an asset check does not bind a run made alone."""
    suites = stored_suites(project.warehouse, day, [suite.id for suite in project.config.suites])
    for name, suite in suites.items():
        require_enough(name, suite.controls, project.config.benchmark.max_withheld)
    return suites


def stored_suites(
    warehouse: Warehouse, day: date, names: Iterable[str]
) -> dict[str, ControlledSuite]:
    snapshot = load_snapshot(warehouse, day)
    rows = warehouse.rows(CONTROLS, day)
    suites = {}
    for name in names:
        if name not in snapshot:
            raise BenchError(f"{day}'s snapshot is from before {name}. Materialize it again.")
        suite = suites[name] = ControlledSuite(
            {problem.id: problem for problem in snapshot[name]},
            {row["problem_id"]: row for row in rows if row["suite"] == name},
        )
        controlled = {row["problem_digest"] for row in suite.control_rows.values()}
        if controlled != {problem.digest for problem in snapshot[name]}:
            raise BenchError(
                f"{day}'s snapshot of {name} has no controls. Materialize controls first."
            )
    return suites


def stored_answers(
    project: Project, day: date, entry: Entry, name: str, suite: ControlledSuite
) -> Iterator[tuple[Row, Answer]]:
    """An entry's generations that answer the night's scored problems as they now are."""
    scored = {problem.digest: problem for problem in suite.scored.values()}
    rows = project.warehouse.rows(GENERATIONS, day, entry.id)
    rows = [row for row in rows if row["suite"] == name and row["problem_digest"] in scored]
    texts = project.warehouse.find_all(TEXTS, {row["text_digest"] for row in rows})
    for row in rows:
        problem, text = scored[row["problem_digest"]], texts[row["text_digest"]]["text"]
        yield row, Answer(problem, row["form"], text, row["finish_reason"], entry.stop)


class Graded(NamedTuple):
    rows: list[Row]
    # Programs that had to be run, so not repeats and not cached ones.
    n_graded: int
    failure_classes: list[Row]
    warnings: list[str]


def grade_entry(project: Project, day: date, entry: Entry, progress: NamedProgress) -> Graded:
    if not project.warehouse.files(GENERATIONS, day, entry.id):
        raise BenchError(f"{entry.id} has no answers for {day}. Materialize generations first.")
    rows, diagnostics, classes, warnings, n_graded = [], [], [], [], 0
    for name, suite in controlled_suites(project, day).items():
        if not (stored := list(stored_answers(project, day, entry, name, suite))):
            continue
        answers = [answer for _, answer in stored]
        with project_grader(project, suite.language) as grader:
            _require_same_grading(grader, suite)
            note_variant(project.warehouse, entry.model, [(row, each.text) for row, each in stored])
            task = partial(progress, f"verdicts: {entry.id} on {name}")
            verdicts = grade_answers(grader, answers, suite.controls, task)
        n_graded += grader.n_graded
        platform, place = grader.platform.columns(), {"suite": name, "language": suite.language}
        for (generation, _), verdict in zip(stored, verdicts, strict=True):
            rows.append(_verdict_row(generation, verdict, suite) | platform)
            key = place | {column: generation[column] for column in ("problem_id", "sample")}
            diagnostics += [key | each._asdict() for each in verdict.diagnostics]
        ranked = failure_classes(zip((answer.problem for answer in answers), verdicts, strict=True))
        classes += [place | row for row in ranked]
        if warning := catch_all_warning(ranked, suite.language):
            warnings.append(f"{entry.id} on {name}: {warning}")
    for table, found in ((DIAGNOSTICS, diagnostics), (FAILURE_CLASSES, classes), (VERDICTS, rows)):
        project.warehouse.write(table, found, day, entry.id)
    return Graded(rows, n_graded, classes, warnings)


def _require_same_grading(grader: Grader, suite: ControlledSuite) -> None:
    for name, problem in suite.scored.items():
        control = suite.control_rows[name]
        if grader.grading_digest(problem, control["cpu_limit_s"]) != control["grading_digest"]:
            change = (
                "other limits or another release"
                if grader.platform == suite.platform
                else f"{suite.platform}, and this is {grader.platform}"
            )
            raise BenchError(f"the night's controls ran with {change}. Materialize controls again.")


def _verdict_row(generation: Row, verdict: Verdict, suite: ControlledSuite) -> Row:
    control = suite.control_rows[generation["problem_id"]]
    kept = ("suite", "problem_id", "sample", "text_digest", "config_digest")
    row = {name: generation[name] for name in kept} | verdict.columns()
    return row | {name: control[name] for name in ("grading_digest", "assurance")}
