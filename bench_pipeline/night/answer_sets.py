"""Storing each night's answer sets, and reading them back as a history."""

from datetime import date

from bench_pipeline.findings.answer_sets import (
    GENERATION_COLUMNS,
    History,
    answer_set_rows,
    history_of,
)
from bench_pipeline.tables.corpus import PROBLEMS
from bench_pipeline.tables.findings import ANSWER_SETS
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
