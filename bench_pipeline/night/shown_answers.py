"""Reading the problems and answers that a night's site may show."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from bench_pipeline.authoring.outgoing import WITHHELD, HeldOutSearch
from bench_pipeline.board.answers import (
    MOST_SAMPLES,
    ShownAnswer,
    ShownProblem,
    around_the_code,
    shortened,
    shortened_code,
)
from bench_pipeline.board.board import Board, having
from bench_pipeline.board.problems import PublicProblems
from bench_pipeline.board.transcripts import ShownTranscript, Step, steps_of
from bench_pipeline.night.context import Night
from bench_pipeline.night.shown_transcripts import TranscriptScreen
from bench_pipeline.night.suites import load_snapshot
from bench_pipeline.redactor import Redactor
from bench_pipeline.tables.generation import GENERATIONS, REPLIES, TEXTS, ReplyRow
from bench_pipeline.tables.verification import CONTROLS, VERDICTS

# A night's texts may not fit in memory, so they are read for about this many answers at a time.
_ANSWERS_AT_ONCE = 15_000
# How many answers a transcript counts for.
_TRANSCRIPT_WEIGHT = 30
_MOST_FAILED_TESTS = 20


class _Verdict(NamedTuple):
    """The columns that are shown. Whole rows take several times as long to read."""

    problem_id: str
    sample: int
    outcome: str
    detail: str | None
    flags: list[dict[str, str]] | None
    failed_tests: list[str] | None
    text_digest: str
    code_digest: str | None


class _Generation(NamedTuple):
    problem_id: str
    sample: int
    form: str | None = None
    finish_reason: str | None = None
    reply_digests: list[str] | None = None
    transcript_digest: str | None = None
    transcript_flags: list[dict[str, str]] | None = None

    @property
    def repair_turns(self) -> list[str]:
        return self.reply_digests if self.reply_digests and len(self.reply_digests) > 1 else []


class _Sample(NamedTuple):
    entry: str
    verdict: _Verdict
    generation: _Generation


class ShownAnswers:
    def __init__(self, night: Night, board: Board, search: HeldOutSearch) -> None:
        self._night, self._board, self._search = night, board, search
        self._redactor = Redactor(night.project)
        self._screen_of = cache(partial(TranscriptScreen, night, search=search))
        self._agents = {row.entry for row in board.scores if row.harness == "command"}
        self._agents |= {each.id for each in night.project.config.entries if each.agent}
        self._snapshot = load_snapshot(night.warehouse, night.day)
        self._gradings = [*{row.grading_digest for row in night.rows(CONTROLS)} - {None}]

    def of(self, public: PublicProblems) -> Iterator[ShownProblem]:
        problems, samples = {e.id: e for e in self._snapshot[public.suite]}, self._samples(public)
        for ids in _batches(public.ids, samples):
            own = [each for name in ids for each in samples[name]]
            turns = {digest for each in own for digest in each.generation.repair_turns}
            replies = self._night.warehouse.find(REPLIES, turns) if turns else {}
            texts = self._texts(own, replies)
            for name in ids:
                screened = cache(self._screened)  # samples are often alike
                answers = [self._answer(each, texts, replies, screened) for each in samples[name]]
                yield ShownProblem.of_problem(problems[name], answers, screened)

    def _samples(self, public: PublicProblems) -> dict[str, list[_Sample]]:
        """Those that were scored: of the entry as it is pinned, under the night's controls."""
        read, found = partial(self._night.warehouse.read, day=self._night.day), defaultdict(list)
        places = {problem.id: place for place, problem in enumerate(public.results.problems)}
        for entry in public.results.entries:
            (score,) = having(self._board.scores, suite=public.suite, entry=entry.id)
            is_own = (
                (pc.field("suite") == public.suite)
                & (pc.field("config_digest") == score.config_digest)
                & (pc.field("sample") < MOST_SAMPLES)
            )
            is_current = pc.field("grading_digest").isin(pa.array(self._gradings, pa.string()))
            verdicts = read(VERDICTS, entry=entry.id).filter(is_own & is_current)
            given = read(GENERATIONS, entry=entry.id).filter(is_own)
            generations = {
                (row.problem_id, row.sample): row
                for row in map(_Generation._make, _columns(given, _Generation._fields))
            }
            for row in map(_Verdict._make, _columns(verdicts, _Verdict._fields)):
                key = row.problem_id, row.sample
                if row.problem_id in places and row.sample < entry.planned[places[row.problem_id]]:
                    generation = generations.get(key) or _Generation(*key)
                    found[row.problem_id].append(_Sample(entry.id, row, generation))
        return found

    def _texts(self, samples: Sequence[_Sample], replies: Mapping[str, ReplyRow]) -> dict[str, str]:
        digests = {row.text_digest for row in replies.values()} | {
            digest
            for _, verdict, generation in samples
            for digest in (verdict.text_digest, verdict.code_digest, generation.transcript_digest)
            if digest
        }
        return {key: row.text for key, row in self._night.warehouse.find(TEXTS, digests).items()}

    def _answer(
        self,
        sample: _Sample,
        texts: Mapping[str, str],
        replies: Mapping[str, ReplyRow],
        screened: Callable[[str], str],
    ) -> ShownAnswer:
        entry, verdict, generation = sample
        reply, code = texts.get(verdict.text_digest, ""), texts.get(verdict.code_digest or "", "")
        if not code and generation.form in ("completion", "solution"):
            reply, code = "", reply
        # The reply is searched whole, for a quotation may begin outside the code and end in it.
        is_part = bool(reply) and code.strip() in reply
        reply = screened(reply)
        if reply == WITHHELD:
            reply, code = "", WITHHELD
        else:
            code = self._redactor.known(code) if is_part else screened(code)
        detail = screened(_detail(verdict))
        if entry in self._agents:
            reply, code, detail = map(self._screen_of(entry).answer, (reply, code, detail))
        flags = [*(verdict.flags or ()), *(generation.transcript_flags or ())]
        return ShownAnswer(
            entry=entry,
            sample=verdict.sample,
            outcome=verdict.outcome,
            flags=[*dict.fromkeys(flag["kind"] for flag in flags)],
            finish_reason=generation.finish_reason,
            detail=shortened(detail),
            code=shortened_code(code),
            reply=shortened(around_the_code(reply, code)),
            transcript=self._transcript(sample, texts, replies),
        )

    def _transcript(
        self, sample: _Sample, texts: Mapping[str, str], replies: Mapping[str, ReplyRow]
    ) -> ShownTranscript | None:
        printed = texts.get(sample.generation.transcript_digest or "")
        steps = steps_of(printed) if printed else []
        for turn in filter(None, map(replies.get, sample.generation.repair_turns)):
            steps += [Step("feedback", turn.feedback)] if turn.feedback else []
            steps.append(Step("message", texts.get(turn.text_digest, "")))
        return self._screen_of(sample.entry).shown(steps) if steps else None

    def _screened(self, text: str) -> str:
        return text and self._search.screened(self._redactor.known(text))


def _columns(table: pa.Table, names: Sequence[str]) -> Iterator[tuple[Any, ...]]:
    return zip(*(table[name].to_pylist() for name in names), strict=True)


def _batches(ids: Sequence[str], samples: Mapping[str, Sequence[_Sample]]) -> Iterator[list[str]]:
    batch, weight = [], 0
    for name in ids:
        batch.append(name)
        for each in samples[name]:
            weight += _TRANSCRIPT_WEIGHT if each.generation.transcript_digest else 1
        if weight >= _ANSWERS_AT_ONCE or name == ids[-1]:
            yield batch
            batch, weight = [], 0


def _detail(verdict: _Verdict) -> str:
    """The detail of a patch names only a few of the tests that failed."""
    detail = verdict.detail or ""
    named = detail.replace(",", " ").split()
    if not (others := [name for name in verdict.failed_tests or () if name not in named]):
        return detail
    more = f"\nand {n:,} more" if (n := len(others) - _MOST_FAILED_TESTS) > 0 else ""
    return (
        f"{detail}\n\nOther tests that did not pass:\n"
        + "\n".join(others[:_MOST_FAILED_TESTS])
        + more
    )
