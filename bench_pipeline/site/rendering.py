"""Drawing one page from its template."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from bench_pipeline.board import curves, figures, introduction, remarks, revisions
from bench_pipeline.board.board import Board, having, within
from bench_pipeline.digests import text_digest
from bench_pipeline.errors import counted
from bench_pipeline.redactor import HIDDEN
from bench_pipeline.registry.amendments import amendment_in_words
from bench_pipeline.registry.method import nights_in_words
from bench_pipeline.scoring.funnel import NOT_GRADED
from bench_pipeline.scoring.head_to_head import reversed_pair, verdict_of
from bench_pipeline.site import charts
from bench_pipeline.site.curve_chart import curve_chart
from bench_pipeline.site.history_chart import history_chart
from bench_pipeline.tables.scoring import (
    ComparisonRow,
    WindowRow,
)
from bench_pipeline.tables.verification import FailureClassRow

# In every page and badge, so that an old one can be told from a file of the user's.
GENERATOR = "Made with Bench Pipeline"
_MOST_UNCLASSIFIED = 0.2


def slug(name: str) -> str:
    """An id of bench.toml is its own file name. Any other name gets a safe and distinct one."""
    safe = re.sub(r"[^a-z0-9._-]+|\.{2,}", "-", name.lower()).strip(".-")[:100]
    return name if safe == name else f"{safe[:60]}-{text_digest(name)[:8]}".lstrip("-")


def natural(text: str) -> list[tuple[int, str]]:
    """A sort key under which p2 comes before p10."""
    parts = re.split(r"([0-9]+)", text.casefold())
    numbers = [(len(digits := part.lstrip("0")), digits) for part in parts[1::2]]
    words = [(0, part) for part in parts[::2]]
    return [each for pair in zip(words, [*numbers, (-1, text)], strict=True) for each in pair]


def assets() -> Iterator[tuple[str, str]]:
    """The stylesheets and scripts. Each night's folder has its own, so that it never changes."""
    for each in sorted(files("bench_pipeline.site").joinpath("static").iterdir(), key=str):
        yield f"assets/{each.name}", f"/* {GENERATOR} */\n{each.read_text('utf-8')}"


def page(
    path: str, template: str, board: Board, is_archive: bool, **values: Any
) -> tuple[str, str]:
    root = "../" * path.count("/")
    return path, templates().get_template(template).render(
        values,
        board=board,
        root=root,
        is_archive=is_archive,
        window_url=lambda window: root + window_path(board, window),
        entry_url=lambda entry: f"{root}entries/{slug(entry)}.html",
    )


def window_path(board: Board, window: WindowRow) -> str:
    if window is board.windows[0]:
        return "index.html"
    return f"boards/{slug(window.suite)}/{slug(window.window_id)}.html"


def _from_each_side(comparisons: Sequence[ComparisonRow]) -> dict[tuple[str, str], ComparisonRow]:
    sides = (seen for pair in comparisons for seen in (pair, reversed_pair(pair)))
    return {(seen.entry_a, seen.entry_b): seen for seen in sides}


def _unclassified_share(classes: Sequence[FailureClassRow]) -> float | None:
    """Only where it is large enough to make the taxonomy misleading."""
    share = sum(row.share or 0 for row in having(classes, category="other"))
    return share if share > _MOST_UNCLASSIFIED + 1e-9 else None


def _printable(value: object) -> object:
    """XML forbids control characters, and a direction override would reorder what follows it."""
    if type(value) is not str:
        return value
    return re.sub(
        r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff\u202a-\u202e\u2066-\u2069]", "\ufffd", value
    )


@cache
def templates() -> Environment:
    made = Environment(
        loader=PackageLoader("bench_pipeline.site"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_printable,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    made.globals |= {"figures": figures, "charts": charts, "remarks": remarks}
    made.globals |= {"having": having, "within": within, "counted": counted, "slug": slug}
    made.globals |= {
        "amendment_in_words": amendment_in_words,
        "nights_in_words": nights_in_words,
        "from_each_side": _from_each_side,
        "verdict_of": verdict_of,
        "unclassified_share": _unclassified_share,
    }
    made.globals |= {"curves": curves, "curve_chart": curve_chart, "history_chart": history_chart}
    made.globals |= {"introduction": introduction}
    made.globals |= {"has_router": False, "revisions": revisions}
    made.globals |= {"GENERATOR": GENERATOR, "HIDDEN": HIDDEN, "NOT_GRADED": NOT_GRADED}
    made.filters["in_natural_order"] = lambda texts: sorted(texts, key=natural)
    made.filters["indented"] = lambda text: json.dumps(
        json.loads(text), indent=2, ensure_ascii=False
    )
    return made
