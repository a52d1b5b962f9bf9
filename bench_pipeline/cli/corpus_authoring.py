"""`corpus add` and `corpus check`."""

import json
from dataclasses import asdict, astuple
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bench_pipeline.cli.console import complain, listening, say
from bench_pipeline.cli.corpus_options import (
    SuiteOption,
    SuitesOption,
    one_suite,
    suites_named,
    today,
)
from bench_pipeline.cli.options import HERE, Format, JsonOption, ProjectOption, SandboxOption
from bench_pipeline.cli.query import show_rows
from bench_pipeline.errors import BenchError, InputError, counted

if TYPE_CHECKING:
    from bench_pipeline.authoring.corpus_check import CheckedCorpus


def add(
    name: Annotated[str, typer.Argument(metavar="ID", help="The new problem's id.")],
    signature: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Such as 'total(prices: list[int]) -> int'.")
    ] = None,
    stdio: Annotated[
        bool, typer.Option("--stdio", help="A program that reads standard input.")
    ] = False,
    group: Annotated[
        str | None, typer.Option(metavar="NAME", help="A group, or a similar problem's id.")
    ] = None,
    difficulty: Annotated[str | None, typer.Option(metavar="TIER", help="Such as easy.")] = None,
    provenance: Annotated[
        str, typer.Option(metavar="TEXT", help="Who or what wrote it.")
    ] = "original",
    suite: SuiteOption = None,
    folder: ProjectOption = HERE,
) -> None:
    """Start a new problem in a native suite, as a draft that nights skip."""
    from bench_pipeline.authoring.drafts import Draft
    from bench_pipeline.corpus.splits.rolling import home_of
    from bench_pipeline.files import validated
    from bench_pipeline.project import Project

    project = Project.load(folder)
    chosen = one_suite(project, suite)
    if chosen.format != "native":
        raise InputError(
            f"{chosen.id} is in the {chosen.format} format, but `add` needs a native suite. "
            "Add a [[suite]] whose path is a folder of your own, and name it with --suite."
        )
    if stdio == bool(signature):
        raise InputError(
            "give --signature 'total(prices: list[int]) -> int', or --stdio, and not both."
        )
    given = {"id": name, "signature": signature, "provenance": provenance}
    draft = validated(Draft, given | {"group": group, "difficulty": difficulty}, chosen.path, None)
    references = {}
    for view in project.config.suites:
        language = project.languages[view.language or "python"]
        problem = draft.problem(language.id)
        if home_of(view) == home_of(chosen) and not language.unsupported(problem):
            references[language.extension] = language.wrong_answers(problem)["an empty answer"]
            if signature and language.id == "python":
                references[language.extension] = language.function(problem, "...")
    written = draft.write(chosen.path, today(), references)
    code = ", ".join(f"reference.{extension}" for extension in references) or "a reference"
    say(
        f"Wrote the draft {written}. Next:\n\n"
        f"  1. Write statement.md and {code}.\n"
        "  2. Put hidden cases in cases.jsonl and shown ones in examples.jsonl, one a line:\n"
        f"     {draft.sample_case()}\n"
        f"     To have the reference compute the results: bench-pipeline corpus fill {draft.id}\n"
        f"  3. bench-pipeline corpus check --problem {draft.id}\n"
        "  4. Remove the `draft` line from problem.toml."
    )


def check(
    folder: ProjectOption = HERE,
    suite: SuitesOption = None,
    problem: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Only this problem, or draft.")
    ] = None,
    against: Annotated[
        list[Path] | None,
        typer.Option(metavar="PATH", help="Training or retrieval text to search for the problems."),
    ] = None,
    mutants: Annotated[
        int, typer.Option(metavar="N", min=0, help="Mutants per problem, at most; 0 for none.")
    ] = 20,
    min_killed: Annotated[
        float,
        typer.Option(
            metavar="SHARE",
            min=0,
            max=1,
            help="The share of mutants that a problem's tests must kill.",
        ),
    ] = 0.0,
    sandbox: SandboxOption = None,
    as_json: JsonOption = False,
) -> None:
    """Run the controls, find duplicates and leaks, and measure the tests with mutants.

    Exits with 1 if it finds a fault. Notes do not count.
    """
    from bench_pipeline.authoring.corpus_check import Request, check_corpus
    from bench_pipeline.project import Project

    if min_killed and not mutants:
        raise InputError("--min-killed needs mutants. Remove it, or --mutants 0.")
    project = Project.load(folder, sandbox)
    suites = suites_named(project, suite)
    request = Request(suites, problem or (), against or (), mutants, min_killed)
    with listening() as listener:
        checked = check_corpus(project, request, today(), listener)
    if as_json:
        print(json.dumps(asdict(checked), indent=2))
    else:
        _show(checked)
    for warning in checked.warnings:
        complain("warning", warning)
    if checked.n_faults:
        raise BenchError(f"the corpus has {counted(checked.n_faults, 'fault')}.")
    say("No faults.")


def _show(checked: "CheckedCorpus") -> None:
    # Faults come last, where a terminal still shows them.
    if findings := sorted(checked.findings, key=lambda each: each.is_fault):
        lines = [
            ["fault" if is_fault else "note", name, *rest]
            for name, is_fault, *rest in map(astuple, findings)
        ]
        show_rows(["Level", "Check", "Suite", "Problem", "Finding"], lines, Format.TABLE)
        print()
    rows = [
        [
            *(each.suite, each.language, each.n_problems),
            ", ".join(f"{count} {status}" for status, count in each.controls.items()),
            f"{each.n_killed:,}/{each.n_mutants:,} ({each.n_killed / each.n_mutants:.1%})"
            if each.n_killed is not None
            else "not measured",
        ]
        for each in checked.suites
    ]
    show_rows(["Suite", "Language", "Problems", "Controls", "Mutants killed"], rows, Format.TABLE)
    if checked.n_files_searched:
        print(f"\nSearched {counted(checked.n_files_searched, 'file')} for overlap.")
