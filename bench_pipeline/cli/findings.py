"""`findings`."""

from pathlib import Path
from typing import Annotated

import typer

from bench_pipeline.cli.console import listening, say
from bench_pipeline.cli.options import HERE, JsonOption, NightOption, ProjectOption
from bench_pipeline.errors import InputError, counted

app = typer.Typer()


@app.command()
def findings(
    folder: ProjectOption = HERE,
    night: NightOption = None,
    everything: Annotated[bool, typer.Option("--all", help="List every night's findings.")] = False,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Also export each, in Vox's finding-candidate.v1."),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """List a night's new findings, and what each needs before it can be published.

    A finding is a significant change in a score, a significant gap between two entries, or
    something that broke.
    """
    from bench_pipeline.bundles.bundle import require_outside_bundles
    from bench_pipeline.files import writing
    from bench_pipeline.findings.records import Decided, write_candidates
    from bench_pipeline.night.boards import published_night
    from bench_pipeline.night.commands.decisions import decisions
    from bench_pipeline.night.findings import stored_findings
    from bench_pipeline.night.outgoing import held_out_search
    from bench_pipeline.project import Project, parse_date
    from bench_pipeline.redactor import Redactor
    from bench_pipeline.terminal.findings import print_findings
    from bench_pipeline.warehouse.opening import open_warehouse

    if night and everything:
        raise InputError("give either --date or --all, not both.")
    if out and out.exists() and not out.is_dir():
        raise InputError(f"--out takes a folder, and {out} is a file. Name another.")
    if out:
        require_outside_bundles(out)
    project = Project.load(folder)
    warehouse = open_warehouse(project)
    day = None if everything else published_night(warehouse, parse_date(night) if night else None)
    stored, redactor = stored_findings(warehouse, day), Redactor(project)
    rows = []
    with listening() as listener:
        for row, decision in zip(stored, decisions(project, stored), strict=True):
            rows.append(Decided.redacted(row, decision, redactor))
            listener.on_progress("Auditing findings", len(rows), len(stored))
    if as_json:
        print(writing.as_json([each.payload() for each in rows]))
    else:
        print_findings(rows)
    n_others = len(stored_findings(warehouse)) - len(rows)
    others = f" --all also lists {n_others:,} from other nights." if n_others else ""
    say(f"{counted(len(rows), 'finding')} {f'first seen on {day}' if day else 'in all'}.{others}")
    if out and rows:
        exported = writing.as_json([each.payload() for each in rows])
        held_out_search(project, day).require_clean([("the export", exported)])
        write_candidates(rows, out)
        say(f"Wrote {counted(len(rows), 'file')} to {out}.")
