"""`route`."""

import typer

app = typer.Typer()
