"""`grade`: verification alone, with no project and no Dagster."""

import json
from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from bench_pipeline.cli.console import listening
from bench_pipeline.cli.options import (
    JsonOption,
    LanguageOption,
    ReposOption,
    SandboxOption,
    Task,
    Tests,
)
from bench_pipeline.errors import BenchError, InputError, counted


def grade(
    problems: Annotated[Path, typer.Argument(metavar="PROBLEMS", help="A suite's file or folder.")],
    answers: Annotated[
        Path, typer.Argument(metavar="ANSWERS", help="A file or folder of answers.")
    ],
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a verdict for each answer here.")
    ] = None,
    sandbox: SandboxOption = None,
    workers: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=1,
            max=1024,
            help="How many sandboxes to run at once.",
            show_default="one per core",
        ),
    ] = None,
    timeout: Annotated[
        float,
        typer.Option(
            metavar="S",
            min=0.05,
            max=3600,
            help="CPU seconds for an answer. It is raised if the reference is slow.",
        ),
    ] = 3.0,
    tests: Annotated[
        Tests | None,
        typer.Option(
            case_sensitive=False, help="Which tests of an EvalPlus suite.", show_default="plus"
        ),
    ] = None,
    language: LanguageOption = None,
    packages: Annotated[
        list[str] | None,
        typer.Option(
            "--package",
            metavar="NAME",
            help="A Python package that answers may import. Repeatable.",
        ),
    ] = None,
    project: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Use this project's language profiles and toolchains."),
    ] = None,
    repos: ReposOption = None,
    task: Annotated[
        Task | None,
        typer.Option(
            case_sensitive=False,
            help="A fix (project), or a test of the bug.",
            show_default="project",
        ),
    ] = None,
    context: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="A built Lake project that proofs may import."),
    ] = None,
    no_cache: Annotated[
        bool, typer.Option("--no-cache", help="Do not read or write cached verdicts.")
    ] = False,
    k: Annotated[
        str, typer.Option("--k", metavar="K,...", help="The values of k for pass@k.")
    ] = "1,10,100",
    as_json: JsonOption = False,
) -> None:
    """Grade a file of answers in a sandbox, without a project."""
    from bench_pipeline.config.sandbox import Sandbox
    from bench_pipeline.config.suites import Suite
    from bench_pipeline.corpus.formats.loading import recognise
    from bench_pipeline.environments.locks import flagged_pins
    from bench_pipeline.importers.grade_summary import GradeSummary
    from bench_pipeline.importers.graded_file import NOT_ANSWERED, grade_file
    from bench_pipeline.languages.registry import Languages
    from bench_pipeline.terminal.grading import summary_lines
    from bench_pipeline.verification.cache import cache_file

    ks = _whole_numbers(k)
    if out:
        _require_writable(out, inputs=[problems, answers])
    chosen = {"backend": sandbox, "workers": workers, "timeout_s": timeout}
    settings = Sandbox.model_validate({key: value for key, value in chosen.items() if value})
    suite = Suite(
        id="problems",
        path=problems,
        format=recognise(problems),
        language=language,
        tests=tests and tests.value,
        task=task and task.value,
        repos=repos,
        context=context,
    )
    languages = Languages.without_project()
    if project:
        from bench_pipeline.project import Project

        languages = Project.load(project).languages
    pins = flagged_pins(packages, project) if packages else None
    cache = None if no_cache else cache_file()
    with listening() as listener:
        graded = grade_file(suite, answers, languages, settings, listener, pins, cache)
    if out:
        _write_lines(out, graded.lines())
    summaries = {name: GradeSummary.of(own, ks) for name, own in graded.by_model().items()}
    summaries = summaries or {"": GradeSummary.of(graded, ks)}
    if as_json:
        payloads = {name: each.payload() for name, each in summaries.items()}
        print(json.dumps(payloads.get("") or {"entries": payloads}, indent=2))
    else:
        texts = ([f"{name!a}:"] * bool(name) + [*summary_lines(s)] for name, s in summaries.items())
        print("\n\n".join(map("\n".join, texts)))
    if faults := sum(each.n_infra_errors for each in summaries.values()):
        first = next(
            e
            for e in graded.verdicts
            if e.passed is None and e.cause not in ("withheld", NOT_ANSWERED)
        )
        fix = "If the sandbox failed, grade them again."
        raise BenchError(f"{counted(faults, 'answer')} could not be judged: {first.detail}. {fix}")


def _whole_numbers(text: str) -> list[int]:
    parts = text.replace(",", " ").split()
    if not parts or not all(part.isdecimal() and int(part) > 0 for part in parts):
        raise InputError(f"--k is {text!r}. Give whole numbers above 0, such as 1,10.")
    return sorted(set(map(int, parts)))


def _write_lines(out: Path, rows: Iterable[object]) -> None:
    from bench_pipeline.files.atomic import replacing

    is_stream = out.is_symlink() or (out.exists() and not out.is_file())  # such as /dev/stdout
    with (
        nullcontext(out) if is_stream else replacing(out) as path,
        path.open("w", encoding="utf-8") as file,
    ):
        file.writelines(json.dumps(row) + "\n" for row in rows)


def _require_writable(out: Path, inputs: list[Path]) -> None:
    if out.exists() and any(path.exists() and out.samefile(path) for path in inputs):
        raise InputError(f"--out would overwrite {out}. Name another file.")
    if out.is_dir() or not out.parent.is_dir():
        raise InputError(f"--out is {out}. Name a file in a folder that exists.")
