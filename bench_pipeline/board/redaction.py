"""A board without the host's keys and paths, and without what it quotes of held-out problems."""

import json
from collections.abc import Collection
from dataclasses import replace
from typing import TypeVar

from bench_pipeline.board.board import Board, ScoredRow
from bench_pipeline.digests import canonical
from bench_pipeline.redactor import Redactor
from bench_pipeline.tables.registry import RegistrationRow
from bench_pipeline.tables.revisions import RevisionRow
from bench_pipeline.tables.scoring import LeaderboardRow

_Declaring = TypeVar("_Declaring", ScoredRow, RegistrationRow)


def redacted(board: Board, redactor: Redactor) -> Board:
    def text(value: str | None) -> str | None:
        return value and redactor.text(value)

    def declared(row: _Declaring) -> _Declaring:
        return replace(
            row,
            model=redactor.setting(row.model),
            conflict_of_interest=text(row.conflict_of_interest),
            submitted_by=text(row.submitted_by),
        )

    def ranked(row: LeaderboardRow) -> LeaderboardRow:
        if isinstance(row, ScoredRow):
            row = replace(
                declared(row),
                harness=redactor.text(row.harness),
                config=row.config and canonical(redactor.setting(json.loads(row.config))),
                note=text(row.note),
                toolchain_version=text(row.toolchain_version),
                status_reason=text(row.status_reason),
            )
        return replace(row, unranked_reason=text(row.unranked_reason))

    return replace(
        board,
        description=text(board.description),
        suites=[replace(row, graded_with=text(row.graded_with)) for row in board.suites],
        rows=[ranked(row) for row in board.rows],
        registrations=[declared(row) for row in board.registrations],
        notices=[replace(row, message=redactor.text(row.message)) for row in board.notices],
        errata=[replace(row, reason=text(row.reason)) for row in board.errata],
        revisions=public_revisions(board.revisions, redactor),
        failure_classes=[
            replace(row, example=row.example and redactor.known(row.example))
            for row in board.failure_classes
        ],
    )


def without_held_out(board: Board, ids: Collection[str]) -> Board:
    return replace(
        board,
        failure_classes=[
            replace(row, example_problem_id=None, example=None)
            if row.example_problem_id is None or row.example_problem_id in ids
            else row
            for row in board.failure_classes
        ],
        errata=[
            replace(row, reason=None) if row.problem_id in ids else row for row in board.errata
        ],
    )


def public_revisions(rows: list[RevisionRow], redactor: Redactor) -> list[RevisionRow]:
    return [replace(row, reason=row.reason and redactor.text(row.reason)) for row in rows]
