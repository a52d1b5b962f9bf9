"""A board: everything that is shown of a ranking. It is leaderboard.json, field for field."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Annotated, Literal, Protocol, Self, TypeVar

from bench_pipeline.errors import InputError, suggestion
from bench_pipeline.registry.amendments import Amendment
from bench_pipeline.scoring.overall import OverallRow
from bench_pipeline.scoring.windows import ALL
from bench_pipeline.tables.columns import SuiteId
from bench_pipeline.tables.corpus import ErratumRow
from bench_pipeline.tables.generation import NoticeRow
from bench_pipeline.tables.registry import RegistrationRow
from bench_pipeline.tables.revisions import RevisionChangeRow, RevisionRow
from bench_pipeline.tables.schema import Row
from bench_pipeline.tables.scoring import (
    ComparisonRow,
    ContaminationRow,
    ErrataEffectRow,
    FunnelRow,
    LanguageComparisonRow,
    LeaderboardRow,
    ReliabilityRow,
    WindowRow,
)
from bench_pipeline.tables.verification import FailureClassRow

HISTORY_NIGHTS = 90


class Background(str):
    """A caveat that does not change how the ranking reads, so that a page may fold it away."""


class SuiteRow(Row):
    """A set of problems."""

    suite: SuiteId
    language: Annotated[str | None, "The language of its answers."]
    graded_with: Annotated[
        str | None, "The toolchain and sandbox; null if it was graded elsewhere."
    ]
    n_problems: Annotated[int, "Its scored problems."]
    caveats: Annotated[list[str], "What a reader must know before trusting its order."]
    background: Annotated[
        list[str] | None, "Those of the caveats that do not change how the order reads."
    ]
    is_patched: Annotated[
        bool | None, "Whether answers are patches, so that compile_rate is the share that applied."
    ]


class ScoredRow(LeaderboardRow):
    """An entry in a night's window `all`.

    What it inherits is the window's, and so is on the problems that the ranked entries share. The
    fields below are the scoreboard's, on all of the entry's own problems. An entry that is
    registered and was not run has no `config`, and only what its registration declares.
    """

    language: str | None
    model: str
    harness: str
    config_digest: str
    config: str | None
    note: str | None
    status: str
    status_reason: str | None
    n_infra_errors: int | None
    n_flagged: int | None
    compile_rate: float | None
    compile_ci_low: float | None
    compile_ci_high: float | None
    input_tokens: int | None
    output_tokens: int | None
    latency_p50_s: float | None
    latency_p99_s: float | None
    cost_usd: float | None
    cost_per_solved_usd: float | None
    cost_per_solved_usd_ci_low: float | None
    cost_per_solved_usd_ci_high: float | None
    is_subset: bool | None
    sandbox: str | None
    image_id: str | None
    toolchain_version: str | None
    os: str | None
    arch: str | None
    packages: str | None
    packages_digest: str | None
    answers_digest: str | None
    samples: int
    refresh: str
    answered_from: date | None
    answered_to: date | None
    conflict_of_interest: str | None
    submitted_by: str | None
    n_with_confidence: int | None
    brier_score: float | None
    calibration_error: float | None
    sweep: str | None
    swept: str | None
    checkpoint_label: str | None
    position: int | None
    base_entry: str | None
    # By k. Null unless the entry's own problems are the window's.
    pass_at_k: dict[str, float | None]
    pass_at_k_ci_low: dict[str, float | None]
    pass_at_k_ci_high: dict[str, float | None]


class HistoryRow(Row):
    """An entry on a recent night, as that night's scoreboard has it."""

    run_date: date
    suite: str
    entry: str
    config_digest: str
    answers_digest: str | None
    status: str
    n_problems: int
    pass_at_1: float | None
    ci_low: float | None
    ci_high: float | None
    corrected_pass_at_1: Annotated[float | None, "pass_at_1 under the errata made since."]


class Exposure(Row):
    """A provider outside the operator's machine that has been sent a suite's held-out problems."""

    suite: SuiteId
    provider: Annotated[str | None, "Its host; null if that was not recorded."]
    since: Annotated[date, "The day that the first of them was sent, in UTC."]


class RegistrationSummary(Row):
    """How a public board is bound to the log."""

    status: Annotated[Literal["registered", "exploratory"], "registered, or exploratory."]
    departures: Annotated[list[str], "How the night differs from its registration."]
    signing_key: Annotated[str | None, "The log's Ed25519 public key, in hex."]
    log_head: Annotated[str | None, "The id of the last record that the night is bound to."]
    n_records: Annotated[int, "Records up to that one."]
    amendments: Annotated[list[Amendment], "Each change to what was registered."]
    hypothesis: Annotated[str | None, "As registered."]
    comparisons: Annotated[list[list[str]], "The pairs of entries that were planned."]
    nights: Annotated[list[date] | None, "The nights that count; null if none was named."]


@dataclass(frozen=True)
class Board:
    name: str | None
    # Unknown for results that were graded elsewhere.
    run_date: date | None
    suites: list[SuiteRow]
    windows: list[WindowRow]
    # In order of rank. Those of a night's window `all` are each a ScoredRow.
    rows: list[LeaderboardRow]
    comparisons: list[ComparisonRow]
    contamination: list[ContaminationRow]
    funnel: list[FunnelRow] = field(default_factory=list)
    failure_classes: list[FailureClassRow] = field(default_factory=list)
    notices: list[NoticeRow] = field(default_factory=list)
    errata: list[ErratumRow] = field(default_factory=list)
    errata_effects: list[ErrataEffectRow] = field(default_factory=list)
    history: list[HistoryRow] = field(default_factory=list)
    language_comparisons: list[LanguageComparisonRow] = field(default_factory=list)
    reliability: list[ReliabilityRow] = field(default_factory=list)
    exposures: list[Exposure] = field(default_factory=list)
    # The night's own up to this one, and every gap in the record.
    revisions: list[RevisionRow] = field(default_factory=list)
    revision_changes: list[RevisionChangeRow] = field(default_factory=list)
    # Only a night's public board has these.
    registration: RegistrationSummary | None = None
    registrations: list[RegistrationRow] = field(default_factory=list)
    description: str | None = None
    # In order of rank. Only a night of several suites has these.
    overall: list[OverallRow] = field(default_factory=list)
    linked_problems: list[list[str]] = field(default_factory=list)

    @property
    def scores(self) -> list[ScoredRow]:
        """The rows of a night's window `all`."""
        return scored(self.rows)

    def only(self, window_id: str) -> Self:
        if window_id not in (ids := {row.window_id for row in self.windows}):
            raise InputError(f"there is no window {window_id!r}. {suggestion(window_id, ids)}")
        return replace(
            self,
            windows=having(self.windows, window_id=window_id),
            rows=having(self.rows, window_id=window_id),
            comparisons=having(self.comparisons, window_id=window_id),
            overall=self.overall if window_id == ALL else [],
        )


class _InWindow(Protocol):
    @property
    def suite(self) -> str: ...
    @property
    def window_id(self) -> str: ...


_T = TypeVar("_T")
_W = TypeVar("_W", bound=_InWindow)


def having(rows: Iterable[_T], **values: object) -> list[_T]:
    found = [*rows]
    for name, wanted in values.items():
        found = [row for row in found if getattr(row, name) == wanted]
    return found


def within(rows: Iterable[_W], window: _InWindow) -> list[_W]:
    return [row for row in rows if row.suite == window.suite and row.window_id == window.window_id]


def scored(rows: Iterable[LeaderboardRow]) -> list[ScoredRow]:
    return [row for row in rows if isinstance(row, ScoredRow)]
