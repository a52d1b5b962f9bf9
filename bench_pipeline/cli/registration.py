"""`register` and `submission`."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bench_pipeline.cli.console import complain, say
from bench_pipeline.cli.options import HERE, JsonOption, ProjectOption
from bench_pipeline.errors import InputError, abbreviated, counted

if TYPE_CHECKING:
    from bench_pipeline.project import Project

app = typer.Typer()


@app.command()
def register(
    folder: ProjectOption = HERE,
    withdraw: Annotated[
        str | None,
        typer.Option(metavar="ID", help="Withdraw this entry. It stays listed as withdrawn."),
    ] = None,
    reason: Annotated[str | None, typer.Option(metavar="TEXT", help="Why it is withdrawn.")] = None,
    key: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="An Ed25519 signing key, in PEM.",
            show_default="registry/private/key.pem",
        ),
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what would be signed.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Record the entries, problems and method in a signed log, before you run them.

    A record cannot be taken back. Register again after changing an entry, a suite or the method.
    """
    from bench_pipeline.board import figures
    from bench_pipeline.files import writing
    from bench_pipeline.night.commands import registering
    from bench_pipeline.project import Project
    from bench_pipeline.registry.log import LOG_FILE
    from bench_pipeline.registry.method import nights_in_words
    from bench_pipeline.registry.records import Registration
    from bench_pipeline.terminal import tables as terminal

    if bool(withdraw) != bool(reason and reason.strip()) or (withdraw and dry_run):
        raise InputError("--withdraw and --reason go together, and without --dry-run.")
    project = Project.load(folder)
    if withdraw and reason:
        withdrawal = registering.withdraw(project, withdraw, reason, key)
        if as_json:
            print(writing.as_json(withdrawal))
        say(f"Withdrew {withdraw}.")
        _settle(project)
        return
    record, is_new, new_key = registering.register(
        project, key, dry_run, partial(complain, "warning")
    )
    if as_json:
        print(writing.as_json(record))
    else:
        rows = [
            (e.suite, e.entry, e.model, figures.entry_digest(e), _timing(e.is_late))
            for e in record.entries
        ]
        terminal.print_rows(("Suite", "Entry", "Model", "Digest", "Registered"), rows)
    if new_key:
        say(f"\nMade a signing key. Back up {new_key.parent}: git ignores it.")
    if not is_new:
        say("\nNothing has changed since the last record, so nothing was added.")
    elif not isinstance(record, Registration):
        say("\nThis is what `register` would sign. Nothing was written.")
    else:
        n_problems = counted(len(record.problems()), "problem")
        say(f"\nSigned record {record.id[:16]}, which commits to {n_problems}.")
        say(f"Publish {LOG_FILE} before you run, as evidence that it came before the results.")
        _settle(project)
    if record.nights:
        say(f"The nights that count: {nights_in_words(record.nights)}.")
    if is_new and (late := sorted({e.entry for e in record.entries if e.is_late})):
        fault = f"results exist already for {abbreviated(late)}"
        complain("warning", f"{fault}, so the leaderboard will mark the registration as late.")


def _settle(project: "Project") -> None:
    from bench_pipeline.night.commands.settling import settle_latest_night

    if day := settle_latest_night(project):
        say(f"The night of {day} is now as registered, so it was published again as a revision.")


def _timing(is_late: bool) -> str:
    return "after its results" if is_late else "before its results"


@app.command()
def submission(
    path: Annotated[Path, typer.Argument(metavar="FILE", help="A submitted entry, in TOML.")],
    folder: ProjectOption = HERE,
) -> None:
    """Check an outside party's entry against the submission policy. Nothing is run."""
    from bench_pipeline.night.submissions import check_submission
    from bench_pipeline.project import Project

    project = Project.load(folder)
    entry = check_submission(project, path)
    suites = ", ".join(suite.id for suite in project.config.suites_of(entry))
    say(f"{entry.id} meets the policy: {entry.model} on {suites}, from {entry.submitted_by}.")
    if not project.config.submissions:
        say("To run the files in submissions/, add a [submissions] table to bench.toml.")
