"""Each night's answers boiled down to a row an entry, so that a year of them is quick to read."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike

from bench_pipeline.digests import digest, text_digest
from bench_pipeline.stats.looks import Counts
from bench_pipeline.tables.findings import AnswerSetRow
from bench_pipeline.tables.scoring import ScoreboardRow
from bench_pipeline.tables.verification import ControlRow

_LISTS = ["problem_keys", "answer_keys", "n_samples", "n_passed"]
_PROBLEM = ["suite", "problem_id"]
_ANSWERS = [*_PROBLEM, "entry"]
GENERATION_COLUMNS = [*_ANSWERS, "sample", "request_digest", "text_digest"]


class AnswerSet(NamedTuple):
    run_date: date
    config_digest: str
    set_digest: str
    # Sorted. The other arrays follow its order.
    problem_keys: Counts
    answer_keys: Counts
    n_samples: Counts
    n_passed: Counts

    @classmethod
    def of(cls, day: date, config_digest: str, *lists: ArrayLike) -> Self:
        """`lists` are the last four fields, with the problems in any order."""
        columns = np.array(lists, dtype=np.int64)
        columns = columns[:, np.lexsort(columns[::-1])]
        return cls(day, config_digest, digest([config_digest, columns.T.tolist()]), *columns)


# By suite and then by entry, oldest first.
History = dict[str, dict[str, list[AnswerSet]]]


def history_of(nights: Iterable[pa.Table]) -> History:
    """From each night's `answer_sets`, oldest first. The arrays are views of Arrow's own."""
    history: History = defaultdict(lambda: defaultdict(list))
    for night in nights:
        lists = [night[name].combine_chunks() for name in _LISTS]
        values, ends = [each.values.to_numpy() for each in lists], lists[0].offsets.to_pylist()
        names = night.select(["suite", "entry", "run_date", "config_digest", "set_digest"])
        for suite, entry, day, config, set_digest, start, end in zip(
            *names.to_pydict().values(), ends, ends[1:], strict=False
        ):
            arrays = (each[start:end] for each in values)
            history[suite][entry].append(AnswerSet(day, config, set_digest, *arrays))
    return {suite: dict(entries) for suite, entries in history.items()}


def answer_set_rows(
    scoreboard: Iterable[ScoreboardRow],
    problems: pa.Table,
    controls: Iterable[ControlRow],
    generations: pa.Table,
    problem_scores: pa.Table,
) -> Iterator[AnswerSetRow]:
    """From one night's tables. An entry with no graded answer has no row."""
    inspected = problems.filter(pc.field("is_regression")).select(_PROBLEM)
    graded = (
        problem_scores.filter(pc.field("n_samples") > 0)
        .join(inspected, _PROBLEM, join_type="left anti")
        .join(_problem_keys(controls), _PROBLEM, join_type="inner")
        .join(_answer_keys(generations), _ANSWERS, join_type="inner")
    )
    for row in scoreboard:
        own = graded.filter((pc.field("suite") == row.suite) & (pc.field("entry") == row.entry))
        if len(own):
            found = AnswerSet.of(row.run_date, row.config_digest, *own.select(_LISTS).columns)
            yield AnswerSetRow(
                run_date=row.run_date,
                suite=row.suite,
                entry=row.entry,
                config_digest=row.config_digest,
                set_digest=found.set_digest,
                problem_keys=found.problem_keys.tolist(),
                answer_keys=found.answer_keys.tolist(),
                n_samples=found.n_samples.tolist(),
                n_passed=found.n_passed.tolist(),
            )


def regraded_set(old: AnswerSet, observed: pa.Table, controls: Iterable[ControlRow]) -> AnswerSet:
    """`observed` are its answers with their new verdicts. It keeps its digest, which names the
    stored row that a finding links to."""
    counts = observed.group_by(_ANSWERS).aggregate([("passed", "count"), ("passed", "sum")])
    graded = (
        counts.rename_columns({"passed_count": "n_samples", "passed_sum": "n_passed"})
        .filter(pc.field("n_samples") > 0)
        .join(_problem_keys(controls), _PROBLEM, join_type="inner")
        .join(_answer_keys(observed.select(GENERATION_COLUMNS)), _ANSWERS, join_type="inner")
    )
    new = AnswerSet.of(old.run_date, old.config_digest, *graded.select(_LISTS).columns)
    return new._replace(set_digest=old.set_digest)


def problem_key(control: ControlRow) -> int:
    """Another version of the problem, or another way of grading it, is another problem."""
    return _key(control.problem_digest, control.grading_digest or "")


def _problem_keys(controls: Iterable[ControlRow]) -> pa.Table:
    scored = [row for row in controls if row.is_scored]
    return pa.table(
        {
            "suite": pa.array([row.suite for row in scored], pa.string()),
            "problem_id": pa.array([row.problem_id for row in scored], pa.string()),
            "problem_keys": pa.array(map(problem_key, scored), pa.int64()),
        }
    )


def _answer_keys(generations: pa.Table) -> pa.Table:
    """By the first request alone, so that raising `samples` adds to an observation."""
    groups = generations.sort_by("sample").group_by(_ANSWERS, use_threads=False)  # keeps the order
    answers = groups.aggregate([("request_digest", "list"), ("text_digest", "list")])
    requests = pc.list_element(answers["request_digest_list"], 0).to_pylist()
    keys = [
        _key(request) if request else _key(*sorted(texts))
        for request, texts in zip(requests, answers["text_digest_list"].to_pylist(), strict=True)
    ]
    return answers.select(_ANSWERS).append_column("answer_keys", pa.array(keys, pa.int64()))


def _key(*digests: str) -> int:
    return int(text_digest(" ".join(digests))[:15], 16)
