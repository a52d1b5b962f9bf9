"""Two entries compared on a published night."""

from datetime import date

from bench_pipeline.errors import InputError
from bench_pipeline.night.results import stored_results
from bench_pipeline.scoring import head_to_head
from bench_pipeline.scoring.head_to_head import HeadToHead
from bench_pipeline.scoring.ranking import Ranking
from bench_pipeline.scoring.windows import ALL
from bench_pipeline.tables.scoring import COMPARISONS, LEADERBOARD, SCOREBOARD, WINDOWS
from bench_pipeline.warehouse.store import Warehouse


def compare_on_night(
    warehouse: Warehouse, day: date, first: str, second: str, suite: str | None, window: str | None
) -> dict[str, HeadToHead]:
    """By suite, for each that has both. With no window, regression problems are left out."""
    suites = stored_results(warehouse, day, warehouse.rows(SCOREBOARD, day))
    windows = warehouse.rows(WINDOWS, day)
    entries = {name: {entry.id for entry in each.entries} for name, each in suites.items()}
    head_to_head.require_entries(first, second, set[str]().union(*entries.values()))
    head_to_head.require_known("suite", suite, suites)
    head_to_head.require_known("window", window, {row.window_id for row in windows})
    found = {}
    for row in (each for each in windows if each.window_id == (window or ALL)):
        if suite not in (None, row.suite) or not {first, second} <= entries[row.suite]:
            continue
        if window:
            rows = warehouse.nights(LEADERBOARD, [day], suite=[row.suite], window_id=[window])
            pairs = warehouse.nights(COMPARISONS, [day], suite=[row.suite], window_id=[window])
            found[row.suite] = head_to_head.in_ranking(Ranking(row, rows, pairs), first, second)
        else:
            found[row.suite] = head_to_head.in_results(
                suites[row.suite], first, second, row.min_coverage
            )
    if not found:
        raise InputError(f"{first} and {second} were not scored on the same problems on {day}.")
    return found
