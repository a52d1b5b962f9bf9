"""A trial: an entry's first answer to a few problems, asked and graded as a night would.

It writes only what belongs to no night: replies, the ledger, exposures and variants.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from bench_pipeline.board.read_answers import TriedAnswer
from bench_pipeline.config.entries import Entry
from bench_pipeline.config.file import entry_ids
from bench_pipeline.errors import InputError
from bench_pipeline.generation.recipients import require_allowed
from bench_pipeline.generation.recorded import recorded_rows, recording_for
from bench_pipeline.generation.spend.journal import Journal
from bench_pipeline.generation.spend.ledger import call_logs
from bench_pipeline.generation.usage import total_amount
from bench_pipeline.night.commands.inspection import Inspection
from bench_pipeline.night.commands.trial_problems import Choice, chosen_suites
from bench_pipeline.night.context import Night
from bench_pipeline.night.live_answers import held_out_among, live_answers
from bench_pipeline.night.stored_answers import note_weights, requests_of, unpaid
from bench_pipeline.night.submissions import require_admitted
from bench_pipeline.progress import Listener
from bench_pipeline.project import Project
from bench_pipeline.registry.answer_marks import variant_row
from bench_pipeline.tables.generation import TEXTS, LedgerRow
from bench_pipeline.tables.verification import VARIANTS
from bench_pipeline.verification.answers import Graded, extract_and_grade
from bench_pipeline.verification.controlled_suites import ControlledSuite
from bench_pipeline.verification.entry_verdicts import StoredAnswer
from bench_pipeline.verification.grader import project_grader
from bench_pipeline.warehouse import repair


@dataclass
class _TrialNight(Night):
    """Today, with a few of today's problems in place of a snapshot."""

    chosen: dict[str, ControlledSuite] = field(default_factory=dict)

    @property
    def suites(self) -> dict[str, ControlledSuite]:
        return self.chosen


class _Result(NamedTuple):
    stored: StoredAnswer
    prompt: str
    graded: Graded


@dataclass
class Trial:
    entry: Entry
    results: list[_Result] = field(default_factory=list)
    calls: list[LedgerRow] = field(default_factory=list)
    # Why the model did not give every answer.
    fault: str | None = None

    @property
    def cost_usd(self) -> float | None:
        return total_amount([call.cost_usd for call in self.calls]) if self.calls else 0.0

    @property
    def n_graded(self) -> int:
        return sum(each.graded.verdict.passed is not None for each in self.results)

    @property
    def n_passed(self) -> int:
        return sum(bool(each.graded.verdict.passed) for each in self.results)

    @property
    def problem_ids(self) -> list[str]:
        return [each.stored.row.problem_id for each in self.results]

    def shown(self, inspection: Inspection) -> list[TriedAnswer]:
        return [
            TriedAnswer(
                entry=self.entry.id,
                suite=row.suite,
                problem_id=row.problem_id,
                is_hidden=inspection.is_hidden(row.problem_id),
                is_recorded=self.entry.is_recorded,
                prompt=inspection.shown(row.problem_id, prompt),
                reply=inspection.shown(row.problem_id, answer.text),
                finish_reason=row.finish_reason,
                code=inspection.shown(row.problem_id, code),
                outcome=verdict.outcome,
                passed=verdict.passed,
                detail=inspection.shown(row.problem_id, verdict.detail),
                log=inspection.shown(row.problem_id, verdict.log),
            )
            for (row, answer), prompt, (code, verdict) in self.results
        ]


def entries_to_try(project: Project, names: Sequence[str]) -> list[Entry]:
    """With no name, submitted entries are left out, because their variants are limited."""
    entries = [*map(project.entry, dict.fromkeys(entry_ids(names, project.config.entries)))]
    if routers := [each.id for each in entries if each.router]:
        raise InputError(f"{routers[0]} only replays other entries' answers. Try one of those.")
    if entries := entries or [each for each in project.own_entries if not each.router]:
        return entries
    raise InputError("bench.toml has no entry to try. Add an [[entry]].")


def run_trial(project: Project, entry: Entry, choice: Choice, listener: Listener) -> Trial:
    night = _TrialNight(project, project.run_date(None), listener)
    repair.require_fit_to_spend(night.warehouse, night.warehouse.damage.open_faults)
    require_admitted(project, entry)
    night.chosen = chosen_suites(project, entry, choice, listener)
    trial = Trial(entry)
    answers = _recorded(night, entry) if entry.is_recorded else _live(night, trial, choice.held_out)
    for suite in night.chosen.values():
        if not (own := [each for each in answers if each[0].row.suite == suite.id]):
            continue
        with project_grader(project, suite.language, suite.id) as grader:
            progress = listener.progress(f"verdicts: {entry.id} on {suite.id}")
            graded = extract_and_grade(grader, [s.answer for s, _ in own], suite.controls, progress)
        trial.results += [_Result(*each, found) for each, found in zip(own, graded, strict=True)]
    return trial


def _recorded(night: _TrialNight, entry: Entry) -> list[tuple[StoredAnswer, str]]:
    project, answers = night.project, []
    for settings in (each for each in project.config.suites if each.id in night.chosen):
        suite = night.chosen[settings.id]
        recording = recording_for(project, entry, settings, project.problems(settings))
        stored = [
            StoredAnswer.of(row, suite.problems[row.problem_id], text, entry.stop)
            for row, text in recorded_rows(night.day, entry, suite, recording)
            if row.sample == 0
        ]
        night.warehouse.add(VARIANTS, [variant_row(entry.model, stored, recording)])
        answers += [(s, s.answer.problem.prompt or s.answer.problem.statement) for s in stored]
    return answers


def _live(
    night: _TrialNight, trial: Trial, held_out: Collection[str]
) -> list[tuple[StoredAnswer, str]]:
    # None of these is part of what an entry is. A batch could take hours to come back.
    fewer = {"suites": tuple(night.chosen), "samples": 1, "batch": False}
    entry, project, warehouse = trial.entry.model_copy(update=fewer), night.project, night.warehouse
    with project.lock(f"entry-{entry.id}"):
        # A night checks against its snapshot, which may be older than today's split.
        note_weights(night, entry)
        calls = unpaid(warehouse, Journal(project, entry), requests_of(night, entry)).calls
        require_allowed(project, entry, held_out_among((each for each, _ in calls), held_out))
        n_earlier = len(_calls(night, entry))
        generated = live_answers(night, entry)
        trial.calls, trial.fault = _calls(night, entry)[n_earlier:], generated.fault
    rows = generated.rows
    wanted = {key for row in rows for key in (row.text_digest, str(row.prompt_digest))}
    texts = {key: row.text for key, row in warehouse.find_all(TEXTS, wanted).items()}
    stored = [
        StoredAnswer.of(row, problem, texts[row.text_digest], entry.stop)
        for row in rows
        for problem in [night.chosen[row.suite].problems[row.problem_id]]
    ]
    warehouse.add(VARIANTS, [variant_row(entry.model, [each]) for each in stored])
    return [(each, texts[str(each.row.prompt_digest)]) for each in stored]


def _calls(night: Night, entry: Entry) -> list[LedgerRow]:
    logs = call_logs(night.project, entry.id)
    return [row for log in logs if log.day == night.day for row in log.rows()]
