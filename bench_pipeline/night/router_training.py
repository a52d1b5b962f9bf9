"""Reading a night's answers for the router, and keeping the policies that are trained on them."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import date
from pathlib import Path

import pyarrow as pa

from bench_pipeline.config.entries import Entry
from bench_pipeline.config.suites import Suite
from bench_pipeline.digests import digest
from bench_pipeline.errors import InputError
from bench_pipeline.files import read_text
from bench_pipeline.files.atomic import replacing
from bench_pipeline.generation.harnesses.example_files import suite_examples
from bench_pipeline.generation.identity import ROUTER_VERSION, config_digest
from bench_pipeline.night.context import Night
from bench_pipeline.night.results import stored_observations
from bench_pipeline.night.suites import stored_suites
from bench_pipeline.progress import Listener
from bench_pipeline.project import Project, parse_date
from bench_pipeline.routing.candidates import candidates
from bench_pipeline.routing.measurements import MOST_CHECKED, GradedAnswer, Measurements
from bench_pipeline.routing.policies import Policies
from bench_pipeline.routing.visible_checks import VisibleChecks
from bench_pipeline.scoring.observations import PinnedEntry
from bench_pipeline.tables.generation import GENERATIONS, TEXTS
from bench_pipeline.tables.routing import VISIBLE_CHECKS
from bench_pipeline.tables.scoring import LEADERBOARD, SCOREBOARD
from bench_pipeline.verification.controlled_suites import ControlledSuite
from bench_pipeline.verification.controls import require_enough
from bench_pipeline.warehouse.opening import open_warehouse


def scored_night(project: Project, wanted: date | str | None, listener: Listener) -> Night:
    """The latest, unless another is named."""
    day = parse_date(wanted) if isinstance(wanted, str) else wanted
    nights = open_warehouse(project).dates(LEADERBOARD)
    if not nights or (day and day not in nights):
        night = f"for {day}" if day else "yet"
        raise InputError(f"there are no results {night}. Make them with `bench-pipeline run`.")
    return Night(project, day or nights[-1], listener)


def measure_candidates(night: Night, suite: Suite, is_checked: bool = True) -> Measurements:
    if not (entries := candidates(night.project.config, suite)):
        raise InputError(f"no entry answers the suite {suite.id!r}. Name another with --suite.")
    return measure(night, suite, entries, is_checked)


def measure(
    night: Night, settings: Suite, entries: Sequence[Entry], is_checked: bool
) -> Measurements:
    # This suite alone, for bench.toml may have gained another since that night.
    (suite,) = stored_suites(night.warehouse, night.day, [settings.id]).values()
    require_enough(settings.id, suite.controls, night.project.config.benchmark.max_withheld)
    answers: dict[tuple[str, str], list[GradedAnswer]] = defaultdict(list)
    for entry in entries:
        observed = stored_observations(night.warehouse, night.day, PinnedEntry.of(entry), suite)
        graded = observed[observed["passed"].notna()].sort_values("sample")
        rows = GENERATIONS.from_arrow(pa.Table.from_pandas(graded, GENERATIONS.schema))
        for row, passed in zip(rows, graded["passed"], strict=True):
            answers[entry.id, row.problem_id].append(GradedAnswer(row, bool(passed)))
    if is_checked:
        _check(night, settings, suite, [a for own in answers.values() for a in own[:MOST_CHECKED]])
    problems = [problem for _, problem in sorted(suite.scored.items())]
    return Measurements.of(night.day, settings.id, entries, problems, answers)


def _check(
    night: Night, settings: Suite, suite: ControlledSuite, answers: list[GradedAnswer]
) -> None:
    """Gives each answer `looks_right`. A sandbox starts only if some answer is new."""
    examples = suite_examples(settings, suite.problems.values())
    checks = VisibleChecks(night.project, settings, suite, examples)
    keys = [checks.key(each.row) for each in answers]
    known = night.warehouse.find(VISIBLE_CHECKS, set(keys))
    if new := {key: each.row for key, each in zip(keys, answers, strict=True) if key not in known}:
        texts = night.warehouse.find_all(TEXTS, {row.text_digest for row in new.values()})
        rows = checks.run(new, texts, night.listener)
        night.warehouse.add(VISIBLE_CHECKS, rows)
        known |= {row.check_digest: row for row in rows}
    for key, answer in zip(keys, answers, strict=True):
        answer.looks_right = known[key].outcome == "pass"


def policy_path(night: Night, suite: Suite) -> Path:
    """The file is never published."""
    return night.project.warehouse_folder / "router" / str(night.day) / f"{suite.id}.json"


def train(night: Night, suite: Suite, measured: Measurements, wanted: Collection[str]) -> Policies:
    policies = Policies.fit(measured, wanted, night.project.config.benchmark.min_coverage)
    stored = {"inputs_digest": _inputs(night, suite)} | policies.plain()
    with night.project.lock("router"), replacing(policy_path(night, suite)) as draft:
        draft.write_text(json.dumps(stored, allow_nan=False, separators=(",", ":")) + "\n")
    return policies


def stored_policies(night: Night, suite: Suite) -> Policies | None:
    """None unless they are whole, and were trained on what the project now holds."""
    try:
        stored = json.loads(policy_path(night, suite).read_text())
        return Policies.of(stored) if stored["inputs_digest"] == _inputs(night, suite) else None
    except (FileNotFoundError, ValueError, LookupError, TypeError):
        return None


def _inputs(night: Night, suite: Suite) -> str:
    config, scores = night.project.config, night.warehouse.files(SCOREBOARD, night.day)
    return digest(
        [
            ROUTER_VERSION,
            [hashlib.sha256(path.read_bytes()).hexdigest() for path in scores],
            [[each.id, config_digest(each), each.is_local] for each in candidates(config, suite)],
            suite.examples and read_text(suite.examples),
            config.benchmark.min_coverage,
        ]
    )
