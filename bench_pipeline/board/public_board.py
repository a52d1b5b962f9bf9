"""A night's board as strangers see it: every registered entry and no other, redacted."""

from collections.abc import Iterator
from dataclasses import replace

from bench_pipeline.board.board import Board, having
from bench_pipeline.board.night_board import filled, load_board, retyped
from bench_pipeline.board.redaction import redacted
from bench_pipeline.errors import BenchError, abbreviated, counted
from bench_pipeline.project import Project, parse_date
from bench_pipeline.recompute.history import DECLARED, amendment_in_words, amendments_of, entry_key
from bench_pipeline.registry.binding import Standing
from bench_pipeline.registry.log import logged_problems
from bench_pipeline.registry.variants import Variant
from bench_pipeline.tables.registry import REGISTRATIONS
from bench_pipeline.tables.scoring import SCOREBOARD
from bench_pipeline.warehouse.store import Row, Warehouse

EXPLORATORY = "Exploratory: this run was not registered beforehand."
_NOT_RUN = "it is registered, and was not run as registered"


def public_board(project: Project, standing: Standing) -> Board:
    warehouse, day, entries = project.warehouse, standing.day, standing.public_entries
    scoreboard = warehouse.dicts(SCOREBOARD, day)
    run = {(row["suite"], row["entry"]) for row in entries if row["is_run"]}
    suites = {row["suite"] for row in scoreboard}
    shown = [row for row in scoreboard if (row["suite"], row["entry"]) in run]
    shown += [
        _absent(row, standing) for row in entries if row["suite"] in suites and not row["is_run"]
    ]
    if not shown:
        raise BenchError(f"no suite of {day} is registered. Run `bench-pipeline register` first.")
    name = project.config.benchmark.name
    board = load_board(warehouse, day, name, None if shown == scoreboard else shown)
    head = {"run_date": day, "log_head": standing.records[-1]["id"] if standing.records else None}
    listed = [
        {name: row.get(name) for name in REGISTRATIONS.schema.names} | head for row in entries
    ]
    board = redacted(replace(board, registrations=listed), project, day)
    board = replace(
        board,
        suites=[
            suite | {"caveats": [*_caveats(board, standing, suite["suite"]), *suite["caveats"]]}
            for suite in board.suites
        ],
        rows=[_labelled(row, board.registrations) for row in board.rows],
        history=_own_history(board.history, standing) if standing.records else board.history,
        registration=_summary(standing),
    )
    return retyped(board)


def with_standing(board: Board, warehouse: Warehouse) -> Board:
    """The operator's board, which ranks every entry, saying which of them the public one lacks."""
    entries = warehouse.dicts(REGISTRATIONS, board.run_date)
    caveats = {}
    for name in (suite["suite"] for suite in board.suites):
        others = [row["entry"] for row in having(entries, suite=name, status="exploratory")]
        if all(row["status"] == "exploratory" for row in entries):
            caveats[name] = [EXPLORATORY]
        elif others:
            caveats[name] = [f"Exploratory, so not on the public board: {abbreviated(others)}."]
    suites = [s | {"caveats": [*caveats.get(s["suite"], ()), *s["caveats"]]} for s in board.suites]
    return retyped(replace(board, suites=suites))


def _absent(entry: Row, standing: Standing) -> Row:
    kept = ("suite", "entry", "model", "harness", *DECLARED)
    cutoff = entry["training_cutoff"] and parse_date(entry["training_cutoff"])
    row = {name: entry[name] for name in (*kept, *Variant._fields)} | {"training_cutoff": cutoff}
    reason = entry["withdrawn_reason"] or _NOT_RUN
    (score,) = filled(
        SCOREBOARD, [row], run_date=standing.day, status="missing", status_reason=reason
    )
    return score


def _labelled(row: Row, registrations: list[Row]) -> Row:
    (entry,) = having(registrations, suite=row["suite"], entry=row["entry"])
    if entry["withdrawn_reason"] and not entry["is_run"]:
        reason = f"withdrawn: {entry['withdrawn_reason'].rstrip('.')}"
        if entry["last_pass_at_1"] is not None:
            reason += f". It scored {entry['last_pass_at_1']:.1%} on {entry['last_run_date']}"
        return row | {"unranked_reason": reason}
    return row


def _own_history(history: list[Row], standing: Standing) -> list[Row]:
    """A withdrawn entry keeps its past scores. An unregistered one under the same id has none."""
    names = {entry_key(row): row["entry"] for row in standing.public_entries}
    for each in (entry for record in standing.registrations[::-1] for entry in record["entries"]):
        if each["extends"] and entry_key(each) in names:
            names[entry_key(each | {"answers_digest": each["extends"]})] = names[entry_key(each)]
    return [row | {"entry": name} for row in history if (name := names.get(entry_key(row)))]


def _caveats(board: Board, standing: Standing, suite: str) -> Iterator[str]:
    if not standing.records:
        yield EXPLORATORY
    elif standing.departures:
        yield f"Exploratory: the night is not as registered: {'; '.join(standing.departures)}."
    entries = having(board.registrations, suite=suite)
    if late := [row["entry"] for row in entries if row["is_late"]]:
        yield f"Registered after results existed: {abbreviated(late, 30)}."
    if n_late := len(having(logged_problems(standing.registrations[-1:], suite), is_late=True)):
        yield f"{counted(n_late, 'problem')} had been in a run before being registered."
    amendments = having(amendments_of(standing.records), has_results=True)
    if own := [amendment_in_words(each) for each in amendments if each["suite"] in (None, suite)]:
        yield f"Amended after results existed: {abbreviated(own[::-1], 5, '; ')}."
    for row in entries:
        if row["conflict_of_interest"]:
            yield f"Conflict of interest, {row['entry']}: {row['conflict_of_interest']}"
        if row["withdrawn_reason"] and row["is_run"]:
            yield f"{row['entry']} is withdrawn: {row['withdrawn_reason']}"


def _summary(standing: Standing) -> Row:
    latest = standing.registrations[-1] if standing.records else {}
    return {
        "status": "registered" if standing.is_registered else "exploratory",
        "departures": standing.departures,
        "signing_key": latest.get("signing_key"),
        "log_head": standing.records[-1]["id"] if standing.records else None,
        "n_records": len(standing.records),
        "amendments": amendments_of(standing.records),
        "hypothesis": latest.get("hypothesis"),
        "comparisons": latest["plan"]["comparisons"] if latest else [],
    }
