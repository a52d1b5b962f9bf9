"""A night's board as strangers see it: every registered entry and no other, redacted."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from bench_pipeline.board.board import Board, HistoryRow, RegistrationSummary, having
from bench_pipeline.board.night_board import Absentee, Lineup
from bench_pipeline.board.redaction import redacted
from bench_pipeline.errors import abbreviated, counted
from bench_pipeline.redactor import Redactor
from bench_pipeline.registry.amendments import amendment_in_words
from bench_pipeline.registry.binding import Binding
from bench_pipeline.registry.history import EntryKey, LoggedEntry
from bench_pipeline.tables.registry import RegistrationRow
from bench_pipeline.tables.scoring import LeaderboardRow, ScoreboardRow

EXPLORATORY = "Exploratory: this run was not registered beforehand."
_NOT_RUN = "it is registered, and was not run as registered"


def public_lineup(binding: Binding, scoreboard: Sequence[ScoreboardRow]) -> Lineup:
    entries, suites = binding.public_entries, {row.suite for row in scoreboard}
    run = {(each.suite, each.entry) for each in entries if each.is_run}
    shown = [row for row in scoreboard if (row.suite, row.entry) in run]
    absent = [_absentee(each) for each in binding.not_run if each.suite in suites]
    return Lineup(shown, absent, is_whole=len(shown) == len(scoreboard) and not absent)


def made_public(board: Board, binding: Binding, redactor: Redactor) -> Board:
    """`board` is of the `public_lineup`."""
    board = redacted(replace(board, registrations=binding.public_entries), redactor)
    return replace(
        board,
        suites=[
            replace(suite, caveats=[*_caveats(board, binding, suite.suite), *suite.caveats])
            for suite in board.suites
        ],
        rows=[_labelled(row, board.registrations) for row in board.rows],
        history=_own_history(board.history, binding) if binding.log else board.history,
        registration=_summary(binding),
    )


def noting_exploratory(board: Board, entries: Sequence[RegistrationRow]) -> Board:
    """The operator's board, which ranks every entry, saying which of them the public one lacks."""

    def caveats(suite: str) -> Iterable[str]:
        if all(row.status == "exploratory" for row in entries):
            yield EXPLORATORY
            return
        if departures := entries[0].departures:
            yield _departed(departures)
        if others := [row.entry for row in having(entries, suite=suite, status="exploratory")]:
            yield f"Exploratory, so not on the public board: {abbreviated(others)}."

    suites = [replace(each, caveats=[*caveats(each.suite), *each.caveats]) for each in board.suites]
    return replace(board, suites=suites)


def _departed(departures: Sequence[str]) -> str:
    return f"Exploratory: the night is not as registered: {'; '.join(departures)}."


def _absentee(entry: LoggedEntry) -> Absentee:
    return Absentee(
        suite=entry.suite,
        entry=entry.entry,
        model=entry.model,
        harness=entry.harness,
        config_digest=entry.config_digest,
        answers_digest=entry.answers_digest,
        samples=entry.samples,
        refresh=entry.refresh,
        training_cutoff=entry.training_cutoff,
        conflict_of_interest=entry.conflict_of_interest,
        submitted_by=entry.submitted_by,
        status="missing",
        status_reason=entry.withdrawn_reason or _NOT_RUN,
    )


def _labelled(row: LeaderboardRow, registrations: list[RegistrationRow]) -> LeaderboardRow:
    (entry,) = having(registrations, suite=row.suite, entry=row.entry)
    if entry.withdrawn_reason and not entry.is_run:
        reason = f"withdrawn: {entry.withdrawn_reason.rstrip('.')}"
        if entry.last_pass_at_1 is not None:
            reason += f". It scored {entry.last_pass_at_1:.1%} on {entry.last_run_date}"
        return replace(row, unranked_reason=reason)
    return row


def _own_history(history: list[HistoryRow], binding: Binding) -> list[HistoryRow]:
    """A withdrawn entry keeps its past scores. An unregistered one under the same id has none."""
    names = {EntryKey.of(row): row.entry for row in binding.public_entries}
    for each in (entry for record in binding.log.registrations[::-1] for entry in record.entries):
        if each.extends and EntryKey.of(each) in names:
            names[EntryKey.of(each)._replace(answers_digest=each.extends)] = names[
                EntryKey.of(each)
            ]
    return [replace(row, entry=name) for row in history if (name := names.get(EntryKey.of(row)))]


def _caveats(board: Board, binding: Binding, suite: str) -> Iterator[str]:
    if not binding.log:
        yield EXPLORATORY
    elif binding.departures:
        yield _departed(binding.departures)
    entries = having(board.registrations, suite=suite)
    if late := [row.entry for row in entries if row.is_late]:
        yield f"Registered after results existed: {abbreviated(late, 30)}."
    latest = binding.log.registrations[-1:]
    if n_late := sum(each.is_late for record in latest for each in record.problems(suite)):
        yield f"{counted(n_late, 'problem')} had been in a run before being registered."
    amendments = having(binding.log.amendments, has_results=True)
    if own := [amendment_in_words(each) for each in amendments if each.suite in (None, suite)]:
        yield f"Amended after results existed: {abbreviated(own[::-1], 5, '; ')}."
    for row in entries:
        if row.conflict_of_interest:
            yield f"Conflict of interest, {row.entry}: {row.conflict_of_interest}"
        if row.withdrawn_reason and row.is_run:
            yield f"{row.entry} is withdrawn: {row.withdrawn_reason}"


def _summary(binding: Binding) -> RegistrationSummary:
    latest = binding.log.registrations[-1] if binding.log else None
    return RegistrationSummary(
        status="registered" if binding.is_registered else "exploratory",
        departures=binding.departures,
        signing_key=latest.signing_key if latest else None,
        log_head=binding.log.head,
        n_records=len(binding.log),
        amendments=binding.log.amendments,
        hypothesis=latest.hypothesis if latest else None,
        comparisons=latest.plan.comparisons if latest else [],
        nights=latest.nights if latest else None,
    )
