"""Reading a published night's answers as training data, for `corpus export`."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from typing import NamedTuple

from bench_pipeline.authoring import training_records
from bench_pipeline.authoring.outgoing import HeldOutSearch
from bench_pipeline.authoring.training import Trainable
from bench_pipeline.authoring.training_answers import GradedAnswer, sound_answers
from bench_pipeline.authoring.training_records import Record
from bench_pipeline.errors import InputError, suggestion
from bench_pipeline.night.context import Night
from bench_pipeline.redactor import Redactor
from bench_pipeline.tables.generation import DISCARDS, GENERATIONS, TEXTS, GenerationRow
from bench_pipeline.tables.scoring import SCOREBOARD, ScoreboardRow
from bench_pipeline.tables.verification import CONTROLS, VERDICTS, VerdictRow


class TrainingData(NamedTuple):
    records: list[Record]
    # The problem of each answer that is left out, by cause.
    left_out: dict[str, list[str]]


def training_data(
    night: Night,
    problems: Sequence[Trainable],
    entries: Sequence[str],
    search: HeldOutSearch,
    as_pairs: bool,
    is_chat: bool,
) -> TrainingData:
    """`problems` are those that may be trained on today, whatever they were on that night."""
    hidden, left_out = Redactor(night.project).known, defaultdict[str, list[str]](list)

    def leave_out(cause: str, answer: GradedAnswer) -> None:
        if as_pairs or answer.verdict.passed:
            left_out[cause].append(answer.problem.id)

    def may_leave(text: str) -> bool:
        """An answer with a part hidden would not be the one that was graded."""
        return hidden(text) == text and search.screened(text) == text

    eligible = {(each.suite, each.problem.id): each for each in problems}
    scores = _scores(night.rows(SCOREBOARD), entries, night.day)
    graded = (each for score in scores for each in _graded(night, score, eligible))
    example_of = training_records.chat_example if is_chat else training_records.base_model_example
    examples = []
    for answer in sound_answers(graded, may_leave, leave_out):
        if example := example_of(answer):
            system, text = example.prompt
            prompt = training_records.Prompt(system and hidden(system), hidden(text))
            examples.append(replace(example, prompt=prompt))
        else:
            leave_out(f"it is not a {'chat reply' if is_chat else 'completion'}", answer)
    records_of = training_records.pair_records if as_pairs else training_records.answer_records
    return TrainingData([*records_of(examples, is_chat)], dict(left_out))


def _scores(every: Sequence[ScoreboardRow], names: Sequence[str], day: date) -> list[ScoreboardRow]:
    """A row for each entry. A router's answers are those of other entries."""
    scores = [*{row.entry: row for row in every if row.harness != "router"}.values()]
    known = {name for row in scores for name in (row.entry, row.sweep) if name}
    for name in (each for each in names if each not in known):
        fault = f"{day} has no entry {name!r} with answers of its own."
        raise InputError(f"{fault} {suggestion(name, known)}")
    return [row for row in scores if not names or row.entry in names or row.sweep in names]


def _graded(
    night: Night, score: ScoreboardRow, eligible: Mapping[tuple[str, str], Trainable]
) -> Iterator[GradedAnswer]:
    def key(row: GenerationRow | VerdictRow) -> tuple[object, ...]:
        return row.suite, row.problem_id, row.sample, row.text_digest, row.config_digest

    gradings = {row.grading_digest for row in night.rows(CONTROLS) if row.is_scored}
    verdicts = {
        key(row): row for row in night.rows(VERDICTS, score.entry) if row.grading_digest in gradings
    }
    pairs = [
        (row, verdicts[key(row)])
        for row in night.rows(GENERATIONS, score.entry)
        if (row.suite, row.problem_id) in eligible
        and row.config_digest == score.config_digest
        and key(row) in verdicts
    ]
    digests = {d for row, v in pairs for d in (row.text_digest, row.prompt_digest, v.code_digest)}
    found = night.warehouse.find_all(TEXTS, {*filter(None, digests)})
    texts: dict[str | None, str] = {name: row.text for name, row in found.items()}
    discarded = {row.request_digest for row in night.warehouse.rows(DISCARDS)}
    settings = json.loads(score.config)
    for row, verdict in pairs:
        own = eligible[row.suite, row.problem_id]
        yield GradedAnswer(
            problem=own.problem,
            kind=own.kind,
            task=own.task,
            row=row,
            verdict=verdict,
            text=texts[row.text_digest],
            code=texts.get(verdict.code_digest),
            prompt=texts.get(row.prompt_digest),
            system_prompt=settings.get("system_prompt"),
            stops=tuple(settings.get("stop", ())),
            is_discarded=not discarded.isdisjoint([row.request_digest, *(row.reply_digests or ())]),
        )
