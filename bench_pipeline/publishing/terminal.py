"""Tables for a terminal."""

import re
import sys
from collections.abc import Callable, Iterable, Sequence
from numbers import Number
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from bench_pipeline.errors import counted
from bench_pipeline.publishing import figures
from bench_pipeline.publishing.board import Board, SuiteBoard
from bench_pipeline.warehouse.store import Row

_PLOT_CELLS = 21
_PIPE_WIDTH = 10_000  # so that nothing is wrapped or cut on its way to a file


def _console() -> Console:
    return Console(width=None if sys.stdout.isatty() else _PIPE_WIDTH, highlight=False)


def _text(value: object, style: str = "") -> Text:
    """No markup, and no control character that could drive the terminal."""
    return Text(re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "\ufffd", str(value)), style)


def _table() -> Table:
    return Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)


def print_rows(columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    table = _table()
    for index, name in enumerate(columns):
        is_number = any(isinstance(row[index], Number) for row in rows[:100])
        table.add_column(_text(name), justify="right" if is_number else "left", overflow="fold")
    for row in rows:
        table.add_row(*map(_cell, row))
    _console().print(table)


def _cell(value: object) -> Text:
    if value is None:
        return Text("NULL", "dim")
    return _text(f"{value:.6g}" if isinstance(value, float) else value)


def print_board(board: Board) -> None:
    console = _console()
    for suite in board.suites:
        title = f"{suite.suite}: {counted(suite.n_problems, 'problem')}, {board.run_date}"
        console.print(Text("\n"), _text(title, "bold"), Text("\n"), sep="")
        console.print(_widest_that_fits(suite, console))
        console.print()
        for caveat in suite.caveats():
            console.print(_text(caveat, "yellow"))
        console.print(_text(f"Graded with {suite.platform}.", "dim"))
    console.print(
        _text("A range of ranks means that paired tests cannot order those entries.", "dim")
    )


def _widest_that_fits(suite: SuiteBoard, console: Console) -> Table:
    extras: dict[str, Callable[[Row], str | Text]] = {"": _plot}
    for k in suite.ks:
        extras[f"pass@{k}"] = lambda row, k=k: figures.percent(row["pass_at_k"][str(k)])  # type: ignore[misc]
    extras["Compiles"] = lambda row: figures.percent(row["compile_rate"])
    if any(row["cost_usd"] is not None for row in suite.rows):
        extras["Cost/solved"] = lambda row: figures.dollars(row["cost_per_solved_usd"])
    if any(row["latency_p50_s"] is not None for row in suite.rows):
        extras["p50"] = lambda row: figures.seconds(row["latency_p50_s"])
    roomy = console.options.update_width(_PIPE_WIDTH)
    while True:
        table = _standings(suite.rows, extras)
        if not extras or console.measure(table, options=roomy).maximum <= console.width:
            return table
        extras.popitem()


def _standings(rows: Iterable[Row], extras: dict[str, Callable[[Row], str | Text]]) -> Table:
    table = _table()
    for name in ("Rank", "Entry", "Passed", "pass@1", "95% interval", *extras):
        table.add_column(
            name, justify="left" if name in ("Entry", "") else "right", overflow="fold"
        )
    for row in rows:
        rate = Text(figures.percent(row["pass_at_1"]), "bold")
        cells = figures.ranks(row), _text(row["entry"]), figures.passed(row), rate
        table.add_row(*cells, figures.interval(row), *(cell(row) for cell in extras.values()))
    return table


def _plot(row: Row) -> Text:
    """The interval on a scale from 0 to 100%."""
    if row["pass_at_1"] is None:
        return Text()
    low, point, high = (
        round(row[name] * (_PLOT_CELLS - 1)) for name in ("ci_low", "pass_at_1", "ci_high")
    )
    line = "━" * (point - low) + "●" + "━" * (high - point)
    return Text.assemble(
        ("·" * low, "dim"), (line, "cyan"), ("·" * (_PLOT_CELLS - 1 - high), "dim")
    )
