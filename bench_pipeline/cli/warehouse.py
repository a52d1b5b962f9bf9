"""`warehouse`: checking what is stored."""

from typing import Annotated

import typer

from bench_pipeline.cli.console import say
from bench_pipeline.cli.options import HERE, Format, FormatOption, ProjectOption
from bench_pipeline.cli.query import show_rows
from bench_pipeline.errors import BenchError, InputError, counted
from bench_pipeline.limits import checked_reason

app = typer.Typer(help="Check what is stored, and copy it.", no_args_is_help=True)


@app.command()
def verify(folder: ProjectOption = HERE, output: FormatOption = Format.TABLE) -> None:
    """Check every file against the manifests, and list those that are missing or damaged."""
    from bench_pipeline.warehouse import repair
    from bench_pipeline.warehouse.opening import open_warehouse

    warehouse = open_warehouse(folder)
    faults = repair.verify(warehouse)
    if faults or output != Format.TABLE:
        rows = [(f"warehouse/{e.path}", e.state, e.run_date, repair.remedy_for(e)) for e in faults]
        show_rows(["file", "state", "run_date", "remedy"], rows, output)
    if any(repair.is_beyond_mending(each) for each in faults):
        raise BenchError(f"{counted(len(faults), 'file')} missing or damaged. {repair.REMEDY}")
    if faults:
        raise BenchError(
            f"{counted(len(faults), 'file')} missing or damaged. The next run mends that."
        )
    chain = warehouse.chain
    revisions, nights = (
        counted(len([*chain.revisions()]), "revision"),
        counted(len(chain.latest), "night"),
    )
    lost = (
        f" {counted(len(chain.written_off), 'file')} had been written off."
        if chain.written_off
        else ""
    )
    say(f"The warehouse is whole: {revisions} of {nights}.{lost}")


@app.command("write-off")
def write_off(
    reason: Annotated[str, typer.Option(metavar="TEXT", help="What happened. It is published.")],
    folder: ProjectOption = HERE,
) -> None:
    """Record that the files which `verify` cannot find are gone for good.

    Their nights stay as gaps, and lost replies are bought again when they are next needed.
    """
    from bench_pipeline.warehouse import publication, repair
    from bench_pipeline.warehouse.opening import open_warehouse

    reason, warehouse = checked_reason(reason), open_warehouse(folder)
    if not (lost := repair.mend(warehouse, say, is_thorough=True)):
        raise InputError("no file is lost, so there is nothing to write off.")
    publication.write_off(warehouse, [each.path for each in lost], reason)
    say(f"Wrote off {counted(len(lost), 'file')}: {repair.listed(warehouse, lost)}.")
