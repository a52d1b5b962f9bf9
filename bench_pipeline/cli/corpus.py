"""`corpus`: writing, checking, splitting and importing suites."""

import typer

from bench_pipeline.cli import corpus_authoring, corpus_history, corpus_listing
from bench_pipeline.cli.converting import adopt, convert
from bench_pipeline.cli.drafting import draft
from bench_pipeline.cli.hardening import fill, harden
from bench_pipeline.cli.health import health
from bench_pipeline.cli.importing import import_corpus
from bench_pipeline.cli.mining import mine

app = typer.Typer(help="Write, import, check, improve and hold out problems.", no_args_is_help=True)
app.command("import")(import_corpus)
app.command("list")(corpus_listing.list_problems)
for command in (
    corpus_listing.split,
    corpus_listing.export,
    corpus_authoring.add,
    convert,
    adopt,
    corpus_authoring.check,
    fill,
    harden,
    mine,
    draft,
    health,
    corpus_history.freeze,
    corpus_history.rotate,
    corpus_history.mark,
    corpus_history.erratum,
):
    app.command()(command)
