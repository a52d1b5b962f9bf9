"""Reading a published night as a board: the operator's, or the public one."""

from dataclasses import replace
from datetime import date

from bench_pipeline.board.authorship import noting_authors
from bench_pipeline.board.board import HISTORY_NIGHTS, Board, having
from bench_pipeline.board.night_board import Lineup, NightTables, night_board
from bench_pipeline.board.public_board import made_public, noting_exploratory
from bench_pipeline.errors import BenchError, InputError, abbreviated
from bench_pipeline.night.binding import stored_binding
from bench_pipeline.night.context import Night
from bench_pipeline.night.exposures import exposures_by
from bench_pipeline.night.public_ranks import stored_public_ranks
from bench_pipeline.night.results import stored_ranks, stored_results
from bench_pipeline.redactor import Redactor
from bench_pipeline.registry.binding import Binding
from bench_pipeline.scoring.leaderboard import Ranks
from bench_pipeline.scoring.overall import overall
from bench_pipeline.tables import corpus, generation, scoring, verification
from bench_pipeline.tables.registry import REGISTRATIONS
from bench_pipeline.tables.revisions import REVISION_CHANGES
from bench_pipeline.warehouse.revisions import chain_behind
from bench_pipeline.warehouse.store import Warehouse


def published_night(warehouse: Warehouse, day: date | None) -> date:
    """The latest, if no day is given."""
    if day in warehouse.chain.latest and day and not warehouse.current(day):
        raise BenchError(f"files of {day} are lost. `bench-pipeline warehouse verify` names them.")
    nights = warehouse.dates(scoring.LEADERBOARD)
    if not nights or (day and day not in nights):
        others = (
            f" These have one: {abbreviated([str(each) for each in nights[::-1]])}."
            if nights
            else ""
        )
        night, flag = (f"for {day}", f" --date {day}") if day else ("yet", "")
        raise InputError(
            f"there is no leaderboard {night}. Make it with `bench-pipeline run{flag}`.{others}"
        )
    return day or nights[-1]


def operator_board(warehouse: Warehouse, day: date | None) -> Board:
    """Every entry, unredacted. It needs no project, so it is shown while bench.toml is broken."""
    day = published_night(warehouse, day)
    lineup = Lineup(warehouse.rows(scoring.SCOREBOARD, day), [], is_whole=True)
    board = _board(None, lineup, stored_ranks(warehouse, day), warehouse, day)
    board = _with_changes(board, warehouse, day, "all")
    return noting_exploratory(board, warehouse.rows(REGISTRATIONS, day))


def public_board(night: Night, binding: Binding | None = None) -> Board:
    """Every registered entry and no other, redacted. Give the night's binding if it is at hand."""
    day = published_night(night.warehouse, night.day)
    binding = binding or stored_binding(night)
    lineup, ranks = stored_public_ranks(night, binding)
    if not (lineup.scoreboard or lineup.absentees):
        raise BenchError(f"no suite of {day} is registered. Run `bench-pipeline register` first.")
    settings = night.plan.benchmark if night.plan else night.project.config.benchmark.model_dump()
    board = _board(settings["name"], lineup, ranks, night.warehouse, day)
    board = replace(board, description=settings.get("description"))
    board = _with_changes(board, night.warehouse, day, "public")
    return made_public(board, binding, Redactor(night.project))


def held_out_ids(warehouse: Warehouse, day: date) -> set[str]:
    """On that night or now, and in any suite, because suites may pose the same problem."""
    warehouse = warehouse.with_unpublished()
    days = {day, *warehouse.dates(corpus.PROBLEMS)[-1:]}
    held_out = warehouse.read_nights(corpus.PROBLEMS, days, split=["held_out"])
    return set(held_out["problem_id"].to_pylist())


def _board(
    name: str | None, lineup: Lineup, ranks: Ranks, warehouse: Warehouse, day: date
) -> Board:
    night = _tables(warehouse, day)
    board = noting_authors(night_board(name, lineup, ranks, night), night.problems, night.controls)
    # Format 1 took no account of groups, and what it published stays.
    if len(board.suites) < 2 or board.windows[0].n_groups is None or not lineup.scoreboard:
        return board
    results = stored_results(warehouse, day, lineup.scoreboard, lineup.absentees)
    found = overall([*results.values()], board.windows, board.rows)
    return replace(board, overall=found.rows, linked_problems=found.links)


def _with_changes(board: Board, warehouse: Warehouse, day: date, kind: str) -> Board:
    return replace(
        board, revision_changes=having(warehouse.rows(REVISION_CHANGES, day), board=kind)
    )


def _tables(warehouse: Warehouse, day: date) -> NightTables:
    nights = [each for each in warehouse.dates(scoring.LEADERBOARD) if each <= day]
    held_out = held_out_ids(warehouse, day)
    return NightTables(
        day=day,
        problems=warehouse.rows(corpus.PROBLEMS, day),
        controls=warehouse.rows(verification.CONTROLS, day),
        errata=warehouse.rows(corpus.ERRATA, day),
        errata_effects=warehouse.rows(scoring.ERRATA_EFFECTS, day),
        failure_classes=warehouse.rows(verification.FAILURE_CLASSES, day),
        funnel=warehouse.rows(scoring.FUNNEL, day),
        notices=warehouse.rows(generation.NOTICES, day),
        pass_at_k=warehouse.rows(scoring.PASS_AT_K, day),
        reliability=warehouse.rows(scoring.RELIABILITY, day),
        recent_scoreboards=warehouse.nights(scoring.SCOREBOARD, nights[-HISTORY_NIGHTS:]),
        held_out_ids=held_out,
        exposures=exposures_by(warehouse, day, held_out),
        revisions=[
            row
            for row in chain_behind(warehouse, day)
            if row.run_date == day or row.status in ("lost", "write_off")
        ],
    )
