"""`warehouse`: checking, backing up and restoring what is stored."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from bench_pipeline.cli.console import listening, say
from bench_pipeline.cli.options import HERE, Format, FormatOption, ProjectOption
from bench_pipeline.cli.query import show_rows
from bench_pipeline.errors import BenchError, InputError, counted
from bench_pipeline.limits import checked_reason

if TYPE_CHECKING:
    from bench_pipeline.warehouse.store import Warehouse

app = typer.Typer(help="Verify, back up and restore the stored results.", no_args_is_help=True)

UrlArgument = Annotated[str, typer.Argument(metavar="URL", help="A folder, or s3://BUCKET/FOLDER.")]


@app.command()
def verify(folder: ProjectOption = HERE, output: FormatOption = Format.TABLE) -> None:
    """Check every stored file's checksum, and list any that is missing or damaged."""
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
            f"{counted(len(faults), 'file')} missing or damaged. The next `run` repairs that."
        )
    n_lost = len(warehouse.chain.written_off)
    lost = f" {counted(n_lost, 'file')} had been written off." if n_lost else ""
    say(f"The warehouse is whole: {_contents(warehouse)}.{lost}")


@app.command()
def push(url: UrlArgument, folder: ProjectOption = HERE) -> None:
    """Back up the warehouse to a private folder or bucket.

    Only new files are copied. If it is interrupted, run it again.
    """
    _transfer("push", url, folder)


@app.command()
def pull(url: UrlArgument, folder: ProjectOption = HERE) -> None:
    """Restore missing or damaged files from a backup that `push` made."""
    _transfer("pull", url, folder)


def _transfer(verb: Literal["push", "pull"], url: str, folder: Path) -> None:
    from bench_pipeline.warehouse import repair, transfer
    from bench_pipeline.warehouse.opening import open_warehouse
    from bench_pipeline.warehouse.remote import Remote

    warehouse, copy = open_warehouse(folder), transfer.push if verb == "push" else transfer.pull
    with listening() as listener:
        copied = copy(warehouse, Remote(url), listener.progress(verb))
    amount = f"{counted(copied.n_files, 'file')} ({copied.n_bytes / 1e6:,.1f} MB)"
    say(f"{verb.capitalize()}ed {amount}. The warehouse has {_contents(warehouse)}.")
    if copied.lost:
        raise BenchError(f"{repair.lost_in_words(warehouse, copied.lost)} {repair.REMEDY}")


def _contents(warehouse: "Warehouse") -> str:
    chain = warehouse.chain
    n_revisions, n_nights = len([*chain.revisions()]), len(chain.latest)
    return f"{counted(n_revisions, 'revision')} of {counted(n_nights, 'night')}"


@app.command("write-off")
def write_off(
    reason: Annotated[str, typer.Option(metavar="TEXT", help="What happened. It is published.")],
    folder: ProjectOption = HERE,
) -> None:
    """Record that the files which `verify` reports cannot be restored.

    Their nights remain as gaps in the history. Lost replies are regenerated, and paid for, when a
    run next needs them.
    """
    from bench_pipeline.warehouse import publication, repair
    from bench_pipeline.warehouse.opening import open_warehouse

    reason, warehouse = checked_reason(reason), open_warehouse(folder)
    if not (lost := repair.mend(warehouse, say, is_thorough=True)):
        raise InputError("no file is lost, so there is nothing to write off.")
    publication.write_off(warehouse, [each.path for each in lost], reason)
    say(f"Wrote off {counted(len(lost), 'file')}: {repair.listed(warehouse, lost)}.")


@app.command()
def discard(
    entry: Annotated[str, typer.Option(metavar="ID", help="The entry whose replies to discard.")],
    reason: Annotated[str, typer.Option(metavar="TEXT", help="Why. It is published.")],
    date: Annotated[
        str | None,
        typer.Option(metavar="YYYY-MM-DD", help="Only replies that were generated on this night."),
    ] = None,
    unscored: Annotated[
        bool, typer.Option("--unscored", help="Only replies that cannot be scored.")
    ] = False,
    folder: ProjectOption = HERE,
) -> None:
    """Stop reusing an entry's stored replies, so that the next run pays for new ones.

    Nothing is deleted and published nights do not change. The leaderboard shows the reason.
    """
    from bench_pipeline.night.commands.discarding import discard_replies
    from bench_pipeline.night.context import Night
    from bench_pipeline.night.preflight import date_to_run
    from bench_pipeline.project import Project

    reason, project = checked_reason(reason), Project.load(folder)
    day = date_to_run(project, date, is_mending=True)
    night = Night(project, day).drafting().under_plan()
    asked = night.project.entry(entry)
    if not (n := discard_replies(night, asked, reason, day if date else None, unscored)):
        raise InputError(f"{entry} has no such stored reply on {day}, so none was discarded.")
    say(f"Discarded {counted(n, 'answer')} of {entry}. `probe` shows what new ones would cost.")
