"""`report`."""

from pathlib import Path
from typing import Annotated

import typer

from bench_pipeline.cli.console import complain, say
from bench_pipeline.cli.options import HERE, JsonOption, NightOption, ProjectOption

app = typer.Typer()


@app.command()
def report(
    folder: ProjectOption = HERE,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Where to write it.", show_default="report/DATE"),
    ] = None,
    night: NightOption = None,
    online: Annotated[
        bool, typer.Option("--online", help="Also look up each cited DOI and arXiv id.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Write a night's manuscript and arXiv package.

    It lists what is missing before they can be published. Write the introduction and the
    discussion in manuscript.md, and run it again.
    """
    from bench_pipeline.files import writing
    from bench_pipeline.night.commands.reporting import report_night
    from bench_pipeline.project import Project, parse_date

    day = parse_date(night) if night else None
    made = report_night(Project.load(folder), day, out, online)
    for warning in made.warnings:
        complain("warning", warning)
    say(f"Decision of the publication checks: {made.decision.decision.replace('_', ' ')}.")
    for reason in made.decision.reasons:
        say(f"  {reason}")
    say(f"Wrote the report of {made.day}. Its checklist.md says what is left.")
    print(writing.as_json(made.record) if as_json else made.folder)
