"""Setting up the search for held-out text, from a project's corpus and its nights."""

from contextlib import suppress
from dataclasses import replace
from datetime import date
from typing import NamedTuple

from bench_pipeline.authoring.drafting.landing import written_drafts
from bench_pipeline.authoring.outgoing import HeldOutSearch
from bench_pipeline.board.board import Board
from bench_pipeline.bundles.bundle import Bundle
from bench_pipeline.corpus.problems import Problem
from bench_pipeline.corpus.snapshots import restored
from bench_pipeline.errors import BenchError
from bench_pipeline.project import Project
from bench_pipeline.tables.corpus import PROBLEM_VERSIONS, PROBLEMS
from bench_pipeline.warehouse.opening import open_warehouse


def held_out_search(project: Project, day: date | None = None) -> HeldOutSearch:
    return HeldOutSearch(*sides_today(project, day))


class Sides(NamedTuple):
    held_out: list[Problem]
    # Empty if nothing can be held out.
    public: list[Problem]


def sides_today(project: Project, day: date | None) -> Sides:
    """What the corpus holds out today, as it is now and as that night and the latest had it."""
    warehouse, suites = open_warehouse(project), project.config.suites
    rows = warehouse.nights(PROBLEMS, {*filter(None, [day]), *warehouse.dates(PROBLEMS)[-1:]})
    is_split = any(each.held_out or each.format == "humaneval-vox" for each in suites)
    if not is_split and not any(row.split == "held_out" for row in rows):
        return Sides([], [])
    todays: dict[tuple[str, str], Problem] = {}
    for suite in suites:
        with suppress(BenchError):  # then its snapshots are all that is known of it
            todays |= {(suite.id, n): each for n, each in project.corpus(suite).problems.items()}
        with suppress(BenchError):  # apart, or a broken draft would hide the problems above
            drafts = written_drafts(suite)
            waiting = project.corpus(suite, drafts).named(drafts) if drafts else []
            todays |= {(suite.id, each.id): each for each in waiting if each.is_held_out}
    known = {(suite, each.digest) for (suite, _), each in todays.items()}
    others = [row for row in rows if (row.suite, row.problem_digest) not in known]
    versions = warehouse.find_all(PROBLEM_VERSIONS, {row.problem_digest for row in others})
    problems = [*todays.values()] + [
        each.changed(split=todays.get((suite, each.id), each).split)
        for suite, own in restored(others, versions).items()
        for each in own
    ]
    held_out = [each for each in problems if each.is_held_out]
    ids = {each.id for each in held_out}  # another suite may pose the same problem
    return Sides(held_out, [each for each in problems if each.id not in ids])


def screened(board: Board, search: HeldOutSearch) -> Board:
    """These quote what a model or its server wrote."""
    return replace(
        board,
        notices=[replace(row, message=search.screened(row.message)) for row in board.notices],
        failure_classes=[
            replace(row, example=row.example and search.screened(row.example))
            for row in board.failure_classes
        ],
    )


def search_beside(project: Project, bundle: Bundle) -> HeldOutSearch:
    """For files that carry a public bundle, and so its models' text."""
    search = held_out_search(project, bundle.manifest.run_date)
    screened(bundle.board, search)
    for row in bundle.answers:
        search.screened(row.text)
    return search
