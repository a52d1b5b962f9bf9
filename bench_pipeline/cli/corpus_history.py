"""`corpus freeze`, `rotate`, `mark` and `erratum`: the commands that add to a history."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bench_pipeline.cli.console import complain, say
from bench_pipeline.cli.corpus_options import (
    SideOption,
    SuiteOption,
    SuitesOption,
    one_suite,
    ready_suites,
    today,
)
from bench_pipeline.cli.options import HERE, ProjectOption
from bench_pipeline.errors import InputError, abbreviated, counted

if TYPE_CHECKING:
    from bench_pipeline.corpus.splits.history import Event
    from bench_pipeline.corpus.splits.rolling import Corpus
    from bench_pipeline.project import Project


@contextmanager
def _editing(folder: Path) -> "Iterator[Project]":
    from bench_pipeline.project import Project

    project = Project.load(folder)
    with project.lock("history"):
        yield project


def _record(project: "Project", corpus: "Corpus", events: "list[Event]") -> None:
    from bench_pipeline.corpus.splits.history import append_history

    append_history(corpus.history, events)
    is_private = any(each.reason and corpus.problems[each.problem].is_held_out for each in events)
    is_kept_apart = not corpus.home.is_relative_to(project.root)
    if is_private and is_kept_apart and corpus.history.resolve().is_relative_to(project.root):
        complain(
            "warning",
            f"the reason is about a held-out problem, and {corpus.history} is in the project. "
            "If that is public, move the file, and name it in the suite's `history`.",
        )


def freeze(
    name: Annotated[str, typer.Argument(metavar="NAME", help="Such as v1 or 2026-q1.")],
    side: SideOption = None,
    suite: SuiteOption = None,
    folder: ProjectOption = HERE,
) -> None:
    """Save the current problems as a named set that stays fixed while the suite grows."""
    from bench_pipeline.corpus.splits import curation

    with _editing(folder) as project:
        corpus = project.corpus(one_suite(project, suite, any_view=False))
        _record(project, corpus, events := curation.freeze(corpus, name, side, today()))
    say(f"Froze {counted(len(events), 'problem')} as {name!r}, in {corpus.history}.")
    say(f"From the next run, they are ranked in the window frozen-{name}.")


def rotate(
    problem: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="Retire only this one and its group, whatever its age."),
    ] = None,
    include_frozen: Annotated[
        bool, typer.Option("--include-frozen", help="Retire problems of frozen splits too.")
    ] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Retire old problems without replacements.")
    ] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would retire.")] = False,
    suite: SuitesOption = None,
    folder: ProjectOption = HERE,
) -> None:
    """Move an old held-out problem to the training split for each new one that was added.

    The age is the suite's retire_after_days. Also warns if the monthly addition is overdue.
    """
    from bench_pipeline.corpus.splits.rolling import distinct
    from bench_pipeline.corpus.splits.rotation import rotation, upkeep_warnings

    day = today()
    with _editing(folder) as project:
        suites = [one_suite(project, suite)] if problem else ready_suites(project, suite)
        corpora = distinct(map(project.corpus, suites))
        for corpus in corpora:
            found = rotation(corpus, day, problem or (), include_frozen, force)
            name = corpus.suite.id
            if not dry_run:
                _record(project, corpus, found.events)
            ids = [event.problem for event in found.events]
            n_left = sum(each.is_held_out for each in corpus.problems.values()) - len(ids)
            retired = f"{'would retire' if dry_run else 'retired'} {counted(len(ids), 'problem')}"
            listed = f" ({abbreviated(ids, 40)})" if ids else ""
            say(f"{name}: {retired}{listed}, leaving {n_left:,} held out.")
            if found.frozen:
                fix = "Training on them would spoil it; --include-frozen retires them."
                say(f"{name}: kept for a frozen split: {abbreviated(found.frozen)}. {fix}")
            if waiting := found.unreplaced:
                fix = "Add a held-out problem for each, or give --force."
                say(f"{name}: kept until they are replaced: {abbreviated(waiting)}. {fix}")
            if found.undated:
                fix = "Retire one with --problem ID."
                say(f"{name}: kept, with no `added_at`: {abbreviated(found.undated)}. {fix}")
            if ids and not n_left:
                complain("warning", f"{name}: nothing is left to hold out. Add new problems.")
    for warning in upkeep_warnings(corpora, day):
        complain("warning", warning)


def mark(
    problems: Annotated[list[str], typer.Argument(metavar="ID...", help="The problems.")],
    regression: Annotated[
        bool,
        typer.Option(
            "--regression",
            help="You have studied their failures, so take them out of held-out scores.",
        ),
    ] = False,
    reason: Annotated[
        str, typer.Option(metavar="TEXT", help="Why they are regression data.")
    ] = "its errors were inspected",
    group: Annotated[
        str | None, typer.Option(metavar="NAME", help="Put them in a group that is split as one.")
    ] = None,
    suite: SuiteOption = None,
    folder: ProjectOption = HERE,
) -> None:
    """Mark problems as regression data, or as one group."""
    from bench_pipeline.corpus.splits import curation

    if not regression and group is None:
        raise InputError("say what to mark them as: --regression, or --group NAME.")
    with _editing(folder) as project:
        corpus = project.corpus(one_suite(project, suite))
        events = curation.mark_regression(corpus, problems, reason, today()) if regression else []
        if group is not None:
            events += curation.group(corpus, problems, group, today())
        _record(project, corpus, events)
    marks = ["regression data"] * regression + [f"the group {group!r}"] * (group is not None)
    marked = counted(len(set(problems)), "problem")
    say(f"Marked {marked} as {' and '.join(marks)}, in {corpus.history}.")


def erratum(
    problem: Annotated[str, typer.Argument(metavar="ID", help="The problem.")],
    reason: Annotated[str, typer.Option(metavar="TEXT", help="What was wrong.")],
    disputed: Annotated[
        bool, typer.Option("--disputed", help="Leave it unscored until it is corrected.")
    ] = False,
    suite: SuiteOption = None,
    folder: ProjectOption = HERE,
) -> None:
    """Record that you corrected a problem, or that you dispute it."""
    from bench_pipeline.corpus.splits import curation

    with _editing(folder) as project:
        corpus = project.corpus(one_suite(project, suite))
        _record(project, corpus, curation.erratum(corpus, problem, reason, disputed, today()))
    version = len(corpus.problems[problem].errata) + 2
    state = "disputed, and will not be scored" if disputed else "corrected"
    say(f"Version {version} of {problem} is {state}. Recorded in {corpus.history}.")
    say("Published nights are unchanged. A later night shows the effect on their scores.")
