"""`corpus list`, `split` and `export`: reading the corpus as it is now."""

import json
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bench_pipeline.cli.console import complain, say
from bench_pipeline.cli.corpus_options import SideOption, SuitesOption, ready_suites
from bench_pipeline.cli.options import HERE, Format, FormatOption, NightOption, ProjectOption
from bench_pipeline.cli.query import show_rows
from bench_pipeline.errors import BenchError, InputError, abbreviated, counted

if TYPE_CHECKING:
    from bench_pipeline.authoring.outgoing import HeldOutSearch


class Export(StrEnum):
    PROBLEMS = "problems"
    ANSWERS = "answers"
    PAIRS = "pairs"


_NEEDS = {
    Export.ANSWERS: "It needs a passing answer to a training-eligible problem.",
    Export.PAIRS: "A pair needs a pass and a failure on one prompt. Raise `samples`, or take the "
    "answers of several entries.",
}


def list_problems(
    folder: ProjectOption = HERE,
    suite: SuitesOption = None,
    side: SideOption = None,
    output: FormatOption = Format.TABLE,
) -> None:
    """List the problems, with the split, marks and version of each."""
    from bench_pipeline.project import Project

    project = Project.load(folder)
    columns = ["suite", "problem_id", "split", "problem_group", "added_at", "retired_on"]
    columns += ["frozen_splits", "is_regression", "version", "is_disputed"]
    rows = [
        [
            *(each.id, problem.id, problem.split, problem.group, problem.added_at),
            *(problem.retired_on, problem.frozen_splits, problem.is_regression),
            *(len(problem.errata) + 1, problem.is_disputed),
        ]
        for each in ready_suites(project, suite)
        for problem in project.problems(each)
        if side in (None, problem.split)
    ]
    show_rows(columns, rows, output)


def split(
    folder: ProjectOption = HERE, suite: SuitesOption = None, output: FormatOption = Format.TABLE
) -> None:
    """Count each suite's training, held-out and frozen problems.

    To split a suite, give it the share to hold out in bench.toml, such as held_out = 0.3.
    """
    from bench_pipeline.project import Project

    project = Project.load(folder)
    rows = []
    for each in ready_suites(project, suite):
        problems = project.problems(each)
        parts = {
            side: [problem for problem in problems if (problem.split or "not split") == side]
            for side in ("train", "held_out", "not split")
        }
        for problem in problems:
            for name in problem.frozen_splits:
                parts.setdefault(f"frozen-{name}", []).append(problem)
        if parts["not split"]:
            say(f"To split {each.id}, give it a share in bench.toml, such as held_out = 0.3.")
        rows += [
            [
                *(each.id, name, len(members), len({member.family for member in members})),
                sum(member.retired_on is not None for member in members),
                sum(member.is_regression for member in members),
                sum(member.is_disputed for member in members),
            ]
            for name, members in parts.items()
            if members
        ]
    counts = ["n_problems", "n_groups", "n_retired", "n_regression", "n_disputed"]
    show_rows(["suite", "split", *counts], rows, output)


def export(
    folder: ProjectOption = HERE,
    suite: SuitesOption = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A new file.", show_default="standard output"),
    ] = None,
    what: Annotated[
        Export,
        typer.Option(
            "--as",
            case_sensitive=False,
            help="Problems with references, passing answers, or pairs of a pass and a failure.",
        ),
    ] = Export.PROBLEMS,
    entry: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ID", help="Only this entry's or sweep's answers.", show_default="all"
        ),
    ] = None,
    night: NightOption = None,
    is_for_base_model: Annotated[
        bool, typer.Option("--base-model", help="Write plain completions, not chat messages.")
    ] = False,
) -> None:
    """Write the `train` split's problems, or a night's answers to them, as JSON lines.

    Disputed problems are left out, and so is any that resembles a held-out one. Answers and pairs
    are in the data set formats of TRL.
    """
    if what == Export.PROBLEMS and (entry or night or is_for_base_model):
        fix = "Add --as answers or --as pairs."
        raise InputError(f"--entry, --date and --base-model are for answers. {fix}")
    from bench_pipeline.authoring.training import problem_records, training_set
    from bench_pipeline.bundles.bundle import require_outside_bundles
    from bench_pipeline.night.boards import published_night
    from bench_pipeline.night.commands.exporting import training_data
    from bench_pipeline.night.context import Night
    from bench_pipeline.night.outgoing import held_out_search
    from bench_pipeline.project import Project, parse_date
    from bench_pipeline.warehouse.opening import open_warehouse

    project = Project.load(folder)
    if out and (out.exists() or not out.parent.is_dir()):
        raise InputError(f"--out is {out}. Name a new file in a folder that exists.")
    if out:
        require_outside_bundles(out)
    problems, left_out = training_set(project, [each.id for each in ready_suites(project, suite)])
    for cause, ids in left_out.items():
        complain("warning", f"left out as {cause}: {abbreviated([*dict.fromkeys(ids)])}.")
    if what == Export.PROBLEMS:
        records = [*problem_records(problems)]
        _write(records, held_out_search(project), out)
        say(f"Exported {counted(len(records), 'training-eligible problem')}.")
        return
    day = published_night(open_warehouse(project), parse_date(night) if night else None)
    search, as_pairs = held_out_search(project, day), what == Export.PAIRS
    records, left_out = training_data(
        Night(project, day), problems, entry or (), search, as_pairs, not is_for_base_model
    )
    for cause, ids in left_out.items():
        named = abbreviated([*dict.fromkeys(ids)], 3)
        complain("warning", f"{counted(len(ids), 'answer')} left out ({cause}): {named}.")
    if not records:
        raise BenchError(f"{day} gives nothing to export. {_NEEDS[what]}")
    _write(records, search, out)
    written = counted(len(records), "pair" if as_pairs else "passing answer")
    n_problems = len({(each["suite"], each["task_id"]) for each in records})
    say(f"Exported {written} of {day}, on {counted(n_problems, 'training-eligible problem')}.")


def _write(records: list[dict[str, Any]], search: "HeldOutSearch", out: Path | None) -> None:
    from bench_pipeline.files.atomic import replacing

    text = "".join(json.dumps(record) + "\n" for record in records)
    search.require_clean([("the export", text)])
    if out:
        with replacing(out) as draft:
            draft.write_text(text, encoding="utf-8")
    else:
        print(text, end="")
