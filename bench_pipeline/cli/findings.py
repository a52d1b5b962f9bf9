"""`findings`."""

import typer

app = typer.Typer()
