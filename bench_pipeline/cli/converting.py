"""`corpus convert` and `corpus adopt`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bench_pipeline.cli.console import listening, say
from bench_pipeline.cli.corpus_options import SuitesOption, ready_suites
from bench_pipeline.cli.options import HERE, Format, JsonOption, ProjectOption, SandboxOption, Tests
from bench_pipeline.cli.query import show_rows
from bench_pipeline.errors import BenchError, InputError, abbreviated, counted

if TYPE_CHECKING:
    from bench_pipeline.authoring.conversion.suites import Conversion


def convert(
    problems: Annotated[
        Path,
        typer.Argument(metavar="PROBLEMS", help="HumanEval, MBPP, EvalPlus or humaneval-vox."),
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Write a folder for each problem here.")],
    tests: Annotated[
        Tests | None,
        typer.Option(
            case_sensitive=False, help="Which tests of an EvalPlus suite.", show_default="plus"
        ),
    ] = None,
    project: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Use this project's sandbox and toolchains.")
    ] = None,
    sandbox: SandboxOption = None,
    as_json: JsonOption = False,
) -> None:
    """Convert a Python or Vox suite into native problems, which work in any language."""
    from bench_pipeline.authoring.conversion.suites import convert_suite
    from bench_pipeline.config.sandbox import Sandbox
    from bench_pipeline.config.suites import Suite
    from bench_pipeline.corpus.formats.loading import recognise
    from bench_pipeline.languages.registry import Languages
    from bench_pipeline.project import Project

    suite = Suite(
        id="problems", path=problems, format=recognise(problems), tests=tests and tests.value
    )
    languages = Languages.without_project()
    settings = Sandbox.model_validate({"backend": sandbox} if sandbox else {})
    if project:
        loaded = Project.load(project, sandbox)
        languages, settings = loaded.languages, loaded.config.sandbox
    with listening() as listener:
        found = convert_suite(suite, out, languages, settings, listener)
    if as_json:
        print(json.dumps(_payload(found), indent=2))
    elif found.left_out:
        show_rows(["Left out", "Why"], [*found.left_out.items()], Format.TABLE)
    if not (found.converted or found.already_there):
        raise BenchError(f"no problem of {problems} could be converted.")
    _summarise(found, out)


def _payload(found: "Conversion") -> dict[str, object]:
    return {
        "converted": [
            {"task_id": name, "problem_id": each.problem.id, "notes": each.notes}
            for name, each in found.converted.items()
        ],
        "left_out": [{"task_id": name, "reason": why} for name, why in found.left_out.items()],
        "already_there": found.already_there,
        "has_run_controls": found.has_run_controls,
    }


def _summarise(found: "Conversion", out: Path) -> None:
    total = len(found.converted) + len(found.left_out) + len(found.already_there)
    checked = " All pass their controls." * bool(found.converted and found.has_run_controls)
    say(f"Converted {len(found.converted):,} of {counted(total, 'problem')} into {out}.{checked}")
    if there := found.already_there:
        say(f"Skipped {counted(len(there), 'problem')} already there: {abbreviated(there, 3)}.")
    if n_noted := sum(bool(each.notes) for each in found.converted.values()):
        lost = f"Inputs or examples were left out of {counted(n_noted, 'problem')}."
        say(f"{lost} The problem.toml of each says why.")
    say(f"To add them to a project: bench-pipeline corpus import {out} --language ID --id NAME")


def adopt(
    folder: ProjectOption = HERE,
    suite: SuitesOption = None,
    entry: Annotated[
        str | None, typer.Option(metavar="ID", help="Only this entry's answers.")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Say what would be adopted, and write nothing.")
    ] = False,
    sandbox: SandboxOption = None,
) -> None:
    """Use passing answers as references, for problems that have none in a suite's language."""
    from bench_pipeline.night.commands.adopting import adopt_references
    from bench_pipeline.project import Project

    project = Project.load(folder, sandbox)
    if not (suites := [each for each in ready_suites(project, suite) if each.format == "native"]):
        raise InputError(
            "only a native suite can adopt references. Make one with `corpus convert`."
        )
    if entry:
        project.entry(entry)
    found = {e.id: adopt_references(project, e, entry, dry_run) for e in suites}
    rows = [
        [each.suite, each.problem_id, each.entry, each.run_date, each.sample]
        for own in found.values()
        for each in own.adopted
    ]
    if rows:
        show_rows(["Suite", "Problem", "Entry", "Night", "Sample"], rows, Format.TABLE)
    for name, own in found.items():
        for why in dict.fromkeys(own.lacking.values()):
            ids = [each for each, reason in own.lacking.items() if reason == why]
            say(f"{name}: no reference for {abbreviated(ids)}, because {why}.")
    if not rows and not any(own.lacking for own in found.values()):
        say("No problem lacks a reference.")
    else:
        verb = "Would adopt" if dry_run else "Adopted"
        then = " The next run uses them as controls." * bool(rows and not dry_run)
        say(f"{verb} {counted(len(rows), 'reference')}.{then}")
