"""`corpus draft`."""

import math
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from bench_pipeline.cli.console import complain, listening, say
from bench_pipeline.cli.corpus_options import SuiteOption, suites_named
from bench_pipeline.cli.options import HERE, Format, JsonOption, ProjectOption, SandboxOption
from bench_pipeline.cli.query import show_rows
from bench_pipeline.errors import BenchError, InputError, counted

if TYPE_CHECKING:
    from bench_pipeline.night.commands.problem_drafting import Drafted


def draft(
    entry: Annotated[str, typer.Option(metavar="ID", help="The entry that writes the problems.")],
    topic: Annotated[
        list[str], typer.Option(metavar="TEXT", help="What they are about. Repeat it for more.")
    ],
    budget_usd: Annotated[
        float, typer.Option(metavar="USD", min=0, help="The most that this run may spend.")
    ],
    count: Annotated[
        int,
        typer.Option(
            metavar="N", min=1, max=10_000, help="Problems per topic, counting earlier runs."
        ),
    ] = 10,
    solver: Annotated[
        str | None,
        typer.Option(
            metavar="ID",
            help="The entry that solves each from its statement.",
            show_default="the writer",
        ),
    ] = None,
    difficulty: Annotated[str, typer.Option(metavar="TIER", help="Such as hard.")] = "medium",
    min_killed: Annotated[
        float,
        typer.Option(
            metavar="SHARE",
            min=0,
            max=1,
            help="The share of mutants that a draft's tests must kill.",
        ),
    ] = 0.8,
    suite: SuiteOption = None,
    folder: ProjectOption = HERE,
    sandbox: SandboxOption = None,
    as_json: JsonOption = False,
) -> None:
    """Have a model write problems, and keep those that pass every check as held-out drafts."""
    from bench_pipeline.authoring.drafting import landing
    from bench_pipeline.authoring.drafting.commissions import commissions
    from bench_pipeline.corpus.formats import native
    from bench_pipeline.files.writing import as_json as json_of
    from bench_pipeline.night.commands.problem_drafting import Order, draft_problems
    from bench_pipeline.project import Project

    if not math.isfinite(budget_usd):
        raise InputError(f"--budget-usd is {budget_usd}. Give a number of dollars.")
    topics = [_words("--topic", each) for each in topic]
    wanted = [*commissions(topics, count, _words("--difficulty", difficulty).lower())]
    project = Project.load(folder, sandbox)
    writer, second = project.entry(entry), project.entry(solver or entry)
    target = landing.landing_suite(project, suites_named(project, suite))
    with listening() as listener:
        order = Order(target, writer, second, wanted, budget_usd, min_killed)
        drafted = draft_problems(project, order, listener)
    if as_json:
        print(json_of(asdict(drafted) | {"folder": str(drafted.folder)}))
    else:
        _show(drafted, budget_usd)
    if drafted.count("kept") and native.has_only_drafts(target.path):
        complain(
            "warning", f"{target.id} has only drafts. No night scores it until you accept one."
        )
    _conclude(drafted)


def _words(flag: str, text: str) -> str:
    if not (words := " ".join(text.split())) or not words.isprintable():
        raise InputError(f"{flag} is {text!a}. Give it in plain words.")
    return words


def _show(drafted: "Drafted", budget_usd: float) -> None:
    from bench_pipeline.board.figures import dollars

    rows = [
        [
            *(each.topic, each.number, each.problem_id or ""),
            *(f"{each.status} ({each.check})" if each.check else each.status, each.detail),
        ]
        for each in drafted.drafts
    ]
    show_rows(["Topic", "No.", "Problem", "Outcome", "Why"], rows, Format.TABLE)
    counts = {
        "kept": drafted.count("kept"),
        "refused": drafted.count("refused"),
        "kept earlier": drafted.count("earlier"),
        "unfinished": drafted.count("unfinished") + drafted.n_not_asked,
    }
    told = ", ".join(f"{n:,} {what}" for what, n in counts.items() if n or what == "kept")
    print(f"\n{told}. Spent {dollars(drafted.spent_usd)} of {dollars(budget_usd)}.")


def _conclude(drafted: "Drafted") -> None:
    if n_kept := drafted.count("kept"):
        say(
            f"Wrote {counted(n_kept, 'draft')} in {drafted.folder}. Read each one. To accept it, "
            "remove the `draft` line from its problem.toml. To reject it, delete its folder."
        )
    if drafted.stopped_by:
        message = f"{drafted.stopped_by.rstrip('.')}. What was paid for is saved, and another run "
        if not (drafted.is_out_of_budget and n_kept):
            raise BenchError(f"{message}goes on from here.")
        complain("warning", f"{message}goes on from here.")
    elif not n_kept and not drafted.count("earlier"):
        raise BenchError("no draft was kept. Raise --count for others, or try a stronger entry.")
    elif not n_kept:
        say("Nothing is new. Raise --count, or give another topic, for more.")
