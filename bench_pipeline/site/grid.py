"""The grid of a suite's problems by its entries."""

import math
from collections.abc import Iterable, Iterator
from functools import cache
from statistics import fmean
from typing import Any, NamedTuple

from bench_pipeline.board.board import Board, having
from bench_pipeline.board.figures import UNKNOWN
from bench_pipeline.board.problems import PublicProblems
from bench_pipeline.files.writing import as_json
from bench_pipeline.scoring.results import EntryResults
from bench_pipeline.site import paths
from bench_pipeline.site.rendering import GENERATOR, natural, page, slug

# A browser lays this many out at once without a wait.
_MOST_CELLS, _MOST_ROWS = 5000, 500


class Cell(NamedTuple):
    """An entry's result on a problem."""

    # pass, part, fail or none.
    kind: str
    mark: str
    words: str


class GridRow(NamedTuple):
    id: str
    title: str
    slices: list[str]
    # The path of its page, if it has one.
    path: str | None
    # The mean pass rate of the entries that were graded on it.
    mean: float | None
    cells: list[Cell]

    @property
    def mean_text(self) -> str:
        return UNKNOWN if self.mean is None else f"{self.mean:.0%}"


class Grid(NamedTuple):
    public: PublicProblems
    # In order of rank.
    entries: list[EntryResults]
    # In order of id.
    rows: list[GridRow]

    @classmethod
    def of(cls, board: Board, public: PublicProblems, has_pages: bool) -> "Grid":
        by_id = {entry.id: entry for entry in public.results.entries}
        ranked = dict.fromkeys(row.entry for row in having(board.rows, suite=public.suite))
        entries = [by_id[name] for name in ranked if name in by_id and by_id[name].graded.any()]
        columns = [
            [*map(cell_of, e.passed.tolist(), e.graded.tolist(), [e.is_counted] * len(e.graded))]
            for e in entries
        ]
        scores = [entry.scores.tolist() for entry in entries]
        rows = [
            GridRow(
                problem.id,
                public.titles.get(problem.id, ""),
                [*problem.slices],
                paths.problem_path(public.suite, problem.id) if has_pages else None,
                _mean(column[place] for column in scores),
                [column[place] for column in columns],
            )
            for place, problem in enumerate(public.results.problems)
        ]
        return cls(public, entries, sorted(rows, key=lambda row: natural(row.id)))

    @property
    def suite(self) -> str:
        return self.public.suite

    def column(self, entry: str) -> list[tuple[GridRow, Cell]]:
        """Empty for an entry with no graded answer."""
        places = [place for place, each in enumerate(self.entries) if each.id == entry]
        return [(row, row.cells[place]) for place in places for row in self.rows]

    @property
    def page_size(self) -> int:
        return min(_MOST_ROWS, max(10, _MOST_CELLS // max(1, len(self.entries))))


def _mean(scores: Iterable[float]) -> float | None:
    known = [score for score in scores if not math.isnan(score)]
    return fmean(known) if known else None


@cache
def cell_of(passed: float, graded: int, is_counted: bool) -> Cell:
    """Results that are not counted give a score, and not the samples behind it."""
    if not graded:
        return Cell("none", UNKNOWN, "not graded")
    if not is_counted:
        percent = f"{passed / graded:.0%}"
        # Rounding must not make a part look like all or nothing.
        mark = {"0%": "<1%", "100%": ">99%"}.get(percent, percent)
        words = f"scored {passed / graded:.1%}"
    elif graded > 1:
        mark, words = f"{passed:g}/{graded}", f"passed {passed:g} of {graded} samples"
    else:
        mark, words = "", "passed" if passed else "failed"
    if passed == graded:
        return Cell("pass", "✓", words)
    return Cell("part", mark, words) if passed else Cell("fail", "✗", words)


def grid_files(board: Board, grids: list[Grid], **shared: Any) -> Iterator[tuple[str, str]]:
    """A large grid has several pages, for readers with no scripts. A script reads its data file."""
    shared |= {"grids": grids, "paths": paths}
    if not having(grids, suite=board.suites[0].suite):
        yield page(paths.GRID, "grid.html", board, grid=None, **shared)
    for grid in grids:
        data, size = f"grids/{slug(grid.suite)}/grid.js", grid.page_size
        n_pages = max(1, math.ceil(len(grid.rows) / size))
        own: dict[str, Any] = shared | {
            "grid": grid,
            "data": data,
            "n_pages": n_pages,
            "kinds": {cell.kind for row in grid.rows for cell in row.cells},
            "anchors": [paths.entry_anchor(entry.id) for entry in grid.entries],
        }
        yield data, f"/* {GENERATOR} */\nconst GRID = {as_json(_data(grid), None)};\n"
        for number in range(1, n_pages + 1):
            rows = grid.rows[(number - 1) * size : number * size]
            path = paths.grid_path(board, grid.suite, number)
            yield page(path, "grid.html", board, rows=rows, number=number, **own)


def _data(grid: Grid) -> dict[str, object]:
    """Each distinct cell is listed once, and a row has its number."""
    cells = dict.fromkeys(cell for row in grid.rows for cell in row.cells)
    numbers = {cell: number for number, cell in enumerate(cells)}
    return {
        "mostRows": _MOST_ROWS,
        "pageSize": grid.page_size,
        "cells": [cell._asdict() for cell in cells],
        "entries": [
            {"id": each.id, "anchor": paths.entry_anchor(each.id)} for each in grid.entries
        ],
        "rows": [
            row._asdict()
            | {"meanText": row.mean_text, "cells": " ".join(str(numbers[e]) for e in row.cells)}
            for row in grid.rows
        ],
    }
