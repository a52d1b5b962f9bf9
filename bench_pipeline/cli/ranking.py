"""`rank` and `compare`."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bench_pipeline.cli.console import complain, say
from bench_pipeline.cli.options import HERE, JsonOption, NightOption, ProjectOption
from bench_pipeline.errors import InputError

if TYPE_CHECKING:
    from bench_pipeline.config.benchmark import Method

app = typer.Typer()


class IntervalChoice(StrEnum):
    CLOPPER_PEARSON = "clopper-pearson"
    WILSON = "wilson"
    BOOTSTRAP = "bootstrap"


MetricOption = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="The score to use, if a log has several: SCORER or SCORER.KEY for Inspect, and "
        "METRIC or METRIC,FILTER for lm-evaluation-harness.",
    ),
]


@app.command()
def rank(
    paths: Annotated[
        list[Path],
        typer.Argument(
            metavar="RESULTS...",
            help="CSV, JSONL or Parquet with entry, problem_id, and passed or score; or logs of "
            "Inspect or lm-evaluation-harness, or folders of those.",
        ),
    ],
    start: Annotated[
        str | None,
        typer.Option("--from", metavar="YYYY-MM-DD", help="Only problems added on or after this."),
    ] = None,
    end: Annotated[
        str | None,
        typer.Option("--to", metavar="YYYY-MM-DD", help="Only problems added on or before this."),
    ] = None,
    by: Annotated[
        str | None,
        typer.Option(
            metavar="COLUMN",
            help="Also rank each value of this column, as the window COLUMN=VALUE. Contamination "
            "is then checked by this column alone.",
        ),
    ] = None,
    site: Annotated[Path | None, typer.Option(metavar="DIR", help="Write a site here.")] = None,
    metric: MetricOption = None,
    interval: Annotated[
        IntervalChoice, typer.Option(case_sensitive=False, help="The interval of a pass rate.")
    ] = IntervalChoice.CLOPPER_PEARSON,
    seed: Annotated[int, typer.Option(metavar="N", help="The seed of every bootstrap.")] = 0,
    min_coverage: Annotated[
        float, typer.Option(metavar="FRACTION", help="How much an entry must answer to be ranked.")
    ] = 1.0,
    gap: Annotated[
        list[float] | None,
        typer.Option(metavar="FRACTION", help="Say how many problems this gap in pass@1 needs."),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Rank results that were graded anywhere, and check them for contamination."""
    from bench_pipeline.board import exports
    from bench_pipeline.board.file_board import dated_window, file_board, with_uncontaminated
    from bench_pipeline.importers.gathering import gather
    from bench_pipeline.importers.sources import result_rows
    from bench_pipeline.project import parse_date
    from bench_pipeline.scoring.rates import is_covered
    from bench_pipeline.terminal import tables as terminal

    gaps = {"gaps": gap} if gap else {}
    method = _method(interval=str(interval), seed=seed, min_coverage=min_coverage, **gaps)
    days = [parse_date(text) if text else None for text in (start, end)]
    gathered = gather(result_rows(paths, metric, _warn), by, _warn)
    name = paths[0].resolve().name.partition(".")[0] if len(paths) == 1 else ""
    window = dated_window(gathered.results, *days)
    board = file_board(name or "results", gathered, window, bool(by), method)
    if site:
        from bench_pipeline.board.problems import file_problems
        from bench_pipeline.site.folder import write_file_site

        shown = with_uncontaminated(board, gathered.results, window, method)
        problems = file_problems(board.suites[0].suite, gathered)
        index = write_file_site(shown, site, paths, [problems])
    if as_json:
        print(exports.board_json(board))
    else:
        terminal.print_board(board, is_detailed=True)
    if any(row.coverage and not is_covered(row.coverage, min_coverage) for row in board.rows):
        say("To rank partial entries on the problems that all share, lower --min-coverage.")
    if site:
        say(f"Page: {index}")


def _method(**settings: object) -> "Method":
    from pydantic import ValidationError

    from bench_pipeline.config.benchmark import Method

    try:
        return Method.model_validate(settings)
    except ValidationError as error:
        fault = error.errors()[0]
        flag = str(fault["loc"][0]).replace("_", "-").removesuffix("s")
        must = fault["msg"].replace("Input", "it", 1)
        raise InputError(f"--{flag} is {fault['input']}, but {must}.") from None


@app.command()
def compare(
    first: Annotated[str, typer.Argument(metavar="A", help="ENTRY, or ENTRY@DATE.")],
    second: Annotated[str, typer.Argument(metavar="B", help="What to compare it with, likewise.")],
    folder: ProjectOption = HERE,
    night: NightOption = None,
    suite: Annotated[
        str | None,
        typer.Option(metavar="ID", help="The suite.", show_default="each that both answered"),
    ] = None,
    window: Annotated[
        str | None,
        typer.Option(metavar="ID", help="The window.", show_default="all but regression problems"),
    ] = None,
    results: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Results as for `rank`, in place of a project."),
    ] = None,
    metric: MetricOption = None,
    margin: Annotated[
        float | None,
        typer.Option(
            metavar="FRACTION",
            help="Be a gate: exit with 1 unless A is shown to be no more than this below B.",
        ),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Say whether A is better than B, worse, or unresolved.

    With --margin it is a gate for pull requests, and prints a Markdown comment.
    """
    from bench_pipeline.cli import comparing

    if results and (night or suite or window):
        raise InputError("--date, --suite and --window are for a project. Drop them or --results.")
    asked = comparing.Question(first, second, margin, as_json)
    if results:
        comparing.in_files(asked, results, metric, _warn)
    else:
        comparing.in_project(asked, folder, night, suite, window)


def _warn(message: str) -> None:
    complain("warning", message)
