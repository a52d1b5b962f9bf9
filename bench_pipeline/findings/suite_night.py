"""What every search for findings knows of a night, and how a finding is written down."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from typing import Any, Self

from bench_pipeline.digests import canonical, digest
from bench_pipeline.errors import abbreviated
from bench_pipeline.findings.answer_sets import AnswerSet, problem_key
from bench_pipeline.tables.corpus import PROBLEMS
from bench_pipeline.tables.findings import ANSWER_SETS
from bench_pipeline.tables.schema import Table
from bench_pipeline.tables.scoring import SCOREBOARD
from bench_pipeline.tables.verification import CONTROLS
from bench_pipeline.warehouse.store import Row, Warehouse

_ABOUT_MODELS = ("change", "separation", "base_separation")


@dataclass
class SuiteNight:
    day: date
    suite: str
    # Rows of `problems` and `controls` by problem, and of `scoreboard` by entry.
    problems: dict[str, Row]
    controls: dict[str, Row]
    board: dict[str, Row]
    # The findings that are stored, of any night.
    known: Sequence[Row]
    # Each entry's answers up to this night, for those that have some on it.
    history: dict[str, list[AnswerSet]] = field(default_factory=dict)

    @classmethod
    def all_of(cls, warehouse: Warehouse, day: date, known: Sequence[Row]) -> dict[str, Self]:
        tables = [
            (warehouse.dicts(table, day), key)
            for table, key in (
                (PROBLEMS, "problem_id"),
                (CONTROLS, "problem_id"),
                (SCOREBOARD, "entry"),
            )
        ]
        nights = {}
        for suite in dict.fromkeys(row["suite"] for row in tables[0][0]):
            problems, controls, board = (
                {row[key]: row for row in rows if row["suite"] == suite} for rows, key in tables
            )
            nights[suite] = cls(day, suite, problems, controls, board, known)
        return nights

    def ids_of(self, keys: Iterable[int]) -> list[str]:
        ids = {problem_key(row): name for name, row in self.controls.items() if row["is_scored"]}
        return [ids[key] for key in keys]

    def subject(self, topic: str, entries: Iterable[str] = (), *details: object) -> str:
        """An entry with another configuration is another entry."""
        pinned = sorted([name, self.board[name]["config_digest"]] for name in entries)
        return digest([topic, self.suite, pinned, *details])

    def around(self, subject: str) -> tuple[Row | None, Row | None]:
        """The subject's last finding up to this night, and its first after it."""
        own = [row for row in self.known if row["subject"] == subject]
        own.sort(key=lambda row: (row["run_date"], row["recorded_at"]))
        before = [row for row in own if row["run_date"] <= self.day]
        return next(reversed(before), None), next(iter(own[len(before) :]), None)

    def is_known(self, subject: str, state: str) -> bool:
        """A later night's finding counts too, or a backfill would find the same news again."""
        return any(row and row["state"] == state for row in self.around(subject))

    def named(self, problem_ids: Collection[str]) -> str:
        public = sorted(name for name in problem_ids if not self._is_held_out(name))
        n_private = len(problem_ids) - len(public)
        parts = abbreviated(public, 5), f"{n_private:,} held out" if n_private else ""
        return "; ".join(filter(None, parts))

    def finding(
        self,
        kind: str,
        subject: str,
        state: str,
        summary: str,
        entries: Sequence[str],
        problem_ids: Collection[str],
        evidence: Sequence[Row],
    ) -> Row:
        row: Row = {
            "finding_id": digest([subject, state, self.day]),
            "run_date": self.day,
            "suite": self.suite,
            "kind": kind,
            "about": "models" if kind in _ABOUT_MODELS else "infrastructure",
            "entries": [*entries],
            "config_digests": [self.board.get(name, {}).get("config_digest") for name in entries],
            "summary": summary,
            "nights": sorted({link["run_date"] for link in evidence}),
            "problem_ids": sorted(problem_ids),
            "n_problems": len(problem_ids),
            "n_held_out": sum(map(self._is_held_out, problem_ids)),
            "evidence": [*evidence],
            "subject": subject,
            "state": state,
            "recorded_at": datetime.now(UTC),
        }
        cutoffs = [self.board.get(name, {}).get("training_cutoff") for name in entries]
        if cutoffs and all(cutoffs):
            start = max(filter(None, cutoffs))
            added = (self.problems[name]["added_at"] or start for name in problem_ids)
            row["n_post_cutoff"] = sum(day > start for day in added)
        return row

    def _is_held_out(self, name: str) -> bool:
        return bool(self.problems[name]["split"] == "held_out")


def n_looks(histories: Iterable[Sequence[AnswerSet]], since: date = date.min) -> int:
    """How many different states these entries' answers have been in together."""
    nights = [{each.run_date: each.set_digest for each in sets} for sets in histories]
    days = {day for own in nights for day in own if day >= since}
    together = (tuple(own.get(day) for own in nights) for day in days)
    return len({state for state in together if sum(map(bool, state)) >= min(2, len(nights))})


def tested(p_value: float, threshold: float, look: int, n_tests: int) -> Row:
    return {"p_value": p_value, "p_threshold": threshold, "look": look, "n_tests": n_tests}


def set_links(entry: str, sets: Iterable[AnswerSet]) -> list[Row]:
    place = {"table": ANSWER_SETS.name, "entry": entry}
    return [place | {"run_date": each.run_date, "digest": each.set_digest} for each in sets]


def link(
    table: Table[Any], day: date, entry: str | None, rows: Iterable[Mapping[str, object]]
) -> Row:
    """`rows` are all of the table's for the suite, the night and the entry. Null cells are left
    out, so that a column added later changes no digest."""
    filled = [{name: cell for name, cell in row.items() if cell is not None} for row in rows]
    filled.sort(key=canonical)
    return {"table": table.name, "run_date": day, "entry": entry, "digest": digest(filled)}
