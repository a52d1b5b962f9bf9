"""Answers recorded elsewhere, in a JSON lines file or a folder."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator

from bench_pipeline import limits
from bench_pipeline.config.entries import Entry
from bench_pipeline.config.suites import Suite
from bench_pipeline.config.values import TaskId
from bench_pipeline.corpus.formats.loading import load_whole
from bench_pipeline.corpus.problems import Problem
from bench_pipeline.digests import digest, text_digest
from bench_pipeline.errors import InputError, abbreviated, counted
from bench_pipeline.files import check_together, read_jsonl, read_records, read_text, validated
from bench_pipeline.generation.identity import config_digest
from bench_pipeline.languages.language import FORMS, Form
from bench_pipeline.project import Project
from bench_pipeline.tables.generation import GenerationRow
from bench_pipeline.verification.controlled_suites import ControlledSuite

_NUMBERS = ("input_tokens", "output_tokens", "latency_s", "cost_usd", "confidence")


def _storable(text: object) -> object:
    """A model cut off in the middle of an emoji leaves half of one, which UTF-8 cannot hold."""
    return text.encode(errors="replace").decode() if isinstance(text, str) else text


def _known(number: object) -> object:
    """pandas and Python's json write NaN for a number that is missing."""
    return None if isinstance(number, float) and math.isnan(number) else number


class _Line(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False)

    task_id: TaskId
    completion: Annotated[str | None, BeforeValidator(_storable)] = None
    solution: Annotated[str | None, BeforeValidator(_storable)] = None
    response: Annotated[str | None, BeforeValidator(_storable)] = None
    finish_reason: Annotated[str | None, BeforeValidator(_storable)] = None
    input_tokens: int | None = Field(None, ge=0, lt=2**40)
    output_tokens: int | None = Field(None, ge=0, lt=2**40)
    latency_s: float | None = Field(None, ge=0)
    cost_usd: float | None = Field(None, ge=0)
    confidence: float | None = Field(None, ge=0, le=1)

    _nan_is_unknown = field_validator(*_NUMBERS, mode="before")(_known)


class _Completions(BaseModel):
    name: str
    completions: list[str]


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


@dataclass(frozen=True)
class Recording:
    path: Path
    answers: list[RecordedAnswer]
    missing: list[str]
    unknown: list[str]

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
        faults = (
            (self.missing, "has no answer for {}, so its result is partial"),
            (self.unknown, "answers {} that the suite does not have, left out"),
        )
        return [
            f"{self.path} {fault.format(counted(len(ids), 'problem'))}: {abbreviated(ids)}"
            for ids, fault in faults
            if ids
        ]


def read_recording(
    path: Path, problem_ids: Collection[str], others: Collection[str] = (), extension: str = "py"
) -> Recording:
    """`others` are the suite's ids outside a chosen subset: answers to them are not reported."""
    answers = []
    samples: Counter[str] = Counter()
    known = set(problem_ids)
    # MBPP numbers its tasks, and EvalPlus calls the same ones Mbpp/2 and so on.
    aliases = {name.removeprefix("Mbpp/"): name for name in known}
    records = (
        _files_in(path, known, extension) if path.is_dir() else read_records(path, limits.ANSWERS)
    )
    for n_read, (number, record) in enumerate(records, start=1):
        limits.ANSWERS.lines.check(n_read, path)  # a folder has no lines to count beforehand
        line = validated(_Line, record, path, number)
        form = _form(record, path, number)
        name = line.task_id
        name = name if name in known else aliases.get(name.removeprefix("Mbpp/"), name)
        if name in known:
            answers.append(
                RecordedAnswer(
                    problem_id=name,
                    sample=samples[name],
                    form=form,
                    text=getattr(line, form) or "",
                    finish_reason=line.finish_reason,
                    input_tokens=line.input_tokens,
                    output_tokens=line.output_tokens,
                    latency_s=line.latency_s,
                    cost_usd=line.cost_usd,
                    confidence=line.confidence,
                )
            )
        samples[name] += 1
    unknown = [name for name in samples if name not in known]
    if not answers:
        theirs = f"its ids are like {unknown[0]!r}" if unknown else "it is empty"
        fix = f"Give answers to ids like {next(iter(problem_ids))!r}."
        raise InputError.at(path, None, f"it answers no problem of the suite: {theirs}. {fix}")
    missing = [name for name in problem_ids if name not in samples]
    return Recording(path, answers, missing, [name for name in unknown if name not in others])


def _files_in(
    folder: Path, known: set[str], extension: str
) -> Iterator[tuple[int, dict[str, Any]]]:
    """As Vox's runner takes them, ID.EXT or ID-NAME.EXT, or as MultiPL-E writes them."""
    taken: dict[str, Path] = {}
    sources = sorted(folder.glob(f"[!.]*.{extension}"))
    packed = sorted({*folder.glob("*.json.gz")} - {*folder.glob("*.results.json.gz")})
    check_together(folder, [*sources, *packed], limits.ANSWERS)
    for path in sources:
        parts = path.stem.split("-")
        names = ("-".join(parts[:count]) for count in range(len(parts), 0, -1))
        name = next(filter(known.__contains__, names), path.stem)
        if taken.setdefault(name, path) != path:
            raise InputError.at(path, None, f"{taken[name].name} answers {name} too. Remove one.")
        text = read_text(path)
        form = "response" if re.search(r"^[ \t]*```", text, re.MULTILINE) else "solution"
        yield 0, {"task_id": name, form: text}
    for path in packed:
        for line, record in read_jsonl(path, limits.ANSWERS):
            task = validated(_Completions, record, path, line)
            yield from (
                (0, {"task_id": task.name, "completion": each}) for each in task.completions
            )


def _form(record: dict[str, Any], path: Path, line: int) -> Form:
    present = [form for form in FORMS if form in record]
    given = [form for form in present if record[form] is not None]
    if len(given) > 1:
        raise InputError.at(path, line, f"it has both {given[0]!r} and {given[1]!r}. Keep one.")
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
    others: set[str] = set()
    if suite.problems is not None or suite.only_split:
        others = {problem.id for problem in load_whole(suite, project.languages)}
    extension = project.languages.extension_of(next(iter(problems)).language)
    return read_recording(
        entry.answers[suite.id], [each.id for each in problems], others, extension
    )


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
        )
        yield row, answer.text
