"""The work of `compare`, which imports it late: a sentence, or with a margin a gate."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import typer

from bench_pipeline.cli.console import complain
from bench_pipeline.files import writing
from bench_pipeline.importers.gathering import gather
from bench_pipeline.importers.sources import result_rows
from bench_pipeline.night.commands.comparisons import compare_on_night
from bench_pipeline.night.commands.sides import matchups, sides_named
from bench_pipeline.scoring import head_to_head
from bench_pipeline.scoring.gate import Matchup, gate, require_margin
from bench_pipeline.scoring.head_to_head import HeadToHead
from bench_pipeline.terminal.gate_comment import gate_comment
from bench_pipeline.terminal.tables import print_line
from bench_pipeline.warehouse.opening import open_warehouse

# What JSON says of where a suite's figures come from.
_Place = Callable[[str], dict[str, object]]


@dataclass(frozen=True)
class Question:
    first: str
    second: str
    margin: float | None
    as_json: bool

    def __post_init__(self) -> None:
        if self.margin is not None:
            require_margin(self.margin)


def in_files(
    asked: Question, paths: Sequence[Path], metric: str | None, warn: Callable[[str], None]
) -> None:
    rows, names = result_rows(paths, metric, warn), (asked.first, asked.second)
    if asked.margin is None:
        found = head_to_head.in_results(gather(rows, None, warn).results, *names)
        _print_sentences(asked, {"": found}, lambda suite: {})
        return
    # A problem that only other entries have is not one that these two lack.
    every, wanted = [*rows], {name.casefold() for name in names}
    head_to_head.require_entries(*names, {row.entry for row in every})
    results = gather((row for row in every if row.entry.casefold() in wanted), None, warn).results
    _gate(asked, asked.margin, {"": Matchup.within(results, *names)}, lambda suite: {}, None)


def in_project(
    asked: Question, folder: Path, night: str | None, suite: str | None, window: str | None
) -> None:
    warehouse = open_warehouse(folder)
    a, b = sides_named(warehouse, asked.first, asked.second, night)

    def place(name: str) -> dict[str, object]:
        other = {} if a.day == b.day else {"run_date_b": b.day}
        return {"run_date": a.day, **other, "suite": name, "window_id": window}

    if asked.margin is not None:
        found = matchups(a, b, suite, window)
        for name in (each for each in b.scores if each not in a.results and not suite):
            complain("warning", f"{a.day} has no suite {name}, so the gate leaves it out.")
        nights = f"night of {a.day}" if a.day == b.day else f"nights of {a.day} and {b.day}"
        scope = f"From the {nights}{f', in the window {window}' if window else ''}."
        _gate(asked, asked.margin, found, place, scope)
    elif a.day == b.day:
        on_board = compare_on_night(warehouse, a.day, a.entry, b.entry, suite, window)
        _print_sentences(asked, on_board, place)
    else:  # two nights have no shared leaderboard, so no correction applies
        sentences = {
            name: head_to_head.in_window(each.results, each.window, a.label, b.label)
            for name, each in matchups(a, b, suite, window).items()
            if name in a.scores
        }
        _print_sentences(asked, sentences, place)


def _print_sentences(asked: Question, found: Mapping[str, HeadToHead], place: _Place) -> None:
    if asked.as_json:
        print(writing.as_json([place(name) | each.cells() for name, each in found.items()]))
        return
    for name, each in found.items():
        print_line((f"{name}: " if len(found) > 1 else "") + each.sentence)


def _gate(
    asked: Question, margin: float, found: Mapping[str, Matchup], place: _Place, scope: str | None
) -> None:
    """Every suite must pass, which needs no correction: each more only makes passing harder."""
    gates = {name: gate(each, margin) for name, each in found.items()}
    if asked.as_json:
        print(writing.as_json([place(name) | each.cells() for name, each in gates.items()]))
    else:
        print_line(gate_comment(gates, scope))
    if not all(each.passed for each in gates.values()):
        raise typer.Exit(1)
