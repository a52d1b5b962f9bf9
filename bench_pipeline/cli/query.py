"""`leaderboard` and `sql`: reading what is stored."""

import re
import sys
from collections.abc import Sequence
from datetime import date
from typing import TYPE_CHECKING, Annotated

import typer

from bench_pipeline.cli.console import complain, say
from bench_pipeline.cli.options import HERE, Format, FormatOption, NightOption, ProjectOption
from bench_pipeline.errors import InputError

if TYPE_CHECKING:
    from bench_pipeline.warehouse.store import Warehouse

_WHAT_NEXT = """\
Try: bench-pipeline sql "SELECT entry, pass_at_1, ci_low, ci_high FROM latest_leaderboard"
"DESCRIBE answers" lists a view's columns, and "SHOW TABLES" every table.
warehouse/queries has more examples."""
_SUMS_REUSED_COST = re.compile(
    r"\bsum\s*\(\s*(\w+\.)?cost_usd\s*\).*\bfrom\s+(scoreboard|generations)\b", re.I | re.S
)
_REUSED_COST = (
    "cost_usd in this table counts a reused answer again on every night. For what was paid, "
    'use the view `spend`: "SELECT sum(cost_usd) FROM spend".'
)


def leaderboard(
    folder: ProjectOption = HERE,
    night: NightOption = None,
    window: Annotated[
        str | None,
        typer.Option(
            metavar="ID",
            help="Rank on this window of problems, and add its power and contamination checks.",
        ),
    ] = None,
    revision: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help="Show an earlier revision of the night.",
            show_default="the current one",
        ),
    ] = None,
    output: FormatOption = Format.TABLE,
) -> None:
    """Print a night's leaderboard."""
    from bench_pipeline.night.boards import published_night
    from bench_pipeline.project import parse_date
    from bench_pipeline.warehouse.opening import open_warehouse

    warehouse, day = open_warehouse(folder), parse_date(night) if night else None
    if revision is not None:
        day = day or published_night(warehouse, None)
        warehouse = warehouse.at(day, revision)
    show_board(warehouse, day, output, window)


def show_board(
    warehouse: "Warehouse", day: date | None, output: Format, window: str | None = None
) -> None:
    from bench_pipeline.board import exports
    from bench_pipeline.night.boards import operator_board
    from bench_pipeline.terminal import tables as terminal

    whole = operator_board(warehouse, day)
    board = whole.only(window or "all")
    if output == Format.JSON:
        print(exports.board_json(board))
    elif output == Format.CSV:
        print(exports.board_csv(board), end="")
    else:
        terminal.print_board(board, is_detailed=bool(window), whole=whole)


def sql(
    query: Annotated[
        str | None,
        typer.Argument(
            metavar="QUERY",
            help="A query, or - for standard input. Leave it out to list the main views.",
            show_default=False,
        ),
    ] = None,
    folder: ProjectOption = HERE,
    output: FormatOption = Format.TABLE,
) -> None:
    """Run a read-only SQL query on the results."""
    from bench_pipeline.warehouse import database, repair
    from bench_pipeline.warehouse.opening import open_warehouse

    warehouse = open_warehouse(folder)
    text = "FROM start_here" if query is None else sys.stdin.read() if query == "-" else query
    columns, rows = database.query(warehouse, text)
    if lost := warehouse.damage.open_faults:
        left_out = ", ".join(map(str, database.lost_nights(warehouse))) or "their rows"
        fix = "See `bench-pipeline warehouse verify`."
        complain(
            "warning", f"{repair.lost_in_words(warehouse, lost)} This leaves out {left_out}. {fix}"
        )
    if _SUMS_REUSED_COST.search(text):
        complain("warning", _REUSED_COST)
    show_rows(columns, rows, output)
    if query is None:
        say(_WHAT_NEXT)


def show_rows(columns: Sequence[str], rows: Sequence[Sequence[object]], output: Format) -> None:
    from bench_pipeline.files import writing
    from bench_pipeline.terminal import tables as terminal

    if output == Format.JSON:
        if repeated := [name for name in columns if columns.count(name) > 1]:
            raise InputError(f"two columns are named {repeated[0]}. Rename one with AS.")
        print(writing.as_json([dict(zip(columns, row, strict=True)) for row in rows]))
    elif output == Format.CSV:
        print(writing.as_csv(columns, rows), end="")
    else:
        terminal.print_rows(columns, rows)
