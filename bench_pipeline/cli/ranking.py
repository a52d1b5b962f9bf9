"""`rank` and `compare`."""

import typer

app = typer.Typer()
