"""`probe`: a dry run that calls no model."""

import typer

app = typer.Typer()
