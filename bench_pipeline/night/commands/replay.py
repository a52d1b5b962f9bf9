"""Grading a stored night again on a second image or toolchain build."""

from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from bench_pipeline.config.sandbox import LanguageSettings
from bench_pipeline.environments.locks import recorded_pins
from bench_pipeline.errors import InputError
from bench_pipeline.night.context import Night
from bench_pipeline.night.findings import record_disagreement
from bench_pipeline.night.stages.verdicts import stored_answers
from bench_pipeline.progress import Listener
from bench_pipeline.project import Project
from bench_pipeline.sandbox.contract import Platform
from bench_pipeline.tables.findings import FindingRow
from bench_pipeline.tables.verification import VERDICTS
from bench_pipeline.tasks.registry import sources_in
from bench_pipeline.verification.answers import grade_answers
from bench_pipeline.verification.controlled_suites import ControlledSuite
from bench_pipeline.verification.controls import run_controls
from bench_pipeline.verification.grader import Grader, open_grader
from bench_pipeline.warehouse.opening import open_warehouse
from bench_pipeline.warehouse.store import Warehouse


class Disagreement(NamedTuple):
    suite: str
    entry: str
    problem_id: str
    sample: int
    outcome: str
    replayed_outcome: str
    replayed_detail: str


@dataclass
class Replayed:
    day: date
    n_verdicts: int = 0
    disagreements: list[Disagreement] = field(default_factory=list)
    # For each suite, where it was first graded and where it was replayed.
    platforms: dict[str, tuple[Platform, Platform]] = field(default_factory=dict)


def replay_night(
    project: Project,
    day: date | None,
    language: str | None,
    other: LanguageSettings | None,
    listener: Listener,
) -> Replayed:
    nights = open_warehouse(project).dates(VERDICTS)
    if not nights or (day and day not in nights):
        raise InputError(
            f"there are no verdicts {f'for {day}' if day else 'yet'}. Run the night first."
        )
    # With that night's entries and limits, so that only the platform can make a difference.
    night = Night(project, day or nights[-1], listener).under_plan()
    project = night.project
    suites = {
        name: suite for name, suite in night.suites.items() if language in (None, suite.language)
    }
    if not suites:
        raise InputError(f"no suite of {night.day} is in {language}.")
    if other and len({suite.language for suite in suites.values()}) > 1:
        raise InputError("the night has several languages. Say which to replay with --language.")
    replayed = Replayed(night.day)
    for name, suite in suites.items():
        languages = project.languages.using(suite.language, other) if other else project.languages
        graded_with = languages[suite.language].having(recorded_pins(suite.platform.packages))
        sources = sources_in(project, name)
        with open_grader(graded_with, project.config.sandbox, sources=sources) as grader:
            replayed.platforms[name] = suite.platform, grader.platform
            _replay_suite(night, suite, grader, replayed)
    return replayed


def record_replay(warehouse: Warehouse, replayed: Replayed) -> list[FindingRow]:
    """Returns the disagreements between two builds that were not known."""
    found = []
    for suite, builds in replayed.platforms.items():
        differing = [
            (each.entry, each.problem_id)
            for each in replayed.disagreements
            if each.suite == suite and each.replayed_outcome != "infra_error"
        ]
        found += record_disagreement(warehouse, replayed.day, suite, builds, differing)
    return found


def _replay_suite(night: Night, suite: ControlledSuite, grader: Grader, replayed: Replayed) -> None:
    # A problem whose controls fail on the second platform shows as withheld there.
    progress = night.listener.progress
    controls = run_controls(grader, [*suite.scored.values()], progress(f"controls: {suite.id}"))
    for entry in night.project.config.entries:
        outcomes = {
            (row.problem_id, row.sample, row.text_digest): row.outcome
            for row in night.rows(VERDICTS, entry.id)
            if row.suite == suite.id and row.passed is not None
        }
        answers = {
            key: answer
            for row, answer in stored_answers(night, entry, suite)
            if (key := (row.problem_id, row.sample, row.text_digest)) in outcomes
        }
        task = progress(f"verdicts: {entry.id} on {suite.id}")
        verdicts = grade_answers(grader, [*answers.values()], controls, task)
        replayed.n_verdicts += len(verdicts)
        replayed.disagreements += [
            Disagreement(suite.id, entry.id, *key[:2], outcomes[key], each.outcome, each.detail)
            for key, each in zip(answers, verdicts, strict=True)
            if each.outcome != outcomes[key]
        ]
