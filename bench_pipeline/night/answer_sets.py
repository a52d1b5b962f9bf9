"""Storing each night's answer sets, and reading them back as a history."""

from datetime import date

import numpy as np
import pyarrow as pa

from bench_pipeline.digests import digest
from bench_pipeline.errors import BenchError
from bench_pipeline.findings.answer_sets import (
    GENERATION_COLUMNS,
    AnswerSet,
    History,
    answer_set_rows,
    history_of,
    regraded_set,
)
from bench_pipeline.night.context import Night
from bench_pipeline.night.regrading import regraded
from bench_pipeline.scoring.observations import PinnedEntry
from bench_pipeline.tables.corpus import PROBLEMS
from bench_pipeline.tables.findings import ANSWER_SETS, REGRADED_SETS, RegradedSetRow
from bench_pipeline.tables.generation import GENERATIONS
from bench_pipeline.tables.scoring import PROBLEM_SCORES, SCOREBOARD
from bench_pipeline.tables.verification import CONTROLS
from bench_pipeline.warehouse.store import Warehouse


def store_answer_sets(warehouse: Warehouse, day: date) -> None:
    rows = answer_set_rows(
        warehouse.rows(SCOREBOARD, day),
        warehouse.read(PROBLEMS, day),
        warehouse.rows(CONTROLS, day),
        warehouse.read(GENERATIONS, day, columns=GENERATION_COLUMNS),
        warehouse.read(PROBLEM_SCORES, day),
    )
    warehouse.write(ANSWER_SETS, rows, day)


def answer_history(warehouse: Warehouse, day: date) -> History:
    """Up to `day`. Nights that lack their sets are given them."""
    nights = [each for each in warehouse.dates(SCOREBOARD) if each <= day]
    kept = set(warehouse.dates(ANSWER_SETS))
    for night in nights:
        if night not in kept:
            store_answer_sets(warehouse, night)
    return history_of(warehouse.read(ANSWER_SETS, night) for night in nights)


def as_graded_tonight(
    night: Night, history: History, suite: str, entry: str, old: AnswerSet
) -> AnswerSet:
    tonight = history[suite][entry][-1]
    is_current = np.isin(old.problem_keys, tonight.problem_keys)
    if (is_current | np.isin(old.answer_keys, tonight.answer_keys)).all():
        return old
    key = digest([old.set_digest, tonight.problem_keys.tolist()])
    if not (row := night.warehouse.find(REGRADED_SETS, [key]).get(key)):
        try:
            row = _regraded_row(night, key, suite, entry, old)
        except BenchError as error:  # such as on another machine; the night itself is sound
            night.listener.warn(f"findings leave out {entry} on {old.run_date}: {error}")
            return old
    lists = row.problem_keys, row.answer_keys, row.n_samples, row.n_passed
    return AnswerSet(old.run_date, old.config_digest, old.set_digest, *np.array(lists, np.int64))


def _regraded_row(night: Night, key: str, suite: str, entry: str, old: AnswerSet) -> RegradedSetRow:
    (score,) = (row for row in night.rows(SCOREBOARD) if (row.suite, row.entry) == (suite, entry))
    controlled = night.suites[suite]
    observed = regraded(night, old.run_date, PinnedEntry.as_scored(score), controlled)
    answers = pa.Table.from_pandas(observed, preserve_index=False)
    new = regraded_set(old, answers, controlled.control_rows.values())
    row = RegradedSetRow(
        key=key,
        problem_keys=new.problem_keys.tolist(),
        answer_keys=new.answer_keys.tolist(),
        n_samples=new.n_samples.tolist(),
        n_passed=new.n_passed.tolist(),
    )
    if observed["passed"].notna().all():  # or the next night tries again
        night.warehouse.add(REGRADED_SETS, [row])
    return row
