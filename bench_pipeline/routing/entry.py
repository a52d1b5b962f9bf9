"""A router as an entry: it replays its entries' stored answers, and pays for each that it reads.

The problems are split into folds by family, and each fold is routed by a policy that was trained
on the others. So every problem is answered, and none by a policy that has seen its verdicts.
Its cost, tokens and latency are the totals of its calls, and its answers are graded like any other.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from typing import NamedTuple

import numpy as np

from bench_pipeline.config.entries import Entry
from bench_pipeline.digests import digest
from bench_pipeline.errors import BenchError, abbreviated, counted
from bench_pipeline.generation.identity import config_digest
from bench_pipeline.generation.usage import totals
from bench_pipeline.routing.cascade import Step
from bench_pipeline.routing.measurements import FOLDS, MOST_CHECKED, Measurements, request_of
from bench_pipeline.routing.policies import Policies
from bench_pipeline.tables.generation import GenerationRow, NoticeRow
from bench_pipeline.tables.routing import RouterCallRow


class Route(NamedTuple):
    """How a router came by one of its answers."""

    fold: int
    sample: int
    # The stored answers that it read, in order. The last stands.
    called: list[GenerationRow]

    def answer(self, router: Entry) -> GenerationRow:
        last = self.called[-1]
        read = [[r.config_digest, r.request_digest, r.text_digest, r.sample] for r in self.called]
        return replace(
            last,
            **totals(self.called)._asdict(),
            entry=router.id,
            sample=self.sample,
            n_turns=sum(row.n_turns or 1 for row in self.called),
            # The same calls on a later night are the same observation.
            request_digest=digest([last.problem_id, self.sample, read]),
            config_digest=config_digest(router),
            # These describe the called entry's own work.
            sent_settings=None,
            n_edits=None,
            n_edits_applied=None,
            reply_digests=None,
            answers_digest=None,
        )

    def calls(self, router: Entry) -> Iterator[RouterCallRow]:
        for call, row in enumerate(self.called):
            yield RouterCallRow(
                run_date=row.run_date,
                suite=row.suite,
                entry=router.id,
                problem_id=row.problem_id,
                sample=self.sample,
                call=call,
                fold=self.fold,
                called_entry=row.entry,
                called_sample=row.sample,
                cost_usd=row.cost_usd,
            )


def routed_notice(day: date, router: Entry) -> NoticeRow:
    message = (
        "A router, replayed on its entries' answers and charged for every call. Each of up "
        f"to {FOLDS} folds of the problems was routed by a policy trained on the other folds."
    )
    return NoticeRow(
        run_date=day,
        entry=router.id,
        kind="router",
        message=message,
        budget_usd=None,
        night_usd=None,
    )


def routable(offered: Measurements, router: Entry) -> Measurements:
    """The problems that all of its entries answered. Raises if they cannot be routed fairly."""
    suite, day = offered.suite, offered.run_date
    if absent := [name for name, each in offered.samples.items() if not each.counts.any()]:
        fault = f"{abbreviated(absent)} has no graded answers to {suite} for {day}"
        raise BenchError(f"{fault}, so there is nothing to route. Run that entry first.")
    for name, each in offered.samples.items():
        if (most := int(each.counts.max())) < router.samples:  # a copy would count in pass@k
            fault = f"{name} has only {counted(most, 'answer')} to each problem of {suite}"
            raise BenchError(f"{fault}. Give the router samples = {most}.")
    if (measured := offered.shared(0)).n_families < 2:
        fault = f"its entries have answered too few problems of {suite}"
        raise BenchError(f"{fault} to train on some and route the others.")
    return measured


def routes(measured: Measurements, router: Entry) -> Iterator[Route]:
    goal = router.router
    assert goal
    for fold, (training, test) in enumerate(measured.folds(0)):
        policies = Policies.fit(measured.take(training), [goal.policy])
        for problem in (measured.problems[index] for index in test):
            for sample in range(router.samples):
                generator = np.random.default_rng(int(digest([problem.id, sample]), 16))
                steps = policies.choose(goal, request_of(problem), generator).steps
                yield Route(fold, sample, _called(measured, problem.id, steps, sample))


def _called(
    measured: Measurements, problem: str, steps: Sequence[Step], sample: int
) -> list[GenerationRow]:
    called: list[GenerationRow] = []
    for step in steps:
        stored = measured.answers[step.entry, problem][: MOST_CHECKED if steps[1:] else None]
        n_tried = sum(row.entry == step.entry for row in called)
        answer = stored[(sample + n_tried) % len(stored)]
        called.append(answer.row)
        if step.accepts(bool(answer.looks_right), answer.row.confidence):
            break
    return called
