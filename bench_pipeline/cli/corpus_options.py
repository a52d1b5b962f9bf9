"""What the `corpus` commands share: choosing suites, and a side of the split."""

from datetime import UTC, date, datetime
from enum import StrEnum
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from bench_pipeline.cli.console import complain
from bench_pipeline.errors import InputError, abbreviated, suggestion

if TYPE_CHECKING:
    from bench_pipeline.config.suites import Suite
    from bench_pipeline.project import Project


class Side(StrEnum):
    TRAIN = "train"
    HELD_OUT = "held_out"


SideOption = Annotated[
    Side | None,
    typer.Option("--split", case_sensitive=False, help="Only the problems of this split."),
]
SuitesOption = Annotated[
    str | None, typer.Option("--suite", metavar="ID", help="Only this suite.", show_default="all")
]
SuiteOption = Annotated[
    str | None,
    typer.Option("--suite", metavar="ID", help="The suite, where the project has several."),
]


def today() -> date:
    return datetime.now(UTC).date()


def suites_named(project: "Project", name: str | None) -> "list[Suite]":
    suites = {suite.id: suite for suite in project.config.suites}
    if name is None:
        return [*suites.values()]
    if name not in suites:
        raise InputError(f"there is no suite {name!r}. {suggestion(name, suites)}")
    return [suites[name]]


def ready_suites(project: "Project", name: str | None) -> "list[Suite]":
    """A suite of only drafts is left out, unless it is the one named."""
    warn = partial(complain, "warning")
    return suites_named(project if name else project.without_draft_suites(warn), name)


def one_suite(project: "Project", name: str | None, any_view: bool = True) -> "Suite":
    """With `any_view`, suites that have the same path need no choosing between."""
    from bench_pipeline.corpus.splits.rolling import home_of

    suites = suites_named(project, name)
    if len(set(map(home_of, suites)) if any_view else suites) > 1:
        raise InputError(f"give --suite, as one of: {abbreviated([s.id for s in suites], 30)}.")
    return suites[0]
