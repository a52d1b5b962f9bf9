"""`run`: one night, or a range of them."""

import sys
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from bench_pipeline.cli.console import complain, listening, say
from bench_pipeline.cli.options import (
    HERE,
    Format,
    FormatOption,
    ProjectOption,
    RunDateOption,
    SandboxOption,
)
from bench_pipeline.cli.query import show_board
from bench_pipeline.errors import BenchError, InputError, counted
from bench_pipeline.limits import checked_reason

if TYPE_CHECKING:
    from collections.abc import Callable

    from bench_pipeline.night.context import Night


def run(
    folder: ProjectOption = HERE,
    date: RunDateOption = None,
    first: Annotated[
        str | None,
        typer.Option(
            "--from",
            metavar="YYYY-MM-DD",
            help="The first date of a backfill. The estimated cost is shown first.",
        ),
    ] = None,
    last: Annotated[
        str | None,
        typer.Option("--to", metavar="YYYY-MM-DD", help="The last date of the backfill."),
    ] = None,
    entry: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ID",
            help="Run only this entry or sweep. Without --date, it updates the latest night.",
        ),
    ] = None,
    revise: Annotated[
        str | None,
        typer.Option(
            metavar="REASON",
            help="Redo a past night with the current settings and files. REASON is published.",
        ),
    ] = None,
    sandbox: SandboxOption = None,
    output: FormatOption = Format.TABLE,
) -> None:
    """Get each entry's answers, grade them and publish the leaderboard.

    Stored answers and verdicts are reused, so a second run is cheap and resumes after a crash.
    Running the latest night again picks up your edits. A past night keeps the settings that it
    was run with, unless you give --revise.
    """
    if (first is None) != (last is None) or (first is not None and date is not None):
        raise InputError("give --date for one night, or both --from and --to for several.")
    from bench_pipeline.config.file import entry_ids
    from bench_pipeline.night.context import Night
    from bench_pipeline.night.preflight import date_to_run
    from bench_pipeline.project import Project
    from bench_pipeline.verification.sharing import sandboxes_kept

    reason = None if revise is None else checked_reason(revise)
    project = Project.load(folder, sandbox)
    entry = entry_ids(entry or (), project.config.entries)
    run_one = partial(_run_night, only=entry or None, sandbox=sandbox and sandbox.value)
    with sandboxes_kept():
        if first is None or last is None:
            day = date_to_run(project, date, is_mending=bool(entry or reason))
            night = Night(project, day, revise=reason)
            faults = run_one(night)
        else:
            from bench_pipeline.night.commands.backfill import dates_between

            days = dates_between(project, first, last)
            nights = [Night(project, day, revise=reason) for day in days]
            _agree_on_cost(nights, entry or None)
            night, faults = _backfill(nights, run_one)
    _show_night(night, output)
    if complaints := [*faults, *_losses(night)]:
        raise BenchError("\n".join(complaints))


def _run_night(night: "Night", only: list[str] | None, sandbox: str | None) -> list[str]:
    """Returns what went wrong for single entries."""
    from bench_pipeline.night.preflight import check_inputs

    try:
        with listening() as night.listener:
            check_inputs(night, only)
            from bench_pipeline.orchestration.in_process import run_in_dagster

            faults = run_in_dagster(night, only, sandbox)
    except Exception:
        _announce(night, [None])
        raise
    if faults:
        _announce(night, [fault.entry for fault in faults])
    return [*map(str, faults)]


def _agree_on_cost(nights: "list[Night]", only: list[str] | None) -> None:
    """Only a person at a terminal is asked. Budgets hold either way."""
    from bench_pipeline.board import figures
    from bench_pipeline.generation.usage import total_amount
    from bench_pipeline.night.commands.backfill import NightCost, costs

    def in_words(*parts: NightCost) -> str:
        likely, most = (
            "unknown" if amount is None else figures.dollars(amount)
            for amount in (
                total_amount([each.usd for each in parts]),
                total_amount([each.at_most_usd for each in parts]),
            )
        )
        return f"calls {sum(each.n_calls for each in parts):,}, cost {likely} (at most {most})"

    for name in only or ():
        nights[0].project.entry(name)
    paid = [each for each in costs(nights, only) if each.n_calls]
    for each in paid:
        say(f"{each.day}: {in_words(each)}")
    total = in_words(*paid) if paid else "calls 0, so there is nothing to pay"
    say(f"Estimate for {counted(len(nights), 'night')}: {total}.")
    if paid and sys.stdin.isatty() and not typer.confirm("Run them?", err=True):
        raise BenchError("nothing was run.")


def _backfill(
    nights: "list[Night]", run_one: "Callable[[Night], list[str]]"
) -> "tuple[Night, list[str]]":
    """Oldest first, since a night's findings and pools look back. A night that cannot be published
    stops it, as the next would most likely fail too. Returns the last night, and the faults."""
    faults: list[str] = []
    while nights:
        night = nights.pop(0)  # which lets go of what the night before had read
        say(f"Running {night.day}.")
        try:
            faults += [f"{night.day}: {fault}" for fault in run_one(night)]
        except BenchError:
            for fault in faults:
                complain("error", fault)
            say(f"The backfill stopped at {night.day}. Run it again to resume from there.")
            raise
    return night, faults


def _show_night(night: "Night", output: Format) -> None:
    from bench_pipeline.night.findings import stored_findings
    from bench_pipeline.night.stages.site import page_of

    show_board(night.warehouse, night.day, output)
    (print if output == Format.TABLE else say)(f"\nPage: {page_of(night)}")
    if news := stored_findings(night.warehouse, night.day):
        say(f"{counted(len(news), 'new finding')}: see `bench-pipeline findings`.")


def _losses(night: "Night") -> list[str]:
    from bench_pipeline.warehouse import repair

    lost = night.warehouse.damage.open_faults
    return [f"{repair.lost_in_words(night.warehouse, lost)} {repair.REMEDY}"] if lost else []


def _announce(night: "Night", failed: list[str | None]) -> None:
    if night.project.config.findings.webhook_url_env:  # or a typo would wait for the imports
        from bench_pipeline.night.announcements import announce

        announce(night.project, night.day, failed, partial(complain, "warning"))
