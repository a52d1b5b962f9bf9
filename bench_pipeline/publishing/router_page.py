"""router.html: routing policies beside the entries, and the frontier of quality and cost."""

import math
from collections.abc import Mapping, Sequence
from datetime import date
from pathlib import Path

import numpy as np

from bench_pipeline.project import Project
from bench_pipeline.publishing import figures
from bench_pipeline.publishing.board import Board, having
from bench_pipeline.publishing.charts import Axis, Mark, Scatter
from bench_pipeline.publishing.pages import page
from bench_pipeline.publishing.site import page_of
from bench_pipeline.routing.baselines import equal_cost_mix
from bench_pipeline.routing.evaluation import Evaluation, verdict_on
from bench_pipeline.warehouse.atomic import replacing
from bench_pipeline.warehouse.store import Row

_LINE_POINTS = 60
# In percent of a plot that is as wide as a small laptop's.
_LABEL_HEIGHT, _LETTER_WIDTH = 5.0, 0.9


def router_page(board: Board, evaluation: Mapping[str, Evaluation]) -> tuple[str, str]:
    """The page's path and text. `evaluation` is by suite, and of the board's entries alone."""
    sections = [evaluation[row["suite"]] for row in board.suites if row["suite"] in evaluation]
    for section in sections:
        if set(section.entries) - {row["entry"] for row in having(board.rows, suite=section.suite)}:
            raise ValueError(
                f"{section.suite} was evaluated with an entry that is not on the board"
            )
    helpers = {"frontier_chart": frontier_chart, "verdict_on": verdict_on, "has_router": True}
    return page("router.html", "router.html", board, False, sections=sections, **helpers)


def write_router_page(
    project: Project, day: date, board: Board, evaluation: Mapping[str, Evaluation]
) -> Path | None:
    """Only the latest night has one."""
    name, text = router_page(board, evaluation)
    with project.warehouse.lock("site"):
        if page_of(project, day).parent != project.site:
            return None
        with replacing(project.site / name) as draft:
            draft.write_text(text, "utf-8", "replace", newline="")
    return project.site / name


def frontier_chart(rows: Sequence[Row]) -> Scatter | None:
    """Entries and policies by their cost, with a line for the best mix at each cost."""
    priced = [row for row in rows if row["cost_usd"] is not None and row["kind"] != "mix"]
    singles = having(priced, kind="single")
    if not (costs := [row["cost_usd"] for row in priced if row["cost_usd"]]) or not singles:
        return None
    # The best policy would hide its entry, and one point of hindsight is enough.
    hidden = [*having(priced, kind="best"), *having(priced, kind="oracle")[1:]]
    priced = [row for row in priced if row not in hidden]
    first, last = math.floor(math.log10(min(costs))), math.floor(math.log10(max(costs))) + 1
    every = math.ceil((last - first) / 4)
    ticks = [(float(n), figures.price(10.0**n)) for n in range(first, last + 1, every)]
    if any(row["cost_usd"] == 0 for row in priced):
        first -= every
        ticks.insert(0, (first, "free"))
    x, y = Axis(first, last, ticks), _zoomed_axis(priced)

    def across(cost: float) -> float:
        return min(100.0, max(0.0, x.at(math.log10(cost)))) if cost > 0 else 0.0

    marks = []
    for row in priced:
        left, top = across(row["cost_usd"]), 100 - y.at(row["pass_at_1"])
        whiskers = [
            (left, left, 100 - y.at(row["ci_low"]), 100 - y.at(row["ci_high"])),
            (across(row["cost_usd_ci_low"]), across(row["cost_usd_ci_high"]), top, top),
        ]
        title = f"{row['name']}: {row['pass_at_1']:.1%} for {figures.dollars(row['cost_usd'])}"
        marks.append(Mark(left, top, row["name"], title, bool(row["baseline"]), whiskers))
    corners = (f"{across(cost)},{100 - y.at(rate):.2f}" for cost, rate in _mixes(singles, x))
    return Scatter(x, y, _labelled(marks), f"M{'L'.join(corners)}")


def _zoomed_axis(rows: Sequence[Row]) -> Axis:
    """Policies differ by a few points, which an axis from zero would hide."""
    low, high = min(row["ci_low"] for row in rows), max(row["ci_high"] for row in rows)
    step = 0.1 if high - low <= 0.5 else 0.2
    first, last = math.floor(low / step), math.ceil(high / step - 1e-9)
    return Axis(
        first * step, last * step, [(n * step, f"{n * step:.0%}") for n in range(first, last + 1)]
    )


def _mixes(singles: Sequence[Row], x: Axis) -> list[tuple[float, float]]:
    """A mix is a straight line between two entries, which a log scale bends."""
    points = {
        row["name"]: np.array([[row["pass_at_1"]], [row["cost_usd"]], [0]]) for row in singles
    }
    own = [row["cost_usd"] for row in singles]
    costs = {*own, *np.logspace(x.low, x.high, _LINE_POINTS).tolist()}
    return [
        (cost, sum(share * points[name][0, 0] for name, share in mix.items()))
        for cost in sorted(each for each in costs if each >= min(own))
        for mix in [equal_cost_mix(points, cost)]
    ]


def _labelled(marks: list[Mark]) -> list[Mark]:
    """Entries first. A label runs from its point towards the middle of the plot."""

    def span(mark: Mark) -> tuple[float, float]:
        width = _LETTER_WIDTH * min(24, len(mark.label)) + 2
        return (mark.x - width, mark.x) if mark.x > 50 else (mark.x, mark.x + width)

    def collide(first: Mark, second: Mark) -> bool:
        (a, b), (c, d) = span(first), span(second)
        return abs(first.y - second.y) < _LABEL_HEIGHT and a < d and c < b

    kept: list[Mark] = []
    for mark in sorted(marks, key=lambda mark: mark.is_notable):
        if not any(collide(mark, other) for other in kept):
            kept.append(mark)
    return [mark if mark in kept else mark._replace(label="") for mark in marks]
