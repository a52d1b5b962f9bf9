"""An entry's answers for a night, from its file or its model into the warehouse."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date
from functools import partial

from bench_pipeline.config.entries import Entry
from bench_pipeline.config.suites import Suite
from bench_pipeline.corpus.formats import load_whole
from bench_pipeline.corpus.problems import Problem
from bench_pipeline.errors import BenchError
from bench_pipeline.generation import ledger, live
from bench_pipeline.generation.entry_checks import check_entry
from bench_pipeline.generation.identity import config_digest
from bench_pipeline.generation.journal import Journal, store_texts
from bench_pipeline.generation.notices import notices_for
from bench_pipeline.generation.plan import planned_requests
from bench_pipeline.generation.recorded import Recording, read_recording
from bench_pipeline.project import Project
from bench_pipeline.verification.nightly import ControlledSuite, NamedProgress, controlled_suites
from bench_pipeline.warehouse.store import Row
from bench_pipeline.warehouse.tables.generation import ATTEMPTS, FAILURES, GENERATIONS, NOTICES


@dataclass
class Generated:
    rows: list[Row] = field(default_factory=list)
    n_new: int = 0
    n_calls: int = 0
    notices: list[Row] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    # Why a live model did not give every answer.
    fault: str | None = None


def recording_for(
    project: Project, entry: Entry, suite: Suite, problems: Collection[Problem]
) -> Recording:
    assert entry.answers
    others: set[str] = set()
    if suite.problems is not None or suite.only_split:
        others = {problem.id for problem in load_whole(suite, project.languages)}
    extension = project.languages.extension_of(next(iter(problems)).language)
    return read_recording(
        entry.answers[suite.id], [each.id for each in problems], others, extension
    )


def generate_entry(project: Project, day: date, entry: Entry, progress: NamedProgress) -> Generated:
    if entry.router:
        raise BenchError(f"{entry.id} is a router, and has no answers of its own.")
    suites = controlled_suites(project, day)
    if entry.is_recorded:
        return store_answers(project, day, entry, partial(_recorded, project, entry, suites))
    return store_answers(project, day, entry, partial(_live, project, day, entry, suites, progress))


def store_answers(
    project: Project, day: date, entry: Entry, source: Callable[[], Generated]
) -> Generated:
    with project.warehouse.lock(f"entry-{entry.id}"):  # or two nights at once would both pay
        project.warehouse.remove(FAILURES, day, entry.id)
        generated = source()
        if generated.notices:
            project.warehouse.write(NOTICES, generated.notices, day, entry.id)
        else:
            project.warehouse.remove(NOTICES, day, entry.id)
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
        recording = recording_for(project, entry, suite, suites[suite.id].problems.values())
        generated.warnings += recording.warnings()
        scored = suites[suite.id].scored
        answers = [each._asdict() for each in recording.answers if each.problem_id in scored]
        digests = store_texts(project.warehouse, [answer.pop("text") for answer in answers])
        whole = {"answers_digest": recording.digest}
        generated.rows += [
            answer
            | _place(suite.id, scored[answer["problem_id"]])
            | {"text_digest": digest}
            | whole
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
    planned = [*planned_requests(project, day, entry, suites)]
    requests = {request.digest: request for request in planned}
    journal, asked = Journal(project.warehouse, entry), live.Asked()
    with journal.held():
        journal.settle()
        known = project.warehouse.find(ATTEMPTS, requests)
        try:
            if wanted := [each for digest, each in requests.items() if digest not in known]:
                check_entry(project, entry)  # a run that Dagster starts has had no other check
                task = partial(progress, f"generations: {entry.id}")
                asked = live.ask_model(project, day, entry, wanted, journal, task)
        finally:
            journal.settle()
            ledger.tabulate(project.warehouse, entry.id)
    attempts = project.warehouse.find(ATTEMPTS, requests) if wanted else known
    rows = [
        _place(request.suite, request.problem) | request.place | attempts[request.digest]
        for request in planned
        if request.digest in attempts
    ]
    return Generated(
        rows,
        n_new=len(attempts) - len(known),
        n_calls=asked.n_calls,
        notices=notices_for(project.warehouse, day, entry, planned, rows, asked.fault),
        fault=str(asked.fault) if asked.fault else None,
    )
