"""A night as its bundle gives it, and the list of what does not add up."""

import math
from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean
from typing import Any

from bench_pipeline.recompute.folder import MANIFEST, Record, parsed


def where(rows: Iterable[Record], **values: object) -> list[Record]:
    return [row for row in rows if all(row[name] == each for name, each in values.items())]


class Answers:
    """One entry's observations on one suite, by problem."""

    def __init__(
        self, configuration: Record, problems: dict[str, Record], rows: list[Record]
    ) -> None:
        self.group = {name: row.get("grouped_with") or name for name, row in problems.items()}
        self.name, self.cutoff = configuration["entry"], configuration["training_cutoff"]
        self.rows = rows
        least = configuration["samples"] if configuration["config"] else 1
        given = dict.fromkeys(problems, 0)
        self.graded: dict[str, list[Record]] = {name: [] for name in problems}
        for row in rows:
            given[row["problem_id"]] += 1
            if row["passed"] is not None:
                self.graded[row["problem_id"]].append(row)
        self.planned = {name: max(count, least) for name, count in given.items()}
        self.passed = {name: sum(r["passed"] for r in own) for name, own in self.graded.items()}

    def among(self, problems: Iterable[str]) -> list[str]:
        return [name for name in problems if self.graded[name]]

    def labels(self, problems: Iterable[str]) -> list[str]:
        return [self.group[name] for name in problems]

    def counts(self, problems: Iterable[str]) -> list[int]:
        return [len(self.graded[name]) for name in problems]

    def scores(self, problems: Iterable[str]) -> list[float]:
        return [self.passed[name] / len(self.graded[name]) for name in problems]

    def coverage(self, problems: Iterable[str]) -> float:
        return fmean(len(self.graded[name]) / self.planned[name] for name in problems)


class Night:
    def __init__(self, files: dict[str, bytes]) -> None:
        self.faults: list[str] = []
        self.n_checked = 0
        self.manifest: Record = parsed(files, MANIFEST)
        self.board: Record = parsed(files, "leaderboard.json")
        self.checklist: list[Record] = parsed(files, "checklist.json")
        self.tables: dict[str, list[Record]] = {
            name.removesuffix(".jsonl"): parsed(files, name)
            for name in files
            if name.endswith(".jsonl")
        }
        self.suites = [each["suite"] for each in self.board["suites"]]
        self._observed: dict[tuple[Any, ...], list[Record]] = defaultdict(list)
        for row in [*self.tables["observations"], *self.tables["pooled"]]:
            self._observed[row["suite"], row.get("window_id"), row["entry"]].append(row)

    @property
    def is_format_1(self) -> bool:
        """Such a night took every problem, and every answer in a bin, as a draw of its own."""
        return self.board["windows"][0].get("n_groups") is None

    def problems(self, suite: str) -> dict[str, Record]:
        """Those that are scored, in order of id."""
        controls = where(self.tables["controls"], suite=suite, is_scored=True)
        listed = {row["problem_id"]: row for row in where(self.tables["problems"], suite=suite)}
        return {name: listed[name] for name in sorted(row["problem_id"] for row in controls)}

    def entries(self, suite: str, pooled_in: str | None = None) -> list[Answers]:
        problems = self.problems(suite)
        return [
            Answers(each, problems, self._observed[suite, pooled_in, each["entry"]])
            for each in where(self.tables["configurations"], suite=suite)
        ]

    def require(self, holds: object, fault: str) -> None:
        if not holds:
            self.faults.append(fault)

    def expect(self, place: str, published: Record, computed: Record) -> None:
        for name, value in computed.items():
            self.n_checked += type(value) in (int, float) and name != "sample"
            if not is_same(published.get(name), value):
                found = f"{name} is {published.get(name)!s:.80}, and the evidence gives"
                self.faults.append(f"{place}: {found} {value!s:.80}")

    def expect_rows(
        self, place: str, keys: tuple[str, ...], published: list[Record], computed: list[Record]
    ) -> None:
        """The two lists have the same rows, which `keys` tell apart."""
        left = {tuple(row[key] for key in keys): row for row in computed}
        for row in published:
            key = tuple(row[name] for name in keys)
            label = f"{place}, {' / '.join(map(str, key))}"
            if key in left:
                self.expect(label, row, left.pop(key))
            else:
                self.faults.append(f"{label}: the evidence has no such row")
        self.faults += [f"{place}, {' / '.join(map(str, key))}: it is missing" for key in left]


def is_same(published: Any, computed: Any) -> bool:
    if isinstance(computed, dict) and isinstance(published, dict):
        keys = computed.keys()
        return keys == published.keys() and all(is_same(published[k], computed[k]) for k in keys)
    if isinstance(computed, float) and type(published) in (int, float):
        return math.isclose(published, computed, rel_tol=1e-7, abs_tol=1e-10)
    return bool(published == computed)
