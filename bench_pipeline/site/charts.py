"""The geometry of the site's charts, in percent of the plot, so that their text never shrinks."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from bench_pipeline.board import figures
from bench_pipeline.tables.scoring import ContaminationRow, LeaderboardRow, ReliabilityRow

_LABEL_ALL_UP_TO = 8
# Past this many points, only the frontier has bars, or they would hide the points.
_WHISKERS_UP_TO = 20
_COST_MARGIN = 0.1
_LABEL_HEIGHT, _LETTER_WIDTH = 5.5, 1.5

# x1, x2, y1 and y2.
Segment = tuple[float, float, float, float]


class Axis(NamedTuple):
    low: float
    high: float
    ticks: list[tuple[float, str]]

    def at(self, value: float) -> float:
        return round(100 * (value - self.low) / (self.high - self.low), 2)


class Mark(NamedTuple):
    x: float
    y: float
    label: str
    title: str
    is_notable: bool
    whiskers: Sequence[Segment] = ()


class Scatter(NamedTuple):
    x: Axis
    y: Axis
    marks: list[Mark]
    line: str
    is_crowded: bool = False


def rate_axis(values: Sequence[float | None], unit: str = "%", most_ticks: int = 5) -> Axis:
    """From 0 or below, to a round value past the last."""
    known = [0.0, *(value for value in values if value is not None)]
    span = max(known) - min(known)
    step = next((each for each in (0.05, 0.1, 0.2, 0.25) if span <= each * most_ticks), 0.5)
    first, last = math.floor(min(known) / step), max(1, math.ceil(max(known) / step - 1e-9))
    ticks = [(n * step, f"{n * step * 100:.0f}{unit}") for n in range(first, last + 1)]
    return Axis(first * step, last * step, ticks)


def zoomed_axis(rates: Sequence[float]) -> Axis:
    """Between the round values next to the rates, for points or lines that differ by little."""
    low, high = min(rates), max(rates)
    step = next((each for each in (0.02, 0.05, 0.1) if high - low <= 5 * each), 0.2)
    last = max(1, math.ceil(high / step - 1e-9))
    first = min(last - 1, math.floor(low / step))
    ticks = [(n * step, f"{n * step:.0%}") for n in range(first, last + 1)]
    return Axis(first * step, last * step, ticks)


def cost_axis(costs: Sequence[float | None]) -> Axis:
    """In powers of ten, with a place of its own for what is free. Its empty ends are cut off, as
    long as two ticks are left to read it by."""
    powers = [math.log10(cost) for cost in costs if cost] or [-3]
    first, last = math.floor(min(powers)), math.floor(max(powers)) + 1
    every = max(1, math.ceil((last - first - 1) / 4))
    ticks = [(float(n), figures.price(10.0**n)) for n in range(first, last + 1, every)]
    low, high = min(powers) - _COST_MARGIN, max(powers) + _COST_MARGIN
    if 0 in costs:
        low = first = first - every
        ticks.insert(0, (first, "free"))
    inside = [tick for tick in ticks if low <= tick[0] <= high]
    return Axis(low, high, inside) if len(inside) > 1 else Axis(first, last, ticks)


def across(axis: Axis, cost: float) -> float:
    return axis.at(math.log10(cost)) if cost else 0.0


def rate_whisker(left: float, y: Axis, row: figures.Interval) -> Segment:
    assert row.ci_low is not None and row.ci_high is not None
    return left, left, 100 - y.at(row.ci_low), 100 - y.at(row.ci_high)


def cost_chart(rows: Sequence[LeaderboardRow]) -> Scatter | None:
    priced = [
        (cost, rate, row)
        for row in rows
        if row.rank_low
        and (cost := row.mean_cost_usd) is not None
        and (rate := row.pass_at_1) is not None
    ]
    if len({cost for cost, _, _ in priced}) < 2:
        return None
    costs = [
        each
        for cost, _, row in priced
        for each in (cost, row.mean_cost_usd_ci_low, row.mean_cost_usd_ci_high)
    ]
    ends = [each or 0 for _, _, row in priced for each in (row.ci_low, row.ci_high)]
    x, y = cost_axis(costs), zoomed_axis(ends)
    marks = []
    for cost, rate, row in sorted(priced, key=lambda each: each[0]):
        left, top = across(x, cost), 100 - y.at(rate)
        whiskers = [rate_whisker(left, y, row)]
        least, most = row.mean_cost_usd_ci_low, row.mean_cost_usd_ci_high
        if least is not None and most is not None:
            whiskers.append((across(x, least), across(x, most), top, top))
        if len(priced) > _WHISKERS_UP_TO and not row.is_on_frontier:
            whiskers = []
        title = f"{row.entry}: {rate:.1%} at {figures.price(cost)} an answer"
        marks.append(Mark(left, top, row.entry, title, bool(row.is_on_frontier), whiskers))
    frontier = [mark for mark in marks if mark.is_notable]
    line = f"M{frontier[0].x},{frontier[0].y}" + "".join(f"H{m.x}V{m.y}" for m in frontier) + "H100"
    return Scatter(x, y, _labelled(marks), line, is_crowded=len(marks) > _LABEL_ALL_UP_TO)


def contamination_chart(checks: Sequence[ContaminationRow]) -> Scatter | None:
    """An entry's fall at its cutoff against the others'. Harder problems stay on the diagonal."""
    tested = [check for check in checks if check.excess_drop is not None]
    if not tested:
        return None
    tested.sort(key=lambda check: -(check.excess_drop or 0))
    own = [_fall(check.pass_at_1_before, check.pass_at_1_after) for check in tested]
    peers = [_fall(check.peers_before, check.peers_after) for check in tested]
    x, y = rate_axis(peers, ""), rate_axis([*own, *peers], "")
    marks = [
        Mark(
            x.at(theirs),
            100 - y.at(fall),
            check.entry,
            f"{check.entry}, {check.slice}: {figures.points(check.excess_drop)} points "
            f"({figures.points_interval(check)})",
            check.status == "flagged",
        )
        for check, fall, theirs in zip(tested, own, peers, strict=True)
    ]
    ends = max(x.low, y.low), min(x.high, y.high)
    line = "M" + "L".join(f"{x.at(end)},{100 - y.at(end):.2f}" for end in ends)
    return Scatter(x, y, _labelled(marks), line)


def _fall(before: float | None, after: float | None) -> float:
    assert before is not None and after is not None, "a check that was tested has both"
    return before - after


def reliability_chart(bins: Sequence[ReliabilityRow]) -> Scatter:
    """An entry whose confidence is honest stays on the diagonal."""
    axis, marks = rate_axis([1.0]), []
    for each in bins:
        said, rate = each.mean_confidence, each.n_passed / each.n_samples
        x = axis.at(said)
        title = f"At a confidence of {said:.0%}, {figures.passed(each)} passed"
        whiskers = [rate_whisker(x, axis, each)]
        marks.append(Mark(x, 100 - axis.at(rate), figures.passed(each), title, True, whiskers))
    return Scatter(axis, axis, marks, "M0,100L100,0")


def _labelled(marks: list[Mark]) -> list[Mark]:
    wanted = [mark for mark in marks if mark.is_notable or len(marks) <= _LABEL_ALL_UP_TO]
    return with_labels(marks, sorted(wanted, key=lambda mark: (not mark.is_notable, mark.y)))


def with_labels(marks: Sequence[Mark], wanted: Sequence[Mark]) -> list[Mark]:
    """Keeps the labels that are wanted, in that order and each once, unless they collide."""
    kept: list[Mark] = []
    for mark in wanted:
        if not any(_collide(mark, other) for other in kept):
            kept.append(mark)
    return [mark if mark in kept else mark._replace(label="") for mark in marks]


def _collide(first: Mark, second: Mark) -> bool:
    reach = _LETTER_WIDTH * (len(first.label) + len(second.label))
    is_close = abs(first.y - second.y) < _LABEL_HEIGHT and abs(first.x - second.x) < reach
    return is_close or first.label == second.label
