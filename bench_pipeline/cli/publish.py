"""`publish`."""

import typer

app = typer.Typer()
