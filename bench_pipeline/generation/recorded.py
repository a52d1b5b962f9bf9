"""Answers recorded elsewhere."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationInfo, field_validator

from bench_pipeline import limits
from bench_pipeline.config.entries import Entry
from bench_pipeline.config.suites import Suite
from bench_pipeline.config.values import TaskId, id_like
from bench_pipeline.corpus.formats.loading import load_whole
from bench_pipeline.corpus.problems import Problem
from bench_pipeline.digests import digest, text_digest
from bench_pipeline.errors import InputError, abbreviated, counted
from bench_pipeline.files import cells, validated
from bench_pipeline.generation.answer_files import answer_lines
from bench_pipeline.generation.identity import config_digest
from bench_pipeline.languages.language import FORMS, Form
from bench_pipeline.project import Project
from bench_pipeline.tables.generation import GenerationRow
from bench_pipeline.verification.controlled_suites import ControlledSuite

_NUMBERS = ("input_tokens", "output_tokens", "latency_s", "cost_usd", "confidence")


def _storable(text: object) -> object:
    """A model cut off in the middle of an emoji leaves half of one, which UTF-8 cannot hold."""
    return text.encode(errors="replace").decode() if isinstance(text, str) else text


def _known(number: object, info: ValidationInfo) -> object:
    """pandas and Python's json write NaN for a number that is missing. In a table it is text."""
    if isinstance(number, str):
        read = cells.count if str(info.field_name).endswith("tokens") else cells.amount
        return read(number.strip(), None)
    return None if isinstance(number, float) and math.isnan(number) else number


class AnswerLine(BaseModel):
    """One line of a file of recorded answers."""

    model_config = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False)

    task_id: TaskId
    """The problem's id. A repeated id is the next sample, counted from 0."""
    completion: Annotated[str | None, BeforeValidator(_storable)] = None
    """Text that continues the prompt, as in human-eval."""
    solution: Annotated[str | None, BeforeValidator(_storable)] = None
    """A whole module, as in EvalPlus, or a patch."""
    response: Annotated[str | None, BeforeValidator(_storable)] = None
    """A raw chat reply, from which the code is extracted."""
    finish_reason: Annotated[str | None, BeforeValidator(_storable)] = None
    """Why the model stopped. `length` marks a reply with no code as truncated."""
    input_tokens: int | None = Field(None, ge=0, lt=2**40)
    """Tokens in the prompt."""
    output_tokens: int | None = Field(None, ge=0, lt=2**40)
    """Tokens in the reply."""
    latency_s: float | None = Field(None, ge=0)
    """Seconds that the model took."""
    cost_usd: float | None = Field(None, ge=0)
    """What the answer cost, in US dollars."""
    confidence: float | None = Field(None, ge=0, le=1)
    """The model's probability that the answer is right, from 0 to 1."""

    _nan_is_unknown = field_validator(*_NUMBERS, mode="before")(_known)


class RecordedAnswer(NamedTuple):
    problem_id: str
    sample: int
    form: Form
    text: str
    finish_reason: str | None
    input_tokens: int | None
    output_tokens: int | None
    latency_s: float | None
    cost_usd: float | None
    confidence: float | None
    model: str | None = None
    # Why there is none, if the model was never heard from.
    error: str | None = None


@dataclass(frozen=True)
class Recording:
    path: Path
    lines: list[RecordedAnswer]
    problem_ids: Collection[str]
    unknown: list[str]

    @cached_property
    def answers(self) -> list[RecordedAnswer]:
        return [each for each in self.lines if not each.error]

    @property
    def missing(self) -> list[str]:
        answered = {each.problem_id for each in self.answers}
        return [name for name in self.problem_ids if name not in answered]

    @property
    def models(self) -> list[str]:
        """Empty unless it names several."""
        named = [*dict.fromkeys(each.model or "unnamed" for each in self.lines)]
        return named if len({*named} - {"unnamed"}) > 1 else []

    def of_model(self, model: str) -> "Recording":
        return replace(self, lines=[e for e in self.lines if (e.model or "unnamed") == model])

    @property
    def digest(self) -> str:
        """Of what was read, so that the file's form and its other keys do not count."""
        # Registrations hold this digest, so these fields and their order can never change.
        pinned = (
            [
                answer.problem_id,
                answer.sample,
                answer.form,
                answer.finish_reason,
                answer.input_tokens,
                answer.output_tokens,
                answer.latency_s,
                answer.cost_usd,
                answer.confidence,
                text_digest(answer.text),
            ]
            for answer in self.answers
        )
        return digest(sorted(pinned))

    def warnings(self) -> list[str]:
        failed = [each.problem_id for each in self.lines if each.error]
        faults = (
            (
                [*dict.fromkeys(failed)],
                "has errors in place of answers to {}, which are not graded",
            ),
            (self.missing, "has no answer for {}, so its result is partial"),
            (self.unknown, "answers {} that the suite does not have, left out"),
        )
        return [
            f"{self.path} {fault.format(counted(len(ids), 'problem'))}: {abbreviated(ids)}"
            for ids, fault in faults
            if ids
        ]


def read_recording(
    path: Path, problem_ids: Collection[str], others: Sequence[str] = (), extension: str = "py"
) -> Recording:
    """`others` are all the suite's ids, if a subset is chosen: answers to them are not reported."""
    answers = []
    samples: Counter[tuple[str | None, str]] = Counter()
    known = set(problem_ids)
    # MBPP numbers its tasks, and EvalPlus calls the same ones Mbpp/2 and so on.
    aliases = {name.removeprefix("Mbpp/"): name for name in known}
    records = answer_lines(path, others or [*problem_ids], extension)
    for n_read, (number, record) in enumerate(records, start=1):
        limits.ANSWERS.lines.check(n_read, path)  # a folder has no lines to count beforehand
        line = validated(AnswerLine, record, path, number)
        form = _form(record, path, number)
        name = line.task_id
        name = name if name in known else aliases.get(name.removeprefix("Mbpp/"), name)
        if name not in known and "/" in name and id_like(name) in known:
            name = id_like(name)  # `corpus convert` names the folder of HumanEval/0 humaneval-0
        text, model = getattr(line, form) or "", str(record.get("model") or "") or None
        if name in known:
            answers.append(
                RecordedAnswer(
                    problem_id=name,
                    sample=samples[model, name],
                    form=form,
                    text=text,
                    finish_reason=line.finish_reason,
                    input_tokens=line.input_tokens,
                    output_tokens=line.output_tokens,
                    latency_s=line.latency_s,
                    cost_usd=line.cost_usd,
                    confidence=line.confidence,
                    model=model,
                    error=str(record["error"])[:200] if record.get("error") and not text else None,
                )
            )
        samples[model, name] += 1
    unknown = [*dict.fromkeys(name for _, name in samples if name not in known)]
    if not answers:
        theirs = f"its ids are like {unknown[0]!r}" if unknown else "it is empty"
        fix = f"Give answers to ids like {next(iter(problem_ids))!r}."
        raise InputError.at(path, None, f"it answers no problem of the suite: {theirs}. {fix}")
    recording = Recording(path, answers, problem_ids, [n for n in unknown if n not in others])
    return recording if recording.models else _renumbered(recording)


def _renumbered(recording: Recording) -> Recording:
    """For one model's answers, of which only some may name it."""
    counts: dict[str, Iterator[int]] = defaultdict(count)
    lines = [each._replace(sample=next(counts[each.problem_id])) for each in recording.lines]
    return replace(recording, lines=lines)


def _form(record: dict[str, Any], path: Path, line: int) -> Form:
    present = [form for form in FORMS if form in record]
    given = [form for form in present if record[form] is not None]
    if len(given) > 1:
        raise InputError.at(path, line, f"it has both {given[0]!r} and {given[1]!r}. Keep one.")
    if not present and record.get("error"):
        return "response"
    if not present:
        fix = (
            "Add 'completion' (continues the prompt), 'solution' (a whole module) "
            "or 'response' (a chat reply)."
        )
        raise InputError.at(path, line, f"it holds no answer. {fix}")
    return (given or present)[0]


def recording_for(
    project: Project, entry: Entry, suite: Suite, problems: Collection[Problem]
) -> Recording:
    assert entry.answers
    others = []
    if suite.problems is not None or suite.only_split:
        others = [problem.id for problem in load_whole(suite, project.languages)]
    extension = project.languages.extension_of(next(iter(problems)).language)
    path = entry.answers[suite.id]
    recording = read_recording(path, [each.id for each in problems], others, extension)
    if (models := recording.models) and entry.model not in models:
        fix = "Make an entry for each, whose `model` is that name."
        raise InputError.at(path, None, f"it has answers of {abbreviated(models)}. {fix}")
    return recording.of_model(entry.model) if models else recording


def recorded_rows(
    day: date, entry: Entry, suite: ControlledSuite, recording: Recording
) -> Iterator[tuple[GenerationRow, str]]:
    """Each answer to a scored problem, with its text."""
    pinned, answers_digest, scored = config_digest(entry), recording.digest, suite.scored
    for answer in (each for each in recording.answers if each.problem_id in scored):
        row = GenerationRow(
            run_date=day,
            suite=suite.id,
            entry=entry.id,
            problem_id=answer.problem_id,
            sample=answer.sample,
            form=answer.form,
            text_digest=text_digest(answer.text),
            generated_on=None,
            finish_reason=answer.finish_reason,
            raw_finish_reason=None,
            served_model=None,
            served_by=None,
            sent_settings=None,
            input_tokens=answer.input_tokens,
            output_tokens=answer.output_tokens,
            cached_input_tokens=None,
            reasoning_tokens=None,
            latency_s=answer.latency_s,
            cost_usd=answer.cost_usd,
            confidence=answer.confidence,
            n_turns=None,
            n_edits=None,
            n_edits_applied=None,
            reply_digests=None,
            transcript_digest=None,
            transcript_flags=None,
            request_digest=None,
            config_digest=pinned,
            problem_digest=scored[answer.problem_id].digest,
            answers_digest=answers_digest,
            prompt_digest=None,
            weights_digest=None,
        )
        yield row, answer.text
