"""Each night's answers boiled down to a row an entry, so that a year of them is quick to read."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date
from typing import Any, NamedTuple, Self

import numpy as np

from bench_pipeline.digests import digest, text_digest
from bench_pipeline.stats.looks import Counts
from bench_pipeline.tables.corpus import PROBLEMS
from bench_pipeline.tables.findings import ANSWER_SETS
from bench_pipeline.tables.generation import GENERATIONS
from bench_pipeline.tables.schema import Table
from bench_pipeline.tables.scoring import PROBLEM_SCORES, SCOREBOARD
from bench_pipeline.tables.verification import CONTROLS
from bench_pipeline.warehouse.store import Row, Warehouse

_LISTS = ("problem_keys", "answer_keys", "n_samples", "n_passed")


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
    def of(cls, day: date, config_digest: str, problems: Iterable[tuple[int, ...]]) -> Self:
        """Each problem is its key, its answers' key, its samples and its passes."""
        rows = sorted(problems)
        columns = np.array(rows, dtype=np.int64).reshape(-1, len(_LISTS)).T
        return cls(day, config_digest, digest([config_digest, rows]), *columns)


def problem_key(control: Row) -> int:
    """Another version of the problem, or another way of grading it, is another problem."""
    return _key(control["problem_digest"], control["grading_digest"])


def _key(*digests: str) -> int:
    return int(text_digest(" ".join(digests))[:15], 16)


def answer_sets(warehouse: Warehouse, day: date) -> dict[tuple[str, str], list[AnswerSet]]:
    """By suite and entry, for each night up to `day`. Nights that lack theirs are given them."""
    history = defaultdict(list)
    for night in (each for each in warehouse.dates(SCOREBOARD) if each <= day):
        if night == day or _written(warehouse, ANSWER_SETS, night) < _written(
            warehouse, SCOREBOARD, night
        ):
            warehouse.write(ANSWER_SETS, _rows(warehouse, night), night)
        table = warehouse.read(ANSWER_SETS, night)
        lists = [table[name].combine_chunks() for name in _LISTS]
        values, ends = [each.values.to_numpy() for each in lists], lists[0].offsets.to_pylist()
        names = table.select(["suite", "entry", "config_digest", "set_digest"]).to_pylist()
        for row, start, end in zip(names, ends, ends[1:], strict=False):
            arrays = (each[start:end] for each in values)
            found = AnswerSet(night, row["config_digest"], row["set_digest"], *arrays)
            history[row["suite"], row["entry"]].append(found)
    return dict(history)


def _written(warehouse: Warehouse, table: Table[Any], day: date) -> int:
    return max((path.stat().st_mtime_ns for path in warehouse.files(table, day)), default=0)


def _rows(warehouse: Warehouse, day: date) -> Iterator[Row]:
    def columns(table: Table[Any], *names: str) -> Iterator[tuple]:  # type: ignore[type-arg]
        return zip(*warehouse.read(table, day, columns=[*names]).to_pydict().values(), strict=True)

    inspected = {
        (suite, name)
        for suite, name, is_regression in columns(PROBLEMS, "suite", "problem_id", "is_regression")
        if is_regression
    }
    keys = {
        place: problem_key(row)
        for row in warehouse.dicts(CONTROLS, day)
        if row["is_scored"] and (place := (row["suite"], row["problem_id"])) not in inspected
    }
    where = ("suite", "entry", "problem_id")
    answers = defaultdict(list)
    for *at, sample, request, text in columns(
        GENERATIONS, *where, "sample", "request_digest", "text_digest"
    ):
        answers[*at].append((sample, request, text))
    problems = defaultdict(list)
    for suite, entry, name, *counts in columns(PROBLEM_SCORES, *where, "n_samples", "n_passed"):
        if counts[0] and (suite, name) in keys and (own := sorted(answers[suite, entry, name])):
            # By the first request alone, so that raising `samples` adds to an observation.
            given = _key(own[0][1]) if own[0][1] else _key(*sorted(text for *_, text in own))
            problems[suite, entry].append((keys[suite, name], given, *counts))
    for suite, entry, config in columns(SCOREBOARD, "suite", "entry", "config_digest"):
        if (suite, entry) in problems:
            found = AnswerSet.of(day, config, problems[suite, entry])
            lists = {name: getattr(found, name).tolist() for name in _LISTS}
            yield found._asdict() | lists | {"suite": suite, "entry": entry}
