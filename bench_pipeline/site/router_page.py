"""router.html: routing policies beside the entries, and the frontier of quality and cost."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from bench_pipeline.board import figures
from bench_pipeline.board.board import Board, having, scored
from bench_pipeline.routing.baselines import equal_cost_mix
from bench_pipeline.routing.evaluation import Evaluation, verdict_on
from bench_pipeline.scoring.windows import ALL
from bench_pipeline.site.charts import (
    Axis,
    Mark,
    Scatter,
    across,
    cost_axis,
    rate_whisker,
    with_labels,
    zoomed_axis,
)
from bench_pipeline.site.rendering import page
from bench_pipeline.tables.routing import RouterPolicyRow

_LINE_POINTS = 60


def shown_on(board: Board) -> set[tuple[str, str]]:
    """Suites and entries. The answers under an id that was not run as registered are not public."""
    scores = scored(having(board.rows, window_id=ALL))
    return {(row.suite, row.entry) for row in scores if row.config}


def router_page(board: Board, evaluation: Mapping[str, Evaluation]) -> tuple[str, str]:
    """The page's path and text. `evaluation` is by suite, and of the board's entries alone."""
    sections = [evaluation[row.suite] for row in board.suites if row.suite in evaluation]
    for section in sections:
        if {(section.suite, entry) for entry in section.entries} - shown_on(board):
            raise ValueError(
                f"{section.suite} was evaluated with an entry that is not on the board"
            )
    helpers = {"frontier_chart": frontier_chart, "verdict_on": verdict_on, "has_router": True}
    return page("router.html", "router.html", board, False, sections=sections, **helpers)


class _Point(NamedTuple):
    """A row whose cost is known."""

    name: str
    cost_usd: float
    pass_at_1: float
    ci_low: float
    ci_high: float


def _points(rows: Iterable[RouterPolicyRow]) -> list[_Point]:
    return [
        _Point(row.name, row.cost_usd, row.pass_at_1, row.ci_low, row.ci_high)
        for row in rows
        if row.cost_usd is not None
    ]


def frontier_chart(rows: Sequence[RouterPolicyRow]) -> Scatter | None:
    """Entries and policies by their cost, with a line for the best mix at each cost."""
    singles = _points(having(rows, kind="single"))
    if not any(row.cost_usd for row in singles):
        return None
    # The best policy would hide its entry, and one point of hindsight is enough.
    policies = _points(row for row in rows if row.baseline and row.kind != "best")
    drawn = [*singles, *_points(having(rows, kind="oracle"))[:1], *policies]
    x = cost_axis([row.cost_usd for row in drawn])
    y = zoomed_axis([end for row in drawn for end in (row.ci_low, row.ci_high)])

    def place(row: _Point) -> tuple[float, float]:
        return across(x, row.cost_usd), 100 - y.at(row.pass_at_1)

    following = {row.name: after for row, after in pairwise(_frontier([*singles, *policies]))}
    marks = []
    for row in drawn:
        left, top = place(row)
        lines = [rate_whisker(left, y, row)]
        if row.name in following:
            right, higher = place(following[row.name])
            lines.append((left, right, top, higher))
        title = f"{row.name}: {row.pass_at_1:.1%} for {figures.dollars(row.cost_usd)}"
        marks.append(Mark(left, top, _label(row, singles), title, row in policies, lines))
    corners = (f"{across(x, cost)},{100 - y.at(rate):.2f}" for cost, rate in _mixes(singles, x))
    return Scatter(x, y, with_labels(marks, marks), f"M{'L'.join(corners)}")


def _frontier(rows: Sequence[_Point]) -> list[_Point]:
    """From cheap to dear, those that nothing is both cheaper and better than."""
    kept: list[_Point] = []
    for row in sorted(rows, key=lambda row: (row.cost_usd, -row.pass_at_1)):
        if not kept or row.pass_at_1 > kept[-1].pass_at_1:
            kept.append(row)
    return kept


def _label(row: _Point, singles: list[_Point]) -> str:
    """Short enough for a phone. The page has a key to the entries' numbers."""
    if row in singles:
        return str(singles.index(row) + 1)
    return row.name.removeprefix("cascade at ").partition(" ")[0]


def _mixes(singles: Sequence[_Point], x: Axis) -> list[tuple[float, float]]:
    """A mix is a straight line between two entries, which a log scale bends."""
    points = {row.name: np.array([[row.pass_at_1], [row.cost_usd], [0]]) for row in singles}
    own = [row.cost_usd for row in singles]
    costs = {*own, *np.logspace(x.low, x.high, _LINE_POINTS).tolist()}
    return [
        (cost, sum(share * points[name][0, 0] for name, share in mix.items()))
        for cost in sorted(each for each in costs if each >= min(own))
        for mix in [equal_cost_mix(points, cost)]
    ]
