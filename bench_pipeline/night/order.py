"""A night, from top to bottom. `run`, Dagster and the tests all take its stages from here."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from bench_pipeline.config.entries import Entry
from bench_pipeline.config.file import Config
from bench_pipeline.errors import BenchError
from bench_pipeline.generation.interruption import calls_finished_first
from bench_pipeline.night import planning, versions
from bench_pipeline.night.context import Night
from bench_pipeline.night.live_answers import require_all_allowed
from bench_pipeline.night.stage import Phase, Stage, Summary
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
from bench_pipeline.night.threads import side_by_side
from bench_pipeline.tables.generation import GENERATIONS
from bench_pipeline.verification.sharing import sandboxes_kept

SNAPSHOT = Phase(
    "snapshot",
    "corpus",
    "Starts a night. Sensors then run each entry and publish. To backfill, launch this job.",
    [
        Stage(
            "corpus_snapshot",
            snapshot.run,
            works_on="settings",
            tables=snapshot.TABLES,
            code_version=versions.of_settings,
            data_version=versions.of_plan,
        ),
        Stage(
            "controls",
            controls.run,
            ["corpus_snapshot"],
            controls.CHECK,
            waits_for="sandboxes",
            code_version=versions.of_judge,
        ),
    ],
)
EVALUATE = Phase(
    "evaluate",
    "entries",
    "Gets and grades one entry's answers for one night. A sensor then publishes the night.",
    [
        Stage(
            "generations",
            generations.run,
            ["controls"],
            generations.CHECK,
            waits_for="models",
            code_version=versions.of_harness,
        ),
        Stage(
            "verdicts",
            verdicts.run,
            ["generations", "controls"],
            verdicts.CHECK,
            waits_for="sandboxes",
            code_version=versions.of_judge,
        ),
    ],
)
PUBLISH = Phase(
    "publish",
    "results",
    "Scores, ranks and publishes a night. An entry that failed is listed as missing.",
    [
        Stage(
            "scoreboard", scoreboard.run, ["verdicts"], scoreboard.CHECK, tables=scoreboard.TABLES
        ),
        Stage("leaderboard", leaderboard.run, ["scoreboard"], tables=leaderboard.TABLES),
        Stage("registrations", registrations.run, ["leaderboard"], tables=registrations.TABLES),
        Stage("revision", revision.run, ["registrations"], kind=None, tables=revision.TABLES),
        Stage("findings", findings.run, ["revision"], works_on="revision"),
        Stage("site", site.run, ["revision"], works_on="settings", kind=None),
        Stage(
            "router",
            router.run,
            ["site"],
            works_on="revision",
            tables=router.TABLES,
            code_version=versions.of_router,
        ),
        Stage(
            "bench_duckdb",
            database.run,
            ["findings", "router"],
            works_on="settings",
            kind="duckdb",
            is_dated=False,
            data_version=versions.of_warehouse,
        ),
    ],
)
PHASES = (SNAPSHOT, EVALUATE, PUBLISH)
STAGES = [stage for phase in PHASES for stage in phase.stages]

# Runs a phase, for an entry if it has one, and returns what went wrong.
Runner = Callable[[Night, Phase, str | None], list[str]]
# Told of each stage that has ended without an error, and of its entry.
Watcher = Callable[[Stage, str | None, Summary], None]


class EntryFault(NamedTuple):
    entry: str
    message: str

    def __str__(self) -> str:
        return f"{self.entry}: {self.message}"


def run_night(night: Night, run: Runner, only: Collection[str] | None = None) -> list[EntryFault]:
    """Returns what went wrong for single entries. Raises if the night could not be published."""
    with night.project.lock(f"run-{night.day}"), sandboxes_kept():
        # With only some entries, a new snapshot could put every other's results out of date.
        if only and planning.has_controls(night):
            start_entries(night, only)
        elif stopped := run(night, SNAPSHOT, None):
            raise BenchError(stopped[0])
        planned = night.drafting().under_plan()
        config = planned.project.config
        require_all_allowed(planned, only or [entry.id for entry in config.entries])
        faults = [each for turn in turns(config, only) for each in _evaluate(night, run, turn)]
        if stopped := run(night, PUBLISH, None):
            raise BenchError("\n".join([*map(str, faults), *stopped]))
    return faults


def _evaluate(night: Night, run: Runner, entries: Sequence[Entry]) -> list[EntryFault]:
    """Every model is asked at once, so that a slow one holds up no other entry. Grading fills the
    cores by itself, so entries are graded in turn, as their answers come."""
    asking, grading = map(EVALUATE.only, EVALUATE.stages)
    live = [entry.id for entry in entries if not (entry.is_recorded or entry.router)]
    faults: dict[str, list[str]] = {}
    with calls_finished_first():
        answered = side_by_side(lambda name: run(night, asking, name), live)
        for entry in (each for each in entries if each.id not in live):
            faults[entry.id] = run(night, EVALUATE, entry.id)
        for name, unanswered in answered:
            faults[name] = unanswered
            if night.drafting().warehouse.files(GENERATIONS, night.day, name):
                faults[name] += run(night, grading, name)
    return [EntryFault(entry.id, message) for entry in entries for message in faults[entry.id]]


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


def run_directly(
    night: Night, phase: Phase, entry: str | None, watch: Watcher = lambda *told: None
) -> list[str]:
    """A `Runner` that needs no Dagster. As there, what rests on a failed stage is skipped."""
    faults: list[str] = []
    failed: set[str] = set()
    for stage in phase.stages:
        if failed.intersection(stage.after):
            failed.add(stage.name)
            continue
        try:
            summary = stage.run(night, entry)
        except BenchError as error:
            faults.append(str(error))
            failed.add(stage.name)
        else:
            watch(stage, entry, summary)
            if summary.fault and stage.check and stage.check.effect != "warns":
                faults.append(summary.fault)
    return faults
