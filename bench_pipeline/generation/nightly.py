"""An entry's answers for a night, from its file or its model into the warehouse."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date
from functools import partial

from bench_pipeline.config.entries import Entry
from bench_pipeline.config.suites import Suite
from bench_pipeline.corpus.problems import Problem
from bench_pipeline.errors import BenchError
from bench_pipeline.generation import live
from bench_pipeline.generation.identity import config_digest
from bench_pipeline.generation.journal import Journal, store_texts
from bench_pipeline.generation.recorded import Recording, read_recording
from bench_pipeline.project import Project
from bench_pipeline.verification.nightly import ControlledSuite, NamedProgress, controlled_suites
from bench_pipeline.warehouse.store import Row
from bench_pipeline.warehouse.tables.generation import FAILURES, GENERATIONS, REPLIES


@dataclass
class Generated:
    rows: list[Row] = field(default_factory=list)
    n_new: int = 0
    warnings: list[str] = field(default_factory=list)
    # Why a live model did not give every answer.
    fault: str | None = None


def recording_for(entry: Entry, suite: Suite, problem_ids: list[str]) -> Recording:
    assert entry.answers
    return read_recording(
        entry.answers[suite.id], problem_ids, is_subset=suite.problems is not None
    )


def generate_entry(project: Project, day: date, entry: Entry, progress: NamedProgress) -> Generated:
    suites = controlled_suites(project, day)
    with project.warehouse.lock(f"entry-{entry.id}"):  # or two nights at once would both pay
        project.warehouse.remove(FAILURES, day, entry.id)
        if entry.is_recorded:
            generated = _recorded(project, entry, suites)
        else:
            generated = _live(project, day, entry, suites, progress)
        if generated.fault and not generated.rows:
            raise BenchError(generated.fault)
        pinned = {"config_digest": config_digest(entry)}
        project.warehouse.write(
            GENERATIONS, [row | pinned for row in generated.rows], day, entry.id
        )
        if generated.fault:
            _note_failure(project, day, entry.id, "generations", generated.fault)
    return generated


@contextmanager
def failure_noted(project: Project, day: date, entry: str, stage: str) -> Iterator[None]:
    """Keep the reason for the scoreboard, which runs in another process."""
    try:
        yield
    except BenchError as error:
        _note_failure(project, day, entry, stage, str(error))
        raise
    if stage != "generations":
        noted = project.warehouse.rows(FAILURES, day, entry)
        if noted and noted[0]["stage"] == stage:
            project.warehouse.remove(FAILURES, day, entry)


def _note_failure(project: Project, day: date, entry: str, stage: str, message: str) -> None:
    row = {"stage": stage, "message": message.replace(f"{project.root}/", "")}
    project.warehouse.write(FAILURES, [row], day, entry)


def _place(suite: str, problem: Problem) -> Row:
    return {"suite": suite, "problem_id": problem.id, "problem_digest": problem.digest}


def _recorded(project: Project, entry: Entry, suites: dict[str, ControlledSuite]) -> Generated:
    generated = Generated()
    for suite in project.config.suites_of(entry):
        recording = recording_for(entry, suite, [*suites[suite.id].problems])
        generated.warnings += recording.warnings()
        scored = suites[suite.id].scored
        answers = [each._asdict() for each in recording.answers if each.problem_id in scored]
        digests = store_texts(project.warehouse, [answer.pop("text") for answer in answers])
        generated.rows += [
            answer | _place(suite.id, scored[answer["problem_id"]]) | {"text_digest": digest}
            for answer, digest in zip(answers, digests, strict=True)
        ]
    return generated


def _live(
    project: Project,
    day: date,
    entry: Entry,
    suites: dict[str, ControlledSuite],
    progress: NamedProgress,
) -> Generated:
    planned = [
        (_place(name, problem), request)
        for name, suite in suites.items()
        for problem in suite.scored.values()
        for request in live.requests_for(entry, problem, project.languages[suite.language])
    ]
    requests = {request.digest: request for _, request in planned}
    journal = Journal(project.warehouse, entry.id)
    journal.settle()
    known = project.warehouse.find(REPLIES, requests)
    fault = None
    if wanted := [request for digest, request in requests.items() if digest not in known]:
        task = partial(progress, f"generations: {entry.id}")
        fault = live.ask_model(entry, wanted, day, journal, task)
        journal.settle()
    replies = project.warehouse.find(REPLIES, requests)
    rows = [
        place | replies[request.digest] | {"sample": request.sample, "form": "response"}
        for place, request in planned
        if request.digest in replies
    ]
    return Generated(rows, len(replies) - len(known), fault=fault)
