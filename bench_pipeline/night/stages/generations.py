"""An entry's answers for a night, from its file or its model into the warehouse."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from functools import partial

from bench_pipeline.config.entries import Entry
from bench_pipeline.corpus.problems import Problem
from bench_pipeline.errors import BenchError
from bench_pipeline.generation import live
from bench_pipeline.generation.entry_checks import check_entry
from bench_pipeline.generation.identity import config_digest
from bench_pipeline.generation.notices import notices_for
from bench_pipeline.generation.recorded import recording_for
from bench_pipeline.generation.requests import planned_requests
from bench_pipeline.generation.spend import ledger
from bench_pipeline.generation.spend.journal import Journal, store_texts
from bench_pipeline.night.context import Night
from bench_pipeline.night.failures import note_failure
from bench_pipeline.night.stage import Check, Listing, Summary
from bench_pipeline.progress import Listener
from bench_pipeline.project import Project
from bench_pipeline.registry.submissions import require_admitted
from bench_pipeline.tables.generation import ATTEMPTS, FAILURES, GENERATIONS, NOTICES
from bench_pipeline.verification.controlled_suites import ControlledSuite
from bench_pipeline.warehouse.store import Row

CHECK = Check(
    "model_answered", "A live model gave every answer asked of it. What it gave is graded."
)


def run(night: Night, entry: Entry) -> Summary:
    """One row is an entry's answer to a problem. A model is asked only for what is new."""
    from bench_pipeline.routing.entry import answer_night

    require_admitted(night.project, entry)
    generated = answer_night(night.project, night.day, entry, night.listener)
    for warning in generated.warnings:
        night.listener.warn(warning)
    facts: dict[str, float | Listing] = {
        "answers": len(generated.rows),
        "new replies": generated.n_new,
        "calls": generated.n_calls,
        "notices": generated.notices,
    }
    for column in ("input_tokens", "output_tokens", "cost_usd"):
        if None not in (values := [row[column] for row in generated.rows]):
            facts[column] = sum(values)
    return Summary(facts, generated.fault)


@dataclass
class Generated:
    rows: list[Row] = field(default_factory=list)
    n_new: int = 0
    n_calls: int = 0
    notices: list[Row] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    # Why a live model did not give every answer.
    fault: str | None = None


def generate_entry(project: Project, day: date, entry: Entry, listener: Listener) -> Generated:
    if entry.router:
        raise BenchError(f"{entry.id} is a router, and has no answers of its own.")
    suites = Night(project, day).suites
    if entry.is_recorded:
        return store_answers(project, day, entry, partial(_recorded, project, entry, suites))
    return store_answers(project, day, entry, partial(_live, project, day, entry, suites, listener))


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
            note_failure(Night(project, day), entry.id, "generations", generated.fault)
    return generated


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
    listener: Listener,
) -> Generated:
    planned = [*planned_requests(project, day, entry, suites)]
    requests = {request.digest: request for request in planned}
    journal, asked = Journal(project.warehouse, entry), live.Asked()
    with journal.held():
        journal.settle()
        known = project.warehouse.find_dicts(ATTEMPTS, requests)
        try:
            if wanted := [each for digest, each in requests.items() if digest not in known]:
                check_entry(project, entry)  # a run that Dagster starts has had no other check
                task = listener.progress(f"generations: {entry.id}")
                asked = live.ask_model(project, day, entry, wanted, journal, task)
        finally:
            journal.settle()
            ledger.tabulate(project.warehouse, entry.id)
    attempts = project.warehouse.find_dicts(ATTEMPTS, requests) if wanted else known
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
