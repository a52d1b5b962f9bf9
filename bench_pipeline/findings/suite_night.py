"""What every search for findings knows of a night, and how a finding is written down."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from functools import cached_property
from typing import NamedTuple, TypeVar

from bench_pipeline.digests import digest
from bench_pipeline.errors import abbreviated
from bench_pipeline.findings.answer_sets import AnswerSet, problem_key
from bench_pipeline.scoring.results import ProblemFacts, groups_of
from bench_pipeline.stats.groups import Groups
from bench_pipeline.stats.paired import Difference
from bench_pipeline.tables.corpus import ProblemRow
from bench_pipeline.tables.findings import EvidenceLink, FindingRow, Kind
from bench_pipeline.tables.schema import R
from bench_pipeline.tables.scoring import ContaminationRow, ScoreboardRow
from bench_pipeline.tables.verification import (
    ControlRow,
    DiagnosticRow,
    FailureClassRow,
    VerdictRow,
)

# An entry's rows of one table on a night. A search needs few of them, and only it knows which.
EntryRows = Callable[[date, str], Sequence[R]]

# An entry's earlier answers to a suite, as tonight grades them.
Regrader = Callable[[str, str, AnswerSet], AnswerSet]

_OfSuite = TypeVar("_OfSuite", ContaminationRow, DiagnosticRow, FailureClassRow, VerdictRow)
_ABOUT_MODELS = ("change", "separation", "base_separation")


class Significance(NamedTuple):
    p_value: float
    threshold: float
    look: int
    n_tests: int


@dataclass(frozen=True)
class SuiteNight:
    day: date
    suite: str
    problems: Mapping[str, ProblemRow]
    controls: Mapping[str, ControlRow]
    scoreboard: Mapping[str, ScoreboardRow]
    # The findings that are stored, of any night.
    known: Sequence[FindingRow]
    # Each entry's answers up to this night, for those that have some on it.
    history: Mapping[str, Sequence[AnswerSet]] = field(default_factory=dict)
    regrader: Regrader | None = None

    def own(self, rows: Iterable[_OfSuite]) -> list[_OfSuite]:
        return [row for row in rows if row.suite == self.suite]

    def ids_of(self, keys: Iterable[int]) -> list[str]:
        return [self._ids[key] for key in keys]

    def groups_of(self, keys: Iterable[int]) -> Groups | None:
        if not self._has_groups:
            return None
        return groups_of(ProblemFacts.of(self.problems[name]) for name in self.ids_of(keys))

    @cached_property
    def _ids(self) -> dict[int, str]:
        return {problem_key(row): name for name, row in self.controls.items() if row.is_scored}

    @cached_property
    def _has_groups(self) -> bool:
        return any(row.problem_group for row in self.problems.values())

    def subject(self, topic: str, entries: Iterable[str] = (), *details: object) -> str:
        """An entry with another configuration is another entry."""
        pinned = sorted([name, self.scoreboard[name].config_digest] for name in entries)
        return digest([topic, self.suite, pinned, *details])

    def around(self, subject: str) -> tuple[FindingRow | None, FindingRow | None]:
        """The subject's last finding up to this night, and its first after it."""
        own = [row for row in self.known if row.subject == subject]
        own.sort(key=lambda row: (row.run_date, row.recorded_at))
        before = [row for row in own if row.run_date <= self.day]
        return next(reversed(before), None), next(iter(own[len(before) :]), None)

    def is_known(self, subject: str, state: str) -> bool:
        """A later night's finding counts too, or a backfill would find the same news again."""
        return any(row and row.state == state for row in self.around(subject))

    def named(self, problem_ids: Collection[str]) -> str:
        public = sorted(name for name in problem_ids if not self._is_held_out(name))
        n_private = len(problem_ids) - len(public)
        parts = abbreviated(public, 5), f"{n_private:,} held out" if n_private else ""
        return "; ".join(filter(None, parts))

    def finding(
        self,
        kind: Kind,
        subject: str,
        state: str,
        summary: str,
        entries: Sequence[str],
        problem_ids: Collection[str],
        evidence: Sequence[EvidenceLink],
        test: Significance | None = None,
        effect: Difference | None = None,
        base_entry: str | None = None,
    ) -> FindingRow:
        # A replay may name an entry that the night has not scored.
        scores = [self.scoreboard.get(name) for name in entries]
        cutoffs = [row.training_cutoff if row else None for row in scores]
        return FindingRow(
            finding_id=digest([subject, state, self.day]),
            run_date=self.day,
            suite=self.suite,
            kind=kind,
            about="models" if kind in _ABOUT_MODELS else "infrastructure",
            entries=[*entries],
            config_digests=[row.config_digest if row else None for row in scores],
            base_entry=base_entry,
            summary=summary,
            nights=sorted({link.run_date for link in evidence}),
            problem_ids=sorted(problem_ids),
            n_problems=len(problem_ids),
            n_held_out=sum(map(self._is_held_out, problem_ids)),
            n_post_cutoff=self._n_after(cutoffs, problem_ids),
            delta=effect.delta if effect else None,
            ci_low=effect.ci_low if effect else None,
            ci_high=effect.ci_high if effect else None,
            p_value=test.p_value if test else None,
            p_threshold=test.threshold if test else None,
            look=test.look if test else None,
            n_tests=test.n_tests if test else None,
            evidence=[*evidence],
            subject=subject,
            state=state,
            recorded_at=datetime.now(UTC),
        )

    def _n_after(self, cutoffs: Sequence[date | None], problem_ids: Iterable[str]) -> int | None:
        if not (cutoffs and all(cutoffs)):
            return None
        start = max(filter(None, cutoffs))
        return sum((self.problems[name].added_at or start) > start for name in problem_ids)

    def _is_held_out(self, name: str) -> bool:
        return self.problems[name].split == "held_out"


def n_looks(histories: Iterable[Sequence[AnswerSet]], since: date = date.min) -> int:
    """How many different states these entries' answers have been in together."""
    nights = [{each.run_date: each.set_digest for each in sets} for sets in histories]
    days = {day for own in nights for day in own if day >= since}
    together = (tuple(own.get(day) for own in nights) for day in days)
    return len({state for state in together if sum(map(bool, state)) >= min(2, len(nights))})
