"""`corpus`: writing, checking and importing suites."""

import typer

from bench_pipeline.cli.importing import import_corpus

app = typer.Typer(help="Write, check and import suites.", no_args_is_help=True)
app.command("import")(import_corpus)
