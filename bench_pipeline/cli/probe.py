"""`probe`: a dry run that calls no model."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from bench_pipeline.cli.console import complain, listening, say
from bench_pipeline.cli.options import (
    HERE,
    Format,
    JsonOption,
    ProjectOption,
    RunDateOption,
    SandboxOption,
)
from bench_pipeline.cli.query import show_rows

if TYPE_CHECKING:
    from bench_pipeline.generation.estimates import Estimate
    from bench_pipeline.night.commands.probe import Probe

app = typer.Typer()


@app.command()
def probe(
    folder: ProjectOption = HERE,
    date: RunDateOption = None,
    entry: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Probe only this entry.")
    ] = None,
    sandbox: SandboxOption = None,
    online: Annotated[
        bool,
        typer.Option(
            "--online",
            help="Also check that each server is up and accepts its key. "
            "Bedrock and Vertex have no free request for this.",
        ),
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Check a night and estimate its cost, without calling a model.

    It runs the controls, checks keys, settings, prices and toolchains, and lists every error. It
    exits with 2 for bad input and 1 for a failed check. `run` makes the same checks before it
    spends anything.

    A problem is "eligible" unless it is disputed or needs a type that the language lacks. Those
    that "reached the judge" passed their controls, and will be scored.
    """
    from bench_pipeline.night.commands.probe import probe_night
    from bench_pipeline.project import Project

    project = Project.load(folder, sandbox)
    entries = [*map(project.entry, entry)] if entry else project.config.entries
    with listening() as listener:
        found = probe_night(project, project.run_date(date), entries, online, listener)
    faults = [*dict.fromkeys(map(str, found.faults))]
    if as_json:
        _print_json(found, faults)
    else:
        _print_tables(found)
    for level, messages in (("warning", found.warnings), ("error", faults)):
        for message in messages:
            complain(level, message)
    if faults:
        raise typer.Exit(max(fault.exit_status for fault in found.faults))
    say("The probe passed, and called no model.")


def _print_json(found: "Probe", faults: list[str]) -> None:
    import json

    printed = {
        "run_date": str(found.run_date),
        "passed": not faults,
        "cost_usd": found.cost_usd,
        "cost_at_most_usd": found.cost_at_most_usd,
        "suites": [*map(asdict, found.suites)],
        "entries": [*map(asdict, found.entries)],
        "warnings": found.warnings,
        "errors": faults,
    }
    print(json.dumps(printed, indent=2))


def _print_tables(found: "Probe") -> None:
    if found.suites:
        from bench_pipeline.terminal.losses import loss_lines

        columns = ["Suite", "Problems", "Eligible", "Checked out", "Installed", "Reached the judge"]
        cells = [
            [
                *(row.suite, row.n_problems, row.n_eligible, row.n_checked_out, row.n_installed),
                *(row.n_reached_judge, row.platform),
            ]
            for row in found.suites
        ]
        show_rows([*columns, "Sandbox"], cells, Format.TABLE)
        for row in (each for each in found.suites if each.losses):
            print(f"\n{row.suite}. " + "\n".join(loss_lines(row.losses, row.loss_examples)))
    if found.entries:
        print()
        columns = ["Entry", "Harness", "Answers", "Reused", "Calls", "Cost", "At most"]
        show_rows(columns, [*map(_entry_cells, found.entries)], Format.TABLE)
        n_calls = sum(row.n_calls for row in found.entries)
        likely, most = _dollars(found.cost_usd), _dollars(found.cost_at_most_usd)
        print(
            f"\nEstimate for {found.run_date}: calls {n_calls:,}, cost {likely} (at most {most})."
        )


def _entry_cells(row: "Estimate") -> list[object]:
    calls, most = row.n_calls, row.n_calls_at_most
    return [
        row.entry,
        row.harness,
        row.n_answers,
        row.n_reused,
        f"{calls:,}" if calls == most else f"{calls:,} (up to {most:,})",
        _dollars(row.cost_usd),
        _dollars(row.cost_at_most_usd),
    ]


def _dollars(amount: float | None) -> str:
    from bench_pipeline.board import figures

    return "unknown" if amount is None else figures.dollars(amount)
