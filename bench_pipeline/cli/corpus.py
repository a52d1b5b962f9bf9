"""`corpus`: writing, checking and importing suites."""

import typer

app = typer.Typer(help="Write, check and import suites.", no_args_is_help=True)
