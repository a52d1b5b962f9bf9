"""The figures. Each plots rows of the bundle's board, and gives the same bytes every time."""

import io
from collections.abc import Callable, Sequence
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bench_pipeline.manuscript.document import Drawing
from bench_pipeline.site import charts
from bench_pipeline.tables.scoring import LeaderboardRow

# More would not fit a page. The tables have every entry.
MOST_ENTRIES = 40
_ACCENT, _SOFT, _RULE = "#0b62c4", "#59636e", "#e1e4e8"
_WIDTH_IN, _LONGEST_LABEL, _LABEL_ALL_UP_TO = 6.1, 36, 5
_STYLE: dict[str, Any] = {
    "font.size": 7.5,
    "text.parse_math": False,
    "svg.hashsalt": "report",
    "axes.edgecolor": _SOFT,
    "axes.linewidth": 0.6,
    "axes.axisbelow": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.color": _RULE,
    "grid.linewidth": 0.6,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
}


def drawn(
    plot: Callable[[Axes, Sequence[LeaderboardRow]], float], rows: Sequence[LeaderboardRow]
) -> Drawing:
    """`plot` returns the height that it needs, in inches."""
    # From the defaults, because a user's matplotlibrc would change the bytes.
    with matplotlib.style.context(["default", _STYLE]):
        figure = Figure()
        figure.set_size_inches(_WIDTH_IN, plot(figure.add_subplot(), rows))
        figure.tight_layout(pad=0.9)
        pdf, svg = io.BytesIO(), io.BytesIO()
        figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})
        figure.savefig(svg, format="svg", metadata={"Date": None})
    return Drawing(pdf.getvalue(), svg.getvalue())


def rates(axes: Axes, rows: Sequence[LeaderboardRow]) -> float:
    for place, row in enumerate(rows):
        colour = _ACCENT if row.rank_low else _SOFT
        *ends, rate = np.array([row.ci_low, row.ci_high, row.pass_at_1], float)
        axes.plot(ends, [place, place], color=colour, alpha=0.35, lw=4, solid_capstyle="butt")
        face = colour if row.rank_low else "white"
        axes.plot(rate, place, "o", color=colour, mfc=face, ms=4.5, clip_on=False)
    axes.set_yticks(range(len(rows)), [_label(row.entry) for row in rows])
    axes.set_ylim(len(rows) - 0.4, -0.6)
    axis = charts.rate_axis([row.ci_high for row in rows])
    axes.set_xticks(*zip(*axis.ticks, strict=True))
    axes.set_xlim(axis.low, axis.high)
    axes.set_xlabel("pass@1")
    axes.grid(axis="x")
    axes.spines["left"].set_visible(False)
    return 0.55 + 0.17 * len(rows)


def costs(axes: Axes, rows: Sequence[LeaderboardRow]) -> float:
    """The site's chart, whose places are percentages from the top left."""
    chart = charts.cost_chart(rows)
    assert chart
    frontier = [mark for mark in chart.marks if mark.is_notable]
    steps = [*(mark.x for mark in frontier), 100], [*(mark.y for mark in frontier), frontier[-1].y]
    axes.step(*steps, where="post", color=_ACCENT, lw=0.7, ls=(0, (3, 2)))
    for mark in chart.marks:
        colour = _ACCENT if mark.is_notable else _SOFT
        for x1, x2, y1, y2 in mark.whiskers:
            axes.plot([x1, x2], [y1, y2], color=colour, alpha=0.4, lw=1)
        axes.plot(mark.x, mark.y, "o", color=colour, ms=4.5, clip_on=False)
        is_left = mark.x > 70
        # A page has room for labels that the site leaves to a tooltip.
        label = mark.title.partition(":")[0] if len(chart.marks) <= _LABEL_ALL_UP_TO else mark.label
        axes.annotate(
            _label(label),
            (mark.x, mark.y),
            xytext=(-4 if is_left else 4, 4 if mark.is_notable else -9),
            textcoords="offset points",
            ha="right" if is_left else "left",
            fontsize=6.5,
        )
    axes.set_xticks([chart.x.at(at) for at, _ in chart.x.ticks], [t for _, t in chart.x.ticks])
    axes.set_yticks(
        [100 - chart.y.at(at) for at, _ in chart.y.ticks], [t for _, t in chart.y.ticks]
    )
    axes.set(xlim=(0, 100), ylim=(100, 0), xlabel="Cost of one answer (log scale)", ylabel="pass@1")
    axes.grid()
    return 2.6


def _label(name: str) -> str:
    half = _LONGEST_LABEL // 2
    return name if len(name) <= _LONGEST_LABEL else f"{name[:half]}\u2026{name[1 - half :]}"
