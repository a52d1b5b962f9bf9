"""A night, from top to bottom. `run`, Dagster and the tests all take its stages from here."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from bench_pipeline.config.entries import Entry
from bench_pipeline.config.file import Config
from bench_pipeline.errors import BenchError
from bench_pipeline.night import planning
from bench_pipeline.night.context import Night
from bench_pipeline.night.live_answers import require_all_allowed
from bench_pipeline.night.stage import Phase, Stage
from bench_pipeline.night.stages import (
    controls,
    database,
    findings,
    generations,
    leaderboard,
    registrations,
    revision,
    router,
    scoreboard,
    site,
    snapshot,
    verdicts,
)

SNAPSHOT = Phase(
    "snapshot",
    "corpus",
    "Starts a night; sensors then run every entry and publish. Backfill this job.",
    [
        Stage("corpus_snapshot", snapshot.run, works_on="settings"),
        Stage("controls", controls.run, ["corpus_snapshot"], controls.CHECK),
    ],
)
EVALUATE = Phase(
    "evaluate",
    "entries",
    "One entry on one night. The night is published again when it ends.",
    [
        Stage("generations", generations.run, ["controls"], generations.CHECK),
        Stage("verdicts", verdicts.run, ["generations", "controls"], verdicts.CHECK),
    ],
)
PUBLISH = Phase(
    "publish",
    "results",
    "Scores and ranks whatever a night's entries have produced.",
    [
        Stage("scoreboard", scoreboard.run, ["verdicts"], scoreboard.CHECK),
        Stage("leaderboard", leaderboard.run, ["scoreboard"]),
        Stage("registrations", registrations.run, ["leaderboard"]),
        Stage("revision", revision.run, ["registrations"], kind=None),
        Stage("findings", findings.run, ["revision"], works_on="revision"),
        Stage("site", site.run, ["revision"], works_on="settings", kind=None),
        Stage("router", router.run, ["site"], works_on="revision"),
        Stage(
            "bench_duckdb",
            database.run,
            ["findings", "router"],
            works_on="settings",
            kind="duckdb",
            is_dated=False,
        ),
    ],
)
PHASES = (SNAPSHOT, EVALUATE, PUBLISH)

# Runs a phase, for an entry if it has one, and returns what went wrong.
Runner = Callable[[Night, Phase, str | None], list[str]]


class EntryFault(NamedTuple):
    entry: str
    message: str

    def __str__(self) -> str:
        return f"{self.entry}: {self.message}"


def run_night(night: Night, run: Runner, only: Collection[str] | None = None) -> list[EntryFault]:
    """Returns what went wrong for single entries. Raises if the night could not be published."""
    with night.project.lock(f"run-{night.day}"):
        # With only some entries, a new snapshot could put every other's results out of date.
        if only and planning.has_controls(night):
            start_entries(night, only)
        elif stopped := run(night, SNAPSHOT, None):
            raise BenchError(stopped[0])
        planned = night.drafting().under_plan()
        config = planned.project.config
        require_all_allowed(planned, only or [entry.id for entry in config.entries])
        faults = [
            EntryFault(entry.id, message)
            for turn in turns(config, only)
            for entry in turn
            for message in run(night, EVALUATE, entry.id)
        ]
        if stopped := run(night, PUBLISH, None):
            raise BenchError("\n".join([*map(str, faults), *stopped]))
    return faults


def start_entries(night: Night, names: Collection[str]) -> None:
    """What stands in for the phase `snapshot` when only these entries are run again."""
    planning.check_warehouse(night)
    with night.turn():
        planning.plan_entries(night, names)


def turns(
    config: Config, only: Collection[str] | None = None
) -> tuple[Sequence[Entry], Sequence[Entry]]:
    """The entries that answer for themselves, and then the routers. A router replays its entries'
    answers, so it runs whenever any of them does."""
    by_id = {entry.id: entry for entry in config.entries}
    names = [*by_id] if only is None else only
    routers = [
        entry
        for entry in config.entries
        if entry.router and {entry.id, *entry.router.entries}.intersection(names)
    ]
    return [by_id[name] for name in names if name in by_id and not by_id[name].router], routers


def run_directly(night: Night, phase: Phase, entry: str | None) -> list[str]:
    """A `Runner` that needs no Dagster. As there, what rests on a failed stage is skipped."""
    faults: list[str] = []
    failed: set[str] = set()
    for stage in phase.stages:
        if failed.intersection(stage.after):
            failed.add(stage.name)
            continue
        try:
            fault = stage.run(night, entry).fault
        except BenchError as error:
            faults.append(str(error))
            failed.add(stage.name)
        else:
            if fault and stage.check and stage.check.effect != "warns":
                faults.append(fault)
    return faults
