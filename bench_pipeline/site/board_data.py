"""What a leaderboard's scripts load when a reader asks for it, and the filters that they offer.

A page that is opened from disk cannot fetch, so each file is a script that hands over one value.
Names are never keys of an object, where `__proto__` would not be one.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from bench_pipeline.board import figures
from bench_pipeline.board.problems import PublicProblems
from bench_pipeline.scoring.head_to_head import verdict_of
from bench_pipeline.scoring.results import Results
from bench_pipeline.site.history_chart import HistoryChart
from bench_pipeline.site.paths import problem_path
from bench_pipeline.site.rendering import GENERATOR, natural, slug
from bench_pipeline.tables.scoring import ComparisonRow, WindowRow

_BARS = 40
_MOST_SLICES = 200


class Filters(NamedTuple):
    """What the problems of a window's page can be narrowed by."""

    # The values of each column, such as easy and hard of difficulty.
    slices: dict[str, list[str]]
    # The window's own slice, if it is one.
    slice: str | None
    # The first and last date of a problem, if they differ.
    span: tuple[date, date] | None
    # How many problems fall in each equal part of the span, as a share of the most.
    bars: list[float]


def filters_of(window: WindowRow, problems: PublicProblems | None) -> Filters | None:
    """None if the window is more than a slice and dates, or there is nothing to filter by."""
    if not problems or window.split or window.frozen_split or window.pooled_dates:
        return None
    facts = problems.results.problems
    sizes = Counter(name for each in facts for name in each.slices)
    offered = (name for name, n in sizes.most_common(_MOST_SLICES) if n < len(facts))
    slices = defaultdict(list)
    for name in sorted(offered, key=natural):
        column, _, value = name.partition("=")
        slices[column].append(value)
    own = window.window_id if "=" in window.window_id else None
    days = [each.added_at for each in facts if each.added_at]
    if len({*days}) < 2:
        return Filters(slices, own, None, []) if slices else None
    first, last = min(days), max(days)
    bars = Counter(min(_BARS - 1, _BARS * (day - first) // (last - first)) for day in days)
    tallest = max(bars.values())
    return Filters(slices, own, (first, last), [bars[n] / tallest for n in range(_BARS)])


def problems_script(results: Results, window: WindowRow, has_pages: bool) -> str:
    """Each entry's counts on each public problem, and the method of the suite's `window`."""
    numbers = results.groups.numbers.tolist() if results.groups else range(len(results.problems))
    return _script(
        {
            "method": {
                "interval": window.interval_method,
                "seed": window.seed,
                "minCoverage": window.min_coverage,
            },
            "problems": [
                {
                    "id": each.id,
                    "page": problem_path(results.suite, each.id) if has_pages else None,
                    "day": each.added_at,
                    "slices": [*each.slices],
                    "isRegression": each.is_regression,
                    "group": number,
                }
                for each, number in zip(results.problems, numbers, strict=True)
            ],
            "entries": [
                {
                    "key": slug(entry.id),
                    "cutoff": entry.training_cutoff,
                    "isCounted": entry.is_counted,
                    "planned": entry.planned.tolist(),
                    "graded": entry.graded.tolist(),
                    "passed": [int(n) if n == int(n) else n for n in entry.passed.tolist()],
                }
                for entry in results.entries
            ],
        }
    )


def window_script(
    window: WindowRow, pairs: Sequence[ComparisonRow], problems: PublicProblems | None
) -> str:
    """The pairs that were tested, and the places of the window's problems among the public ones."""
    names = dict.fromkeys(name for pair in pairs for name in (pair.entry_a, pair.entry_b))
    at, ids = {name: place for place, name in enumerate(names)}, {*(window.problem_ids or ())}
    places = None
    if problems and not window.pooled_dates:  # the public counts are of one night
        places = [n for n, each in enumerate(problems.results.problems) if each.id in ids]
    return _script(
        {
            "nProblems": window.n_problems,
            "places": places,
            "keys": [*map(slug, names)],
            "pairs": [
                (
                    *(at[pair.entry_a], at[pair.entry_b], pair.delta, pair.ci_low, pair.ci_high),
                    *(figures.p_value(pair.p_adjusted), int(verdict_of(pair) != "unresolved")),
                )
                for pair in pairs
            ],
        }
    )


def history_script(chart: HistoryChart) -> str:
    return _script([{"key": slug(line.entry), **line._asdict()} for line in chart.lines])


def _script(value: object) -> str:
    text = json.dumps(value, separators=(",", ":"), default=str, allow_nan=False)
    return f"// {GENERATOR}\nview.loaded({text});\n"
