"""A board without the host's keys, paths and error messages."""

import json
from dataclasses import replace
from datetime import date

from bench_pipeline.board.board import Board
from bench_pipeline.digests import canonical
from bench_pipeline.project import Project
from bench_pipeline.redactor import Redactor
from bench_pipeline.tables.generation import FAILURES
from bench_pipeline.warehouse.store import Row

_TEXTS = (
    *("model", "harness", "note", "toolchain_version", "status_reason", "unranked_reason"),
    *("conflict_of_interest", "submitted_by"),
)


def redacted(board: Board, project: Project, day: date) -> Board:
    redactor = Redactor(project)
    # What a server or a command said on failing can quote anything, a held-out prompt too.
    failures = {row["entry"]: row for row in project.warehouse.dicts(FAILURES, day)}
    reasons = {
        (row["suite"], row["entry"]): row["status_reason"]
        for row in board.rows
        if row.get("config")
    }

    def public(row: Row) -> Row:
        row, reason = dict(row), reasons.get((row["suite"], row["entry"]))
        for name in filter(row.get, _TEXTS):
            if reason and name.endswith("_reason") and not is_own_reason(reason):
                stage = failures.get(row["entry"], {}).get("stage", "run")
                row[name] = row[name].replace(reason, f"its {stage} did not finish")
            row[name] = redactor.setting(row[name]) if name == "model" else redactor.text(row[name])
        if row.get("config"):
            config = redactor.setting(json.loads(row["config"]))
            row["config"] = canonical(config)
        return row

    def cleaned(rows: list[Row], name: str) -> list[Row]:
        return [row | {name: row[name] and redactor.text(row[name])} for row in rows]

    return replace(
        board,
        suites=cleaned(board.suites, "graded_with"),
        rows=[*map(public, board.rows)],
        registrations=[*map(public, board.registrations)],
        notices=cleaned(board.notices, "message"),
        errata=cleaned(board.errata, "reason"),
        failure_classes=[
            row | {"example": row["example"] and redactor.known(row["example"])}
            for row in board.failure_classes
        ],
    )


def is_own_reason(reason: str) -> bool:  # TRANSITION: use scoreboard.public_reason
    return reason.startswith(
        (
            "it has not been run on this snapshot with these settings",
            "no verdict under the night's controls for",
            "the sandbox failed on",
            "answers are missing for",
        )
    )
