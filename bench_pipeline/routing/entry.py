"""A router as an entry: it replays its entries' stored answers, and pays for each that it reads.

The problems are split into folds by family, and each fold is routed by a policy that was trained
on the others. So every problem is answered, and none by a policy that has seen its verdicts.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from bench_pipeline.config.entries import Entry
from bench_pipeline.digests import digest
from bench_pipeline.errors import BenchError, abbreviated, counted
from bench_pipeline.generation.identity import config_digest
from bench_pipeline.generation.usage import totals
from bench_pipeline.generation.work import text_row
from bench_pipeline.languages.replies import cut_at_stop
from bench_pipeline.night.context import Night
from bench_pipeline.project import Project
from bench_pipeline.routing.cascade import Step
from bench_pipeline.routing.measurements import FOLDS, MOST_CHECKED, Measurements, request_of
from bench_pipeline.routing.policies import Policies
from bench_pipeline.routing.stored_answers import measure
from bench_pipeline.tables.generation import GENERATIONS, TEXTS, GenerationRow, NoticeRow
from bench_pipeline.tables.routing import ROUTER_CALLS, RouterCallRow
from bench_pipeline.warehouse.store import Row

_OF_THE_ANSWER = (
    *("suite", "problem_id", "problem_digest", "form", "text_digest", "generated_on"),
    *("finish_reason", "raw_finish_reason", "served_model", "served_by", "confidence"),
    *("transcript_digest", "transcript_flags"),
)
_NOTICE = {
    "kind": "router",
    "message": "A router, replayed on its entries' answers and charged for every call. Each of up "
    f"to {FOLDS} folds of the problems was routed by a policy trained on the other folds.",
}


class Routed(NamedTuple):
    generations: list[GenerationRow]
    router_calls: list[RouterCallRow]
    notices: list[NoticeRow]


def routed_answers(night: Night, entry: Entry) -> Routed:
    project, day, listener = night.project, night.day, night.listener
    assert entry.router
    # If this fails, what it made of its entries' earlier answers must not stand.
    for table in (GENERATIONS, ROUTER_CALLS):
        project.warehouse.remove(table, day, entry.id)
    rows, calls = [], []
    for suite in project.config.suites_of(entry):
        is_cascade = entry.router.policy == "cascade"
        offered = measure(project, day, suite, entry.members, listener, is_cascade)
        if absent := [name for name, each in offered.samples.items() if not each.counts.any()]:
            fault = f"{abbreviated(absent)} has no graded answers to {suite.id} for {day}"
            raise BenchError(f"{fault}, so there is nothing to route. Run that entry first.")
        for name, each in offered.samples.items():
            if (most := int(each.counts.max())) < entry.samples:  # a copy would count in pass@k
                fault = f"{name} has only {counted(most, 'answer')} to each problem of {suite.id}"
                raise BenchError(f"{fault}. Give the router samples = {most}.")
        if (measured := offered.shared(0)).n_families < 2:
            fault = f"its entries have answered too few problems of {suite.id}"
            raise BenchError(f"{fault} to train on some and route the others.")
        for fold, sample, called in routes(measured, entry):
            rows.append(_answer(called, sample))
            calls += [
                {name: row[name] for name in ("suite", "problem_id", "cost_usd")}
                | {"sample": sample, "call": call, "fold": fold}
                | {"called_entry": row["entry"], "called_sample": row["sample"]}
                for call, row in enumerate(called)
            ]
    _apply_stops(project, entry, rows)
    key: Row = {"run_date": day, "entry": entry.id}
    blank, pinned = dict.fromkeys(GENERATIONS.schema.names), {"config_digest": config_digest(entry)}
    return Routed(
        [GenerationRow.of(blank | row | pinned | key) for row in rows],
        [RouterCallRow.of(call | key) for call in calls],
        [NoticeRow.of(_NOTICE | key)],
    )


def routes(measured: Measurements, entry: Entry) -> Iterator[tuple[int, int, list[Row]]]:
    """For each answer: its fold, its sample, and the stored answers that it read, in order."""
    goal = entry.router
    assert goal
    for fold, (training, test) in enumerate(measured.folds(0)):
        policies = Policies.fit(measured.take(training), [goal.policy])
        for problem in (measured.problems[index] for index in test):
            for sample in range(entry.samples):
                generator = np.random.default_rng(int(digest([problem.id, sample]), 16))
                steps = policies.choose(goal, request_of(problem), generator).steps
                yield fold, sample, _calls(measured, problem.id, steps, sample)


def _calls(measured: Measurements, problem: str, steps: Sequence[Step], sample: int) -> list[Row]:
    called: list[Row] = []
    for step in steps:
        stored = measured.answers[step.entry, problem][: MOST_CHECKED if steps[1:] else None]
        n_tried = sum(row["entry"] == step.entry for row in called)
        called.append(answer := stored[(sample + n_tried) % len(stored)])
        if step.accepts(answer.get("looks_right", False), answer["confidence"]):
            break
    return called


def _answer(called: list[Row], sample: int) -> Row:
    read = [
        [row[name] for name in ("config_digest", "request_digest", "text_digest", "sample")]
        for row in called
    ]
    return (
        {name: called[-1][name] for name in (*_OF_THE_ANSWER, "entry")}
        | totals(
            [GenerationRow.of({n: row.get(n) for n in GENERATIONS.schema.names}) for row in called]
        )._asdict()
        | {"sample": sample, "n_turns": sum(row["n_turns"] or 1 for row in called)}
        # The same calls on a later night are the same observation.
        | {"request_digest": digest([called[-1]["problem_id"], sample, read])}
    )


def _apply_stops(project: Project, entry: Entry, rows: list[Row]) -> None:
    """An answer is graded under its entry's `stop`, and a router has none of its own."""
    stops = {each.id: each.stop for each in entry.members if each.stop}
    if uncut := [row for row in rows if row["entry"] in stops]:
        texts = project.warehouse.find_all_dicts(TEXTS, {row["text_digest"] for row in uncut})
        cut = [cut_at_stop(texts[row["text_digest"]]["text"], stops[row["entry"]]) for row in uncut]
        project.warehouse.add(TEXTS, map(text_row, cut))
        for row, text in zip(uncut, cut, strict=True):
            row["text_digest"] = text_row(text).text_digest
