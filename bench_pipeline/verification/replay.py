"""Grading a stored night again on a second image or toolchain build."""

from dataclasses import dataclass, field
from datetime import date
from functools import partial
from typing import NamedTuple

from bench_pipeline.config.sandbox import LanguageSettings
from bench_pipeline.errors import InputError
from bench_pipeline.project import Project
from bench_pipeline.sandbox.contract import Platform
from bench_pipeline.verification.answers import grade_answers
from bench_pipeline.verification.controls import run_controls
from bench_pipeline.verification.grader import Grader, open_grader
from bench_pipeline.verification.nightly import (
    ControlledSuite,
    NamedProgress,
    controlled_suites,
    stored_answers,
)
from bench_pipeline.warehouse.tables.verification import VERDICTS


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
    progress: NamedProgress,
) -> Replayed:
    nights = project.warehouse.dates(VERDICTS)
    if not nights or (day and day not in nights):
        raise InputError(
            f"there are no verdicts {f'for {day}' if day else 'yet'}. Run the night first."
        )
    day = day or nights[-1]
    suites = {
        name: suite
        for name, suite in controlled_suites(project, day).items()
        if language in (None, suite.language)
    }
    if not suites:
        raise InputError(f"no suite of {day} is in {language}.")
    if other and len({suite.language for suite in suites.values()}) > 1:
        raise InputError("the night has several languages. Say which to replay with --language.")
    replayed = Replayed(day)
    for name, suite in suites.items():
        languages = project.languages.using(suite.language, other) if other else project.languages
        with open_grader(languages[suite.language], project.config.sandbox) as grader:
            replayed.platforms[name] = suite.platform, grader.platform
            _replay_suite(project, day, name, suite, grader, progress, replayed)
    return replayed


def _replay_suite(
    project: Project,
    day: date,
    name: str,
    suite: ControlledSuite,
    grader: Grader,
    progress: NamedProgress,
    replayed: Replayed,
) -> None:
    # A problem whose controls fail on the second platform shows as withheld there.
    controls = run_controls(
        grader, [*suite.scored.values()], partial(progress, f"controls: {name}")
    )
    for entry in project.config.entries:
        outcomes = {
            (row["problem_id"], row["sample"], row["text_digest"]): row["outcome"]
            for row in project.warehouse.rows(VERDICTS, day, entry.id)
            if row["suite"] == name and row["passed"] is not None
        }
        answers = {
            key: answer
            for row, answer in stored_answers(project, day, entry, name, suite)
            if (key := (row["problem_id"], row["sample"], row["text_digest"])) in outcomes
        }
        task = partial(progress, f"verdicts: {entry.id} on {name}")
        verdicts = grade_answers(grader, [*answers.values()], controls, task)
        replayed.n_verdicts += len(verdicts)
        replayed.disagreements += [
            Disagreement(name, entry.id, *key[:2], outcomes[key], verdict.outcome, verdict.detail)
            for key, verdict in zip(answers, verdicts, strict=True)
            if verdict.outcome != outcomes[key]
        ]
