"""The geometry of the chart of pass@1 by night, in percent of the plot's width and of pass@1.

Heights do not depend on the scale, so the page can zoom to whichever entries a reader chooses.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from itertools import groupby
from typing import NamedTuple

from bench_pipeline.board import figures
from bench_pipeline.board.board import HistoryRow
from bench_pipeline.site.charts import Axis, zoomed_axis

_MOST_TICKS = 7
_FIRST_LINES = 5
# In days. A night that stands alone is drawn this far to each side, so that its band shows.
_REACH = 0.25


class Line(NamedTuple):
    """One entry's paths."""

    entry: str
    latest: str
    # The least and the greatest rate that they reach.
    low: float
    high: float
    band: str
    line: str
    corrected: str


class HistoryChart(NamedTuple):
    x: Axis
    lines: list[Line]

    @property
    def shown(self) -> list[Line]:
        """Until a reader chooses others."""
        return self.lines[:_FIRST_LINES]

    @property
    def y(self) -> Axis:
        return zoomed_axis([end for line in self.shown for end in (line.low, line.high)])


def history_chart(history: Sequence[HistoryRow], entries: Iterable[str]) -> HistoryChart | None:
    """With a line for each of the entries that has a complete night, in their order."""
    by_entry = defaultdict(list)
    for row in history:
        by_entry[row.entry].append(row)
    runs = {entry: found for entry in entries if (found := _runs(by_entry[entry]))}
    days = {row.run_date.toordinal() for own in runs.values() for run in own for row in run}
    if len(days) < 2:
        return None
    first, last = min(days), max(days)
    marked = range(last, first - 1, -math.ceil((last - first + 1) / _MOST_TICKS))
    x = Axis(first - _REACH, last + _REACH, [(day, _short(day)) for day in marked])
    return HistoryChart(x, [_line(entry, own, x) for entry, own in runs.items()])


def _short(ordinal: int) -> str:
    day = date.fromordinal(ordinal)
    return f"{day.day} {day:%b}"


def _runs(rows: Iterable[HistoryRow]) -> list[list[HistoryRow]]:
    """A line breaks at an incomplete night, and where the configuration or the problems changed."""
    alike = groupby(rows, lambda row: (row.status, row.config_digest, row.n_problems))
    return [[*run] for (status, *_), run in alike if status == "complete"]


def _line(entry: str, runs: Sequence[Sequence[HistoryRow]], x: Axis) -> Line:
    def edge(run: Sequence[HistoryRow], column: str) -> list[str]:
        known = [(row, value) for row in run if (value := getattr(row, column)) is not None]
        return [
            f"{x.at(row.run_date.toordinal() + side):.1f},{100 - 100 * value:.1f}"
            for row, value in known
            for side in ((0.0,) if len(known) > 1 else (-_REACH, _REACH))
        ]

    def path(stretches: Iterable[list[str]]) -> str:
        return "".join(f"M{' '.join(corners)}" for corners in stretches if corners)

    rows, last = [row for run in runs for row in run], runs[-1][-1]
    ends = (each for row in rows for each in (row.ci_low, row.ci_high, row.corrected_pass_at_1))
    reached = [each for each in ends if each is not None]
    return Line(
        entry,
        f"{figures.percent(last.pass_at_1)} ({figures.interval(last)})",
        min(reached),
        max(reached),
        path(edge(run, "ci_high") + edge(run, "ci_low")[::-1] for run in runs),
        path(edge(run, "pass_at_1") for run in runs),
        path(edge(run, "corrected_pass_at_1") for run in runs),
    )
