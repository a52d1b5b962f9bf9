"""A night's trained policies, kept as JSON under warehouse/router. They are never published."""

import hashlib
import json
from collections.abc import Collection
from datetime import date
from pathlib import Path

from bench_pipeline.config.suites import Suite
from bench_pipeline.digests import digest
from bench_pipeline.errors import InputError
from bench_pipeline.files import read_text
from bench_pipeline.files.atomic import replacing
from bench_pipeline.generation.identity import ROUTER_VERSION, config_digest
from bench_pipeline.progress import Listener
from bench_pipeline.project import Project
from bench_pipeline.routing.measurements import Measurements
from bench_pipeline.routing.policies import Policies
from bench_pipeline.routing.stored_answers import candidates, measure
from bench_pipeline.tables.scoring import SCOREBOARD


def policy_path(project: Project, day: date, suite: Suite) -> Path:
    return project.warehouse.root / "router" / str(day) / f"{suite.id}.json"


def measure_candidates(
    project: Project, day: date, suite: Suite, listener: Listener, is_checked: bool = True
) -> Measurements:
    if not (entries := candidates(project, suite)):
        raise InputError(f"no entry answers the suite {suite.id!r}. Name another with --suite.")
    return measure(project, day, suite, entries, listener, is_checked)


def train(
    project: Project, suite: Suite, measured: Measurements, wanted: Collection[str]
) -> Policies:
    policies = Policies.fit(measured, wanted, project.config.benchmark.min_coverage)
    stored = {"inputs_digest": _inputs(project, measured.run_date, suite)} | policies.plain()
    path = policy_path(project, measured.run_date, suite)
    with project.warehouse.lock("router"), replacing(path) as draft:
        draft.write_text(json.dumps(stored, allow_nan=False, separators=(",", ":")) + "\n")
    return policies


def stored_policies(project: Project, day: date, suite: Suite) -> Policies | None:
    """None unless they are whole, and were trained on what the project now holds."""
    try:
        stored = json.loads(policy_path(project, day, suite).read_text())
        is_current = stored["inputs_digest"] == _inputs(project, day, suite)
        return Policies.of(stored) if is_current else None
    except (FileNotFoundError, ValueError, LookupError, TypeError):
        return None


def _inputs(project: Project, day: date, suite: Suite) -> str:
    scores = project.warehouse.files(SCOREBOARD, day)
    return digest(
        [
            ROUTER_VERSION,
            [hashlib.sha256(path.read_bytes()).hexdigest() for path in scores],
            [[each.id, config_digest(each), each.is_local] for each in candidates(project, suite)],
            suite.examples and read_text(suite.examples),
            project.config.benchmark.min_coverage,
        ]
    )
