"""A night's findings, from the warehouse and back into it."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from itertools import pairwise

from bench_pipeline.errors import BenchError
from bench_pipeline.findings import grading, models, symptoms
from bench_pipeline.findings.answer_sets import AnswerSet, answer_sets
from bench_pipeline.findings.suite_night import SuiteNight, link
from bench_pipeline.night.context import Night
from bench_pipeline.night.replay import Replayed
from bench_pipeline.night.stage import Summary
from bench_pipeline.project import Project
from bench_pipeline.tables.findings import FINDINGS
from bench_pipeline.tables.scoring import CONTAMINATION, LEADERBOARD
from bench_pipeline.tables.verification import CONTROLS, VERDICTS
from bench_pipeline.warehouse.store import Row, Warehouse

# Held from reading what is known to storing what is new, or two nights would find the same thing.
_LOCK = "search-for-findings"


def run(night: Night) -> Summary:
    """One row is a piece of news: an entry that changed or pulled ahead, or what broke."""
    from bench_pipeline.findings.webhook import announce, unfinished_entries

    rows = record_findings(night.project, night.day)
    unfinished = unfinished_entries(night.warehouse, night.day)
    n_sent = announce(night.project, night.day, unfinished, night.listener.warn)
    new = [{"Kind": row["kind"], "Finding": row["summary"]} for row in rows]
    return Summary({"new": new, "rows": len(rows), "announced": n_sent})


def record_findings(project: Project, day: date) -> list[Row]:
    """Returns those that were not known."""
    warehouse = project.warehouse
    if not warehouse.files(LEADERBOARD, day):
        raise BenchError(f"{day} has no leaderboard. Materialize it first.")
    with warehouse.lock(_LOCK):
        known = warehouse.dicts(FINDINGS)
        nights = SuiteNight.all_of(warehouse, day, known)
        if any(each.controls.keys() != each.problems.keys() for each in nights.values()):
            raise BenchError(f"{day}'s snapshot is newer than its results. Run the night again.")
        found = [*_in_answers(project, day, nights), *_in_grading(warehouse, day, nights, known)]
        warehouse.add(FINDINGS, found)
    return found


def _in_answers(project: Project, day: date, nights: Mapping[str, SuiteNight]) -> Iterator[Row]:
    warehouse, history = project.warehouse, answer_sets(project.warehouse, day)
    for (suite, entry), sets in history.items():
        if sets[-1].run_date == day:
            nights[suite].history[entry] = sets
    n_series, n_pairs = most_tests(history)
    bases = {entry.id: entry.base for entry in project.config.entries}
    checks, min_coverage = (
        warehouse.dicts(CONTAMINATION, day),
        project.config.benchmark.min_coverage,
    )
    for night in nights.values():
        yield from models.about_models(night, n_series, n_pairs, bases, min_coverage)
        yield from symptoms.contamination_cliffs(night, checks)
        yield from symptoms.new_failure_classes(warehouse, night, n_series)


def most_tests(history: Mapping[tuple[str, str], Sequence[AnswerSet]]) -> tuple[int, int]:
    """The most entries on suites, and pairs, of any night: dropping an entry lowers no bar."""
    sizes = Counter((each.run_date, key[0]) for key, sets in history.items() for each in sets)
    n_series, n_pairs = Counter[date](), Counter[date]()
    for (day, _), size in sizes.items():
        n_series[day] += size
        n_pairs[day] += math.comb(size, 2)
    return max(n_series.values(), default=0), max(n_pairs.values(), default=0)


def _in_grading(
    warehouse: Warehouse, day: date, tonight: Mapping[str, SuiteNight], known: Sequence[Row]
) -> Iterator[Row]:
    """From the last published night on, because broken controls can stop a night."""
    last = _published_before(warehouse, day)
    days = [each for each in warehouse.dates(CONTROLS) if (last or date.min) <= each < day]
    nights = [*(SuiteNight.all_of(warehouse, each, known) for each in days), tonight]
    for before, after in pairwise(nights):
        for suite in sorted(before.keys() & after.keys()):
            yield from grading.broken_controls(before[suite], after[suite])
    for suite in sorted(nights[0].keys() & tonight.keys()) if last else ():
        yield from grading.build_disagreements(warehouse, nights[0][suite], tonight[suite])


def _published_before(warehouse: Warehouse, day: date) -> date | None:
    return max((each for each in warehouse.dates(LEADERBOARD) if each < day), default=None)


def record_replay(warehouse: Warehouse, replayed: Replayed) -> list[Row]:
    """Returns the disagreements between two builds that were not known."""
    found: list[Row] = []
    with warehouse.lock(_LOCK):
        nights = SuiteNight.all_of(warehouse, replayed.day, warehouse.dicts(FINDINGS))
        for suite, platforms in replayed.platforms.items():
            differing = [
                (each.entry, each.problem_id)
                for each in replayed.disagreements
                if each.suite == suite and each.replayed_outcome != "infra_error"
            ]
            links = [
                link(VERDICTS, replayed.day, entry, rows)
                for entry in sorted({entry for entry, _ in differing})
                for rows in [
                    warehouse.night_dicts(VERDICTS, [replayed.day], suite=[suite], entry=[entry])
                ]
            ]
            found += grading.disagreement(nights[suite], *platforms, differing, links)
        warehouse.add(FINDINGS, found)
    return found


def stored_findings(warehouse: Warehouse, day: date | None = None) -> list[Row]:
    """All of them, oldest first; or those that are new on a published night."""
    rows = sorted(
        warehouse.dicts(FINDINGS),
        key=lambda row: (row["run_date"], row["suite"], row["kind"], row["entries"]),
    )
    if day is None:
        return rows
    last = _published_before(warehouse, day) or date.min
    return [row for row in rows if last < row["run_date"] <= day]
