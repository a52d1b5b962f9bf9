"""`corpus fill` and `corpus harden`."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bench_pipeline.cli.console import complain, listening, say
from bench_pipeline.cli.corpus_options import SuiteOption, one_suite, today
from bench_pipeline.cli.options import HERE, Format, JsonOption, ProjectOption, SandboxOption
from bench_pipeline.cli.query import show_rows
from bench_pipeline.errors import BenchError, InputError, abbreviated, counted

if TYPE_CHECKING:
    from bench_pipeline.authoring.hardening.proposals import NewCase, Proposal
    from bench_pipeline.config.suites import Suite
    from bench_pipeline.project import Project

_Problems = Annotated[
    list[str] | None,
    typer.Argument(metavar="[ID]...", help="Problems, or drafts.", show_default="all"),
]
_LONGEST_SHOWN = 120


def fill(
    problems: _Problems = None,
    suite: SuiteOption = None,
    folder: ProjectOption = HERE,
    sandbox: SandboxOption = None,
) -> None:
    """Compute expected values from the reference, for cases that have only inputs."""
    from bench_pipeline.authoring.filling import filled_cases
    from bench_pipeline.night.commands.hardening import write_filled
    from bench_pipeline.project import Project

    project = Project.load(folder, sandbox)
    chosen = _suite(project, suite)
    _require_native(chosen)
    filled = filled_cases(project, chosen, problems or ())
    if not filled:
        say('Nothing to fill. Add lines such as {"args": [...]} or {"stdin": "..."} first.')
        return
    errata = write_filled(project, chosen, filled, today())
    rows = [
        [path.parent.name, path.name, _shown(case.args), _shown(case.expected)]
        for path, cases, _ in filled
        for case in cases.values()
    ]
    show_rows(["Problem", "File", "Input", "Expected"], rows, Format.TABLE)
    say(f"Filled {counted(len(rows), 'case')}. Read them: they are only as right as the reference.")
    _tell_of(errata)


def harden(
    problems: _Problems = None,
    answers: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Answers to try, besides those that passed on a night."),
    ] = None,
    write: Annotated[bool, typer.Option("--write", help="Add the cases to cases.jsonl.")] = False,
    inputs: Annotated[
        int, typer.Option(metavar="N", min=1, max=100_000, help="Inputs to try per problem.")
    ] = 2000,
    mutants: Annotated[
        int, typer.Option(metavar="N", min=0, help="Mutants per problem, at most; 0 for none.")
    ] = 100,
    seed: Annotated[int, typer.Option(metavar="N", help="Another seed tries other inputs.")] = 0,
    suite: SuiteOption = None,
    folder: ProjectOption = HERE,
    sandbox: SandboxOption = None,
    as_json: JsonOption = False,
) -> None:
    """Find new test cases that catch the wrong answers and mutants that pass today."""
    from bench_pipeline.authoring.hardening.proposals import Effort
    from bench_pipeline.files.writing import as_json as json_text
    from bench_pipeline.night.commands.hardening import propose, write_proposals
    from bench_pipeline.project import Project

    project = Project.load(folder, sandbox)
    chosen = _suite(project, suite)
    if write:
        _require_native(chosen)
    with listening() as listener:
        effort = Effort(inputs, mutants, seed)
        found = propose(project, chosen, problems or (), answers or (), effort, listener)
    proposals = [proposal for _, proposal in found]
    errata = write_proposals(project, chosen, found, today()) if write else []
    if as_json:
        print(json_text({"problems": proposals, "is_written": write, "errata": errata}))
    elif rows := [_row(each, case) for each in proposals for case in each.cases]:
        show_rows(["Problem", "Input", "Expected", "Exposes"], rows, Format.TABLE)
    _warn(proposals)
    if all(each.skipped for each in proposals):
        raise BenchError("no problem could be searched.")
    _sum_up([each for each in proposals if not each.skipped], chosen, write)
    _tell_of(errata)


def _suite(project: "Project", name: str | None) -> "Suite":
    """Of a corpus in several languages, Python's view is the quickest to run."""
    first = one_suite(project, name)
    in_python = (each for each in project.config.suites if each.language in (None, "python"))
    return first if name else next(in_python, first)


def _require_native(suite: "Suite") -> None:
    if suite.format != "native":
        raise InputError(
            f"{suite.id} is in the {suite.format} format, and only a native suite's cases can be "
            "written. `bench-pipeline corpus convert` makes one of a Python suite."
        )


def _shown(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]}..."


def _row(proposal: "Proposal", case: "NewCase") -> list[str]:
    exposed = abbreviated([*case.answers, *case.mutants], 2, "; ")
    why = f"too slow: {exposed}" if case.is_for_speed else exposed
    why = f"unlike the other inputs ({case.departure}): {why}" if case.departure else why
    return [proposal.problem_id, _shown(case.args), _shown(case.expected), why]


def _warn(proposals: "Sequence[Proposal]") -> None:
    for each in proposals:
        if each.skipped:
            complain("warning", f"{each.problem_id} was skipped: {each.skipped}")
        elif (each.n_answers or each.n_mutants) and not each.n_inputs:
            complain("warning", f"{each.problem_id}: no allowed input was found to try.")
        if each.is_cut_short:
            tried = counted(each.n_inputs, "input")
            complain("warning", f"{each.problem_id}: the search ran out of time, after {tried}.")
        for reason in each.held_back:
            complain("warning", f"{each.problem_id}: a case was dropped, because {reason}")
        if doubt := each.disagreement:
            complain(
                "warning",
                f"{each.problem_id}: the reference may be wrong. On {_shown(doubt.args)} it gives "
                f"{_shown(doubt.reference_gives)}, but {doubt.n_answers} different answers of "
                f"{counted(len(doubt.models), 'model')} give {_shown(doubt.answers_give)}. No such "
                "input is proposed. Fix the reference, add the case, or exclude it in rules.py.",
            )


def _sum_up(searched: "Sequence[Proposal]", suite: "Suite", is_written: bool) -> None:
    cases = [case for each in searched for case in each.cases]
    n_inputs = sum(each.n_inputs for each in searched)
    n_answers = counted(sum(each.n_answers for each in searched), "passing answer")
    n_mutants = counted(sum(each.n_mutants for each in searched), "surviving mutant")
    say(
        f"Tried {counted(n_inputs, 'input')} on {counted(len(searched), 'problem')}. "
        f"{'Added' if is_written else 'Found'} {counted(len(cases), 'case')}, exposing "
        f"{sum(len(each.answers) for each in cases):,} of {n_answers} and "
        f"{sum(len(each.mutants) for each in cases):,} of {n_mutants}."
    )
    if guessed := [each.problem_id for each in searched if each.cases and not each.has_rules]:
        say(
            f"There is no rules.py for {abbreviated(guessed)}, so the valid inputs were guessed. "
            "Check the new ones against the statement."
        )
    if cases and not is_written and suite.format == "native":
        say("Run it again with --write to add them.")


def _tell_of(errata: Sequence[str]) -> None:
    if errata:
        say(f"Recorded an erratum for each published problem: {abbreviated(errata)}.")
