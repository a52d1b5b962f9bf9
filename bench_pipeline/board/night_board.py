"""A night's board, from its tables. It holds nothing of a held-out problem but its id."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import fields, replace
from datetime import date
from typing import NamedTuple, TypeVar

from bench_pipeline.board.board import (
    Background,
    Board,
    Exposure,
    HistoryRow,
    ScoredRow,
    SuiteRow,
    having,
    scored,
)
from bench_pipeline.board.redaction import without_held_out
from bench_pipeline.errors import abbreviated, counted
from bench_pipeline.sandbox.contract import Platform
from bench_pipeline.scoring.leaderboard import Ranks
from bench_pipeline.scoring.windows import ALL, Window
from bench_pipeline.tables.corpus import ErratumRow, ProblemRow
from bench_pipeline.tables.generation import ExposureRow, NoticeRow
from bench_pipeline.tables.revisions import RevisionRow
from bench_pipeline.tables.schema import Row
from bench_pipeline.tables.scoring import (
    WINDOWS,
    ErrataEffectRow,
    FunnelRow,
    LeaderboardRow,
    PassAtKRow,
    ReliabilityRow,
    ScoreboardRow,
    WindowRow,
)
from bench_pipeline.tables.verification import ControlRow, FailureClassRow
from bench_pipeline.verification.controls import uncontrolled_in_words

_EXCLUSIONS = {
    "withheld": "failed controls",
    "no_reference": "no reference",
    "unsupported": "not expressible in the language",
}
_FROM_SCOREBOARD = {each.name for each in fields(ScoredRow)}.intersection(
    each.name for each in fields(ScoreboardRow)
) - {each.name for each in fields(LeaderboardRow)}
# The window's too, unless it has none: for an entry with no answer in it, or on an old night.
_SCOREBOARDS_IF_UNKNOWN = (
    *("n_problems", "n_samples", "n_passed", "coverage", "possible_low", "possible_high"),
    *("is_isolated", "training_cutoff"),
)

_OfEntry = TypeVar("_OfEntry", ErrataEffectRow, FailureClassRow, FunnelRow, ReliabilityRow)


class Absentee(Row):
    """An entry that is registered and was not run: what is known of its row of `scoreboard`."""

    suite: str
    entry: str
    model: str
    harness: str
    config_digest: str
    answers_digest: str | None
    samples: int
    refresh: str
    training_cutoff: date | None
    conflict_of_interest: str | None
    submitted_by: str | None
    status: str
    status_reason: str


class Lineup(NamedTuple):
    """The entries that a board ranks among themselves."""

    scoreboard: list[ScoreboardRow]
    absentees: list[Absentee]
    # Whether those are the night's whole scoreboard, and no more.
    is_whole: bool


class NightTables(NamedTuple):
    """What is the same whoever is ranked."""

    day: date
    problems: list[ProblemRow]
    controls: list[ControlRow]
    errata: list[ErratumRow]
    errata_effects: list[ErrataEffectRow]
    failure_classes: list[FailureClassRow]
    funnel: list[FunnelRow]
    notices: list[NoticeRow]
    pass_at_k: list[PassAtKRow]
    reliability: list[ReliabilityRow]
    recent_scoreboards: list[ScoreboardRow]
    held_out_ids: Collection[str]
    # Of held-out problems.
    exposures: list[ExposureRow]
    revisions: list[RevisionRow]


def night_board(name: str | None, lineup: Lineup, ranks: Ranks, night: NightTables) -> Board:
    run = {(row.suite, row.entry) for row in lineup.scoreboard}
    entries = {entry for _, entry in run}

    def of_entries(rows: list[_OfEntry]) -> list[_OfEntry]:
        return [row for row in rows if (row.suite, row.entry) in run]

    rows = [*_rows(ranks.leaderboard, lineup, night.pass_at_k)]
    suites = [_suite(suite, rows, night) for suite in dict.fromkeys(row.suite for row in rows)]
    effects = night.errata_effects if lineup.is_whole else of_entries(night.errata_effects)
    last_affected = {row.suite: row.published_date for row in effects}
    funnel = of_entries(night.funnel)
    board = Board(
        name=name,
        run_date=night.day,
        suites=suites,
        windows=ranks.windows or [_whole_suite(suite, night.day) for suite in suites],
        rows=rows,
        comparisons=ranks.comparisons,
        contamination=ranks.contamination,
        funnel=funnel,
        failure_classes=_current(of_entries(night.failure_classes), funnel),
        notices=[row for row in night.notices if row.entry in entries],
        errata=[row for row in night.errata if having(suites, suite=row.suite)],
        errata_effects=[row for row in effects if row.published_date == last_affected[row.suite]],
        history=_history(night.recent_scoreboards, rows, effects),
        language_comparisons=ranks.language_comparisons,
        reliability=of_entries(night.reliability),
        exposures=[each for suite in suites for each in _exposures(suite.suite, night)],
        revisions=night.revisions,
    )
    return without_held_out(board, night.held_out_ids)


def _rows(
    leaderboard: Iterable[LeaderboardRow], lineup: Lineup, curves: Sequence[PassAtKRow]
) -> Iterator[LeaderboardRow]:
    run = {(row.suite, row.entry): row for row in lineup.scoreboard}
    absent = {(row.suite, row.entry): row for row in lineup.absentees}
    listed = {*run, *absent}
    for key, each in run.items():
        if each.base_entry and (each.suite, each.base_entry) not in listed:
            run[key] = replace(each, base_entry=None)  # it may be exploratory, and so unnamed
    for row in leaderboard:
        key = row.suite, row.entry
        if row.possible_high == 1 and not lineup.is_whole:
            # Such boards were published with 1, not 1.0, and a bundle's digest rests on the text.
            row = replace(row, possible_high=1)
        if score := run.get(key) or absent.get(key):
            own = having(curves, suite=row.suite, entry=row.entry) if key in run else []
            yield _with_score(row, score, own) if row.window_id == ALL else row


def _with_score(
    row: LeaderboardRow, score: ScoreboardRow | Absentee, curve: Sequence[PassAtKRow]
) -> ScoredRow:
    known = vars(score)
    unknown = [name for name in _SCOREBOARDS_IF_UNKNOWN if getattr(row, name) is None]
    if row.n_problems != known.get("n_problems"):  # pass@k is on the entry's own problems
        curve = [replace(each, pass_at_k=None, ci_low=None, ci_high=None) for each in curve]
    return ScoredRow(
        **{name: value for name, value in vars(row).items() if name not in unknown},
        **{name: known.get(name) for name in (*_FROM_SCOREBOARD, *unknown)},  # type: ignore[arg-type]
        pass_at_k={str(each.k): each.pass_at_k for each in curve},
        pass_at_k_ci_low={str(each.k): each.ci_low for each in curve},
        pass_at_k_ci_high={str(each.k): each.ci_high for each in curve},
    )


def _current(classes: list[FailureClassRow], funnel: list[FunnelRow]) -> list[FailureClassRow]:
    """An entry whose later run of the night failed keeps the classes of the earlier one."""
    unexplained = Counter[tuple[str, str]]()
    for step in having(funnel, cause="compile_error"):
        unexplained[step.suite, step.entry] += step.n_lost
    for row in (each for each in classes if each.share is not None):
        unexplained[row.suite, row.entry] -= row.n_answers
    return [row for row in classes if not (funnel and unexplained[row.suite, row.entry])]


def _suite(name: str, rows: list[LeaderboardRow], night: NightTables) -> SuiteRow:
    controls, problems = having(night.controls, suite=name), having(night.problems, suite=name)
    caveats = [*_caveats(having(scored(rows), suite=name), controls, problems)]
    return SuiteRow(
        suite=name,
        language=problems[0].language,
        graded_with=str(Platform.of(controls[0])),
        n_problems=sum(control.is_scored for control in controls),
        caveats=[*map(str, caveats)],
        background=[str(each) for each in caveats if isinstance(each, Background)],
        is_patched=all(row.repository for row in problems),
    )


def _caveats(
    rows: list[ScoredRow], controls: list[ControlRow], problems: list[ProblemRow]
) -> Iterator[str]:
    if not controls[0].is_isolated:
        yield "Unisolated: answers ran with no sandbox."
    if controls[0].sandbox == "landlock":
        yield Background(
            "With no namespaces: answers could tell which files the host has, but not read them."
        )
    if any(row.is_subset for row in rows):
        yield "Partial: these are a chosen subset of the suite's problems."
    if unproved := uncontrolled_in_words({row.problem_id: row.status for row in controls}):
        yield f"Uncontrolled: {unproved}"
    if weaker := having(controls, assurance="same_program", is_scored=True):
        yield (
            f"Weaker assurance: on {counted(len(weaker), 'problem')} the tests ran in the same "
            "program as the answer, which could have tampered with them."
        )
    if repositories := {row.repository for row in problems if row.repository}:
        these = (
            f"these {len(repositories)} repositories" if len(repositories) > 1 else "one repository"
        )
        if all(row.problem_group for row in problems):
            yield Background("Scope: repositories in general. Each repository counts as one draw.")
        else:
            yield f"Scope: tasks from {these}. The intervals say nothing of other repositories."
    if n_regression := len(having(problems, is_regression=True)):
        yield (
            f"{counted(n_regression, 'problem')} here had errors inspected (regression data), so "
            "take claims from a held-out or dated window, or from `compare`."
        )
    unscored = having(controls, is_scored=False)
    for status in sorted({control.status for control in unscored}):
        ids = [control.problem_id for control in having(unscored, status=status)]
        count, fault = counted(len(ids), "problem"), _EXCLUSIONS.get(status, status)
        yield Background(f"{count} withheld from every entry ({fault}): {abbreviated(ids)}.")


def _exposures(suite: str, night: NightTables) -> Iterator[Exposure]:
    """By id, because another suite may have posed the same problem."""
    ids = {row.problem_id for row in having(night.problems, suite=suite)}
    first: dict[str | None, date] = {}
    for row in sorted(night.exposures, key=lambda row: (row.sent_on, row.provider or "")):
        if row.problem_id in ids:
            first.setdefault(row.provider, row.sent_on)
    return (Exposure(suite=suite, provider=host, since=day) for host, day in first.items())


def _whole_suite(suite: SuiteRow, day: date) -> WindowRow:
    """For a night that was ranked before windows were stored, so that little of it is known."""
    return replace(
        WindowRow.of(dict.fromkeys(WINDOWS.schema.names)),
        run_date=day,
        suite=suite.suite,
        window_id=ALL,
        description=Window(ALL).description,
        n_problems=suite.n_problems,
    )


def _history(
    scoreboards: list[ScoreboardRow], rows: list[LeaderboardRow], effects: list[ErrataEffectRow]
) -> list[HistoryRow]:
    entries = {row.entry.partition("@")[0] for row in rows}
    corrected = {(e.published_date, e.suite, e.entry): e.corrected_pass_at_1 for e in effects}
    return [
        HistoryRow(
            run_date=row.run_date,
            suite=row.suite,
            entry=row.entry,
            config_digest=row.config_digest,
            answers_digest=row.answers_digest,
            status=row.status,
            n_problems=row.n_problems,
            pass_at_1=row.pass_at_1,
            ci_low=row.ci_low,
            ci_high=row.ci_high,
            corrected_pass_at_1=corrected.get((row.run_date, row.suite, row.entry)),
        )
        for row in scoreboards
        if row.entry in entries
    ]
