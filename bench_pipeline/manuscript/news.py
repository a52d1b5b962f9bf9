"""The quarter's findings, in words alone: their figures are of nights that the bundle lacks."""

from collections.abc import Sequence
from datetime import date

from bench_pipeline.board.board import Board, having
from bench_pipeline.findings.facts import unpublished
from bench_pipeline.manuscript.quarters import quarter_start
from bench_pipeline.tables.findings import FindingRow

# The names that follow each are those that it was found of.
_OPENINGS = {
    "change": "pass@1 {state} for",
    "separation": "{first} was ahead of",
    "base_separation": "{first} was ahead of",
    "broken_control": "controls that had passed began to fail",
    "build_disagreement": "two builds of the toolchain disagreed on answers of",
    "contamination_cliff": "pass@1 fell at the training cutoff for",
    "new_failure_class": "another class took the lead in the compile errors of",
}


def quarters_news(findings: Sequence[FindingRow], board: Board, day: date) -> list[str]:
    """`findings` are oldest first. Of two opposite orders, only the later is told."""
    latest = {
        row.subject if row.kind.endswith("separation") else row.finding_id: row
        for row in findings
        if quarter_start(day) <= row.run_date <= day
        and having(board.suites, suite=row.suite)
        and not unpublished(row, board)
    }
    told: dict[str, list[str]] = {}
    for row in latest.values():
        names, first = row.entries, None
        if row.kind.endswith("separation"):
            first, *names = names
        opening = _OPENINGS[row.kind].format(state=row.state, first=first)
        told.setdefault(f"On {row.suite}, {opening}", []).extend(names)
    return [
        f"{opening} {', '.join(dict.fromkeys(names))}".strip() + "."
        for opening, names in told.items()
    ]
