"""`diff`: the problems that flipped between two entries or two nights."""

from typing import Annotated

import typer

from bench_pipeline.cli.console import say
from bench_pipeline.cli.corpus_options import SuitesOption
from bench_pipeline.cli.inspecting import MarkOption, offer_to_mark
from bench_pipeline.cli.options import HERE, JsonOption, ProjectOption


def diff(
    first: Annotated[str, typer.Argument(metavar="A", help="Before: ENTRY or ENTRY@DATE.")],
    second: Annotated[str, typer.Argument(metavar="B", help="After: ENTRY or ENTRY@DATE.")],
    folder: ProjectOption = HERE,
    suite: SuitesOption = None,
    problem: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="Show only this problem, with its code in full."),
    ] = None,
    mark: MarkOption = False,
    as_json: JsonOption = False,
) -> None:
    """Show the problems that were gained and lost from A to B.

    For each one, it prints the failing case and the two answers side by side. A held-out
    problem's text stays hidden until you mark it as regression data.
    """
    from bench_pipeline.files import writing
    from bench_pipeline.night.commands.flips import Flips
    from bench_pipeline.night.commands.inspection import Inspection
    from bench_pipeline.night.commands.sides import sides_named
    from bench_pipeline.project import Project
    from bench_pipeline.terminal.answers import print_diff
    from bench_pipeline.warehouse.opening import open_warehouse

    project = Project.load(folder)
    a, b = sides_named(open_warehouse(project), first, second)
    flips = Flips.between(a, b, suite, problem or ())
    inspection = Inspection(project, {a.day, b.day})
    hint = offer_to_mark(inspection, (name for _, name in flips.changes), "diff", mark)
    found = flips.shown(inspection)
    if as_json:
        print(writing.as_json(found))
    else:
        print_diff(found, is_in_full=bool(problem))
    if hint:
        say(hint)
