"""Tables for a terminal."""

from collections.abc import Sequence
from numbers import Number
from typing import Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

from bench_pipeline.board import figures, remarks
from bench_pipeline.board.board import Board, SuiteRow, having, scored, within
from bench_pipeline.errors import counted
from bench_pipeline.tables.scoring import ContaminationRow, LeaderboardRow
from bench_pipeline.terminal.curves import print_curves
from bench_pipeline.terminal.plain import PIPE_WIDTH, plain_console, plain_table, plain_text

_PLOT_CELLS = 15

# The cells of each, by its heading.
_Columns = dict[str, Sequence[str | Text]]


def print_rows(columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    table = plain_table()
    for index, name in enumerate(columns):
        is_number = any(isinstance(row[index], Number) for row in rows[:100])
        table.add_column(
            plain_text(name), justify="right" if is_number else "left", overflow="fold"
        )
    for row in rows:
        table.add_row(*map(_cell, row))
    plain_console().print(table)


def _cell(value: object) -> Text:
    if value is None:
        return Text("NULL", "dim")
    return plain_text(f"{value:.6g}" if isinstance(value, float) else value)


def print_line(text: str) -> None:
    plain_console().print(plain_text(text), soft_wrap=True)


def print_board(board: Board, is_detailed: bool = False, whole: Board | None = None) -> None:
    """If `board` is one window, `whole` has the others, which a sweep's curve draws on."""
    console = plain_console()
    for suite in board.suites:
        if not (windows := having(board.windows, suite=suite.suite)):
            continue
        for window in windows:
            title = [
                f"{suite.suite}: {remarks.problems_in_words(window)}",
                board.run_date,
            ]
            heading = plain_text(", ".join(str(part) for part in title if part), "bold")
            scope = plain_text(f"\n{window.description}" if is_detailed else "")
            console.print(Text("\n"), heading, scope, Text("\n"), sep="")
            rows = within(board.rows, window)
            extras = _extra_columns(rows, suite, is_detailed)
            console.print(_widest_that_fits(rows, extras, console))
            console.print()
            caveats = [*remarks.suite_caveats(board, suite.suite)] if window is windows[0] else []
            for caveat in [*caveats, *remarks.window_caveats(board, window)]:
                console.print(plain_text(caveat, "yellow"))
            if is_detailed and (power := remarks.power(window)):
                console.print(plain_text(power))
            print_curves(whole or board, window, console)
        if is_detailed:
            _print_contamination(having(board.contamination, suite=suite.suite), console)
        if suite.graded_with:
            console.print(plain_text(f"Graded with {suite.graded_with}.", "dim"))
    if board.overall:
        _print_overall(board, console)
    if any(row.rank_low != row.rank_high for rows in (board.rows, board.overall) for row in rows):
        legend = "A range of ranks means that paired tests cannot order those entries."
        console.print(plain_text(legend, "dim"))


def _print_overall(board: Board, console: Console) -> None:
    console.print(plain_text(f"\nOverall: the mean of {len(board.suites)} suites\n", "bold"))
    table = plain_table()
    for name in ("Rank", "Entry", "pass@1", "95% interval"):
        table.add_column(name, justify="left" if name == "Entry" else "right", overflow="fold")
    for row in board.overall:
        rate = Text(figures.percent(row.pass_at_1), "bold")
        table.add_row(figures.ranks(row), plain_text(row.entry), rate, figures.interval(row))
    console.print(table, "")


def _print_contamination(checks: list[ContaminationRow], console: Console) -> None:
    if not any(check.training_cutoff for check in checks):
        return
    flagged = [check for own in remarks.flagged_slices(checks).values() for check in own]
    tested = counted(sum(check.status != "untestable" for check in checks), "check")
    console.print(plain_text(f"\nContamination: {len(flagged)} of {tested} flagged\n", "bold"))
    table = plain_table()
    for name in (
        "Entry",
        "Slice",
        "Before",
        "After",
        "Beyond others",
        "95% interval",
        "Adjusted p",
    ):
        table.add_column(
            name, justify="left" if name in ("Entry", "Slice") else "right", overflow="fold"
        )
    for check in flagged:
        table.add_row(
            plain_text(check.entry),
            plain_text(check.slice),
            figures.percent(check.pass_at_1_before),
            figures.percent(check.pass_at_1_after),
            figures.points(check.excess_drop),
            figures.points_interval(check),
            figures.p_value(check.p_adjusted),
        )
    if flagged:
        console.print(table, "")
    for reason, names in remarks.untestable(checks).items():
        console.print(plain_text(f"Untestable ({reason}): {', '.join(names)}."))


def _widest_that_fits(rows: list[LeaderboardRow], extras: _Columns, console: Console) -> Table:
    roomy = console.options.update_width(PIPE_WIDTH)
    while True:
        table = _ranking(rows, extras)
        if not extras or console.measure(table, options=roomy).maximum <= console.width:
            return table
        extras.popitem()


def _extra_columns(rows: list[LeaderboardRow], suite: SuiteRow, is_detailed: bool) -> _Columns:
    """In order of worth, because the last are dropped from a narrow terminal."""
    scores = scored(rows)
    extras: _Columns = {"": [*map(_plot, rows)]}
    if any(row.answered_from for row in scores):
        extras["Answered"] = [*map(figures.answered, scores)]
    for k in remarks.known_ks(rows):
        extras[f"pass@{k}"] = [figures.percent(row.pass_at_k.get(k)) for row in scores]
    if scores:
        name = "Patch applies" if suite.is_patched else "Compiles"
        extras[name] = [figures.percent(row.compile_rate) for row in scores]
    if any(row.cost_usd is not None for row in scores):
        extras["Cost/solved"] = [figures.dollars(row.cost_per_solved_usd) for row in scores]
        if is_detailed:
            extras["Its interval"] = [*map(figures.cost_per_solve_interval, scores)]
    elif any(row.mean_cost_usd is not None for row in rows):
        extras["Cost/answer"] = [figures.price(row.mean_cost_usd) for row in rows]
    if any(row.latency_p50_s is not None for row in scores):
        extras["Latency"] = [figures.seconds(row.latency_p50_s) for row in scores]
    if is_detailed and remarks.differs_after_cutoff(rows):
        extras["After cutoff"] = [*map(_after_cutoff, rows)]
    return extras


def _after_cutoff(row: LeaderboardRow) -> str:
    if (rate := figures.post_cutoff(row)).pass_at_1 is None:
        return figures.UNKNOWN
    return f"{rate.pass_at_1:.1%} ({figures.interval(rate)}) on {rate.n_problems:,}"


def _ranking(rows: list[LeaderboardRow], extras: _Columns) -> Table:
    table, is_counted = plain_table(), rows[0].n_samples is not None
    size = "Passed" if is_counted else "Problems"
    for name in ("Rank", "Entry", size, "pass@1", "95% interval", *extras):
        table.add_column(
            name, justify="left" if name in ("Entry", "") else "right", overflow="fold"
        )
    for at, row in enumerate(rows):
        rate = Text(figures.percent(row.pass_at_1), "bold")
        count = figures.passed(row) if is_counted else figures.whole(row.n_problems)
        cells = figures.ranks(row), plain_text(row.entry), count, rate
        table.add_row(*cells, figures.interval(row), *(column[at] for column in extras.values()))
    return table


def _plot(row: LeaderboardRow) -> Text:
    """The interval on a scale from 0 to 100%."""
    if row.pass_at_1 is None or row.ci_low is None or row.ci_high is None:
        return Text()
    low, point, high = (
        round(rate * (_PLOT_CELLS - 1)) for rate in (row.ci_low, row.pass_at_1, row.ci_high)
    )
    line = "━" * (point - low) + "●" + "━" * (high - point)
    return Text.assemble(
        ("·" * low, "dim"), (line, "cyan"), ("·" * (_PLOT_CELLS - 1 - high), "dim")
    )
