"""A plan for a night of format 1, which stored none, as far as its tables tell it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from bench_pipeline.config.entries import Entry
from bench_pipeline.config.suites import Suite
from bench_pipeline.errors import BenchError
from bench_pipeline.generation.recorded import recording_for
from bench_pipeline.night.context import Night
from bench_pipeline.night.environments import environment_of, grading_change
from bench_pipeline.night.plan import Plan, PlannedSuite, is_same_entry, planned_entry
from bench_pipeline.night.suites import stored_suites
from bench_pipeline.project import Project
from bench_pipeline.scoring.entries import PlannedEntry
from bench_pipeline.scoring.windows import stored_settings, window_on
from bench_pipeline.tables.corpus import PROBLEMS
from bench_pipeline.tables.registry import REGISTRATIONS
from bench_pipeline.tables.scoring import PASS_AT_K, SCOREBOARD, WINDOWS, ScoreboardRow
from bench_pipeline.verification.controlled_suites import ControlledSuite


def reconstructed_plan(night: Night) -> Plan:
    """Today's settings stand in where the tables agree with them. An entry that bench.toml no
    longer has as it was keeps its rows, and cannot be run again."""
    project, scores = night.project, night.rows(SCOREBOARD)
    names = dict.fromkeys(row.suite for row in night.rows(PROBLEMS))
    suites = stored_suites(night.warehouse, night.day, names)
    entries = [
        _entry(project, [row for row in scores if row.entry == name], suites)
        for name in dict.fromkeys(row.entry for row in scores)
    ]
    log_head = next((row.log_head for row in night.rows(REGISTRATIONS)), None)
    plan = Plan.of(project, [*_suites(project, suites, scores)], _runnable(entries), log_head)
    return plan.model_copy(update={"benchmark": plan.benchmark | _method(night, plan)})


def _suites(
    project: Project, suites: dict[str, ControlledSuite], scores: Sequence[ScoreboardRow]
) -> Iterator[PlannedSuite]:
    todays = {each.id: each for each in project.config.suites}
    for name, suite in suites.items():
        problems, settings = [*suite.problems.values()], todays.get(name)
        is_subset = any(row.is_subset for row in scores if row.suite == name)
        if not settings or (settings.problems is not None) != is_subset:
            subset = [*suite.problems] if is_subset else None
            settings = Suite.model_validate({"id": name, "path": ".", "problems": subset})
        environment = None
        with suppress(BenchError):  # its toolchain may be gone
            if _has_todays_time_limit(project, suite) and not grading_change(project, suite):
                environment = environment_of(project, name, problems)
        yield PlannedSuite.of(settings, project.root, problems, environment)


def _has_todays_time_limit(project: Project, suite: ControlledSuite) -> bool:
    """The setting is a floor, which the problem with the quickest reference rests on."""
    setting = project.config.sandbox.timeout_s
    least = min(
        suite.controls[name].cpu_limit_s / max(setting, problem.time_limit_s or 0)
        for name, problem in suite.problems.items()
    )
    return least == 1


def _entry(
    project: Project, scores: list[ScoreboardRow], suites: dict[str, ControlledSuite]
) -> PlannedEntry:
    first = scores[0]
    stored = PlannedEntry(
        id=first.entry,
        model=first.model,
        harness=first.harness,
        config=first.config,
        suites=tuple(row.suite for row in scores),
        samples=first.samples or 1,
        refresh=first.refresh or "never",
        training_cutoff=first.training_cutoff,
        note=first.note,
        conflict_of_interest=first.conflict_of_interest,
        submitted_by=first.submitted_by,
        answer_files={},
        settings=None,
    )
    with suppress(BenchError):  # it is gone, or its files are
        entry = project.entry(first.entry)
        today = planned_entry(project, entry)
        is_same = is_same_entry(today.model_copy(update={"answer_files": {}}), stored)
        if is_same and all(_has_answers(project, entry, row, suites[row.suite]) for row in scores):
            return today
    return stored


def _has_answers(
    project: Project, entry: Entry, score: ScoreboardRow, suite: ControlledSuite
) -> bool:
    if not entry.is_recorded:
        return True
    (settings,) = (each for each in project.config.suites if each.id == suite.id)
    return (
        recording_for(project, entry, settings, suite.problems.values()).digest
        == score.answers_digest
    )


def _runnable(entries: list[PlannedEntry]) -> list[PlannedEntry]:
    """A router cannot be run without its entries."""
    known = {each.id for each in entries if each.settings}
    return [
        each
        if not each.settings or known >= {*each.settings.get("router", {}).get("entries", ())}
        else each.model_copy(update={"settings": None})
        for each in entries
    ]


def _method(night: Night, today: Plan) -> dict[str, object]:
    windows, ks = night.rows(WINDOWS), {row.k for row in night.rows(PASS_AT_K)}
    method: dict[str, object] = {} if ks == {1, *today.benchmark["k"]} else {"k": sorted(ks)}
    if windows and windows[0].n_nights:  # the oldest nights kept no method
        used, settings = stored_settings(windows), night.project.config.benchmark
        method |= used.model_dump(mode="json", include={"interval", "seed", "min_coverage"})
        if [window_on(night.day, w) for w in used.windows] != [
            window_on(night.day, w) for w in settings.windows
        ]:
            method["window"] = [
                each.model_dump(mode="json", by_alias=True) for each in used.windows
            ]
    return method
