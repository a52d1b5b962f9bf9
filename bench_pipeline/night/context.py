"""A night: a project on one date, and the tables that its stages read and write."""

from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from typing import Any, Protocol

from bench_pipeline.errors import BenchError
from bench_pipeline.files.atomic import locked
from bench_pipeline.night.plan import Plan
from bench_pipeline.night.suites import stored_suites
from bench_pipeline.progress import Listener
from bench_pipeline.project import Project
from bench_pipeline.tables.catalog import TABLES
from bench_pipeline.tables.corpus import PROBLEMS
from bench_pipeline.tables.schema import R, Table
from bench_pipeline.tables.verification import CONTROLS
from bench_pipeline.verification.controlled_suites import ControlledSuite
from bench_pipeline.verification.controls import require_enough
from bench_pipeline.warehouse.manifests import StoredFile
from bench_pipeline.warehouse.opening import open_warehouse
from bench_pipeline.warehouse.store import Warehouse


class Tables(Protocol):
    """What a stage's function returns: a NamedTuple of rows, with a field for each table."""

    def _asdict(self) -> Mapping[str, Iterable[Any]]: ...


@dataclass
class Night:
    """As it is published, unless it comes from `drafting`."""

    project: Project
    day: date
    listener: Listener = field(default_factory=Listener)
    # Why a night that is closed is to get a new plan.
    revise: str | None = None
    view: Warehouse | None = None
    # What is slow to make, by the files that it was made from. A night's views share it.
    memo: dict[object, Any] = field(default_factory=dict)

    @cached_property
    def warehouse(self) -> Warehouse:
        return self.view or open_warehouse(self.project)

    def drafting(self) -> "Night":
        return replace(self, view=self.warehouse.drafting(self.day))

    def published(self) -> "Night":
        return replace(self, view=self.warehouse.drafting())

    def under_plan(self) -> "Night":
        """With the settings of its plan in place of today's."""
        if not (plan := self.plan):
            return self
        if (key := (Project, id(plan))) not in self.memo:
            self.memo[key] = plan.applied_to(self.project)
        return replace(self, project=self.memo[key], view=self.warehouse)

    def turn(self, is_shared: bool = False) -> AbstractContextManager[None]:
        """Entries work on a draft side by side. Whatever else changes it does so alone."""
        return locked(self.warehouse.root / ".locks" / f"night-{self.day}", is_shared)

    @property
    def plan(self) -> Plan | None:
        """None before it is started, and for a night that was stored in format 1."""
        if not (path := self.warehouse.plan_file(self.day)):
            return None
        if path not in self.memo:
            self.memo[path] = Plan.model_validate_json(path.read_bytes())
        plan: Plan = self.memo[path]
        return plan

    def required_plan(self) -> Plan:
        if not (plan := self.plan):
            raise BenchError(f"{self.day} has no plan. Materialize corpus_snapshot first.")
        return plan

    @property
    def suites(self) -> dict[str, ControlledSuite]:
        """Every later stage starts here, because an asset check does not bind a run made alone."""
        config, files = self.project.config, self.warehouse.files
        names = tuple(suite.id for suite in config.suites)
        if (
            key := (names, *files(PROBLEMS, self.day), *files(CONTROLS, self.day))
        ) not in self.memo:
            self.memo[key] = stored_suites(self.warehouse, self.day, names)
        suites: dict[str, ControlledSuite] = self.memo[key]
        for name, suite in suites.items():
            require_enough(name, suite.controls, config.benchmark.max_withheld)
        return suites

    @property
    def controls_fault(self) -> str | None:
        """Why answers cannot be graded on its suites, if they cannot."""
        try:
            _ = self.suites
        except BenchError as error:
            return str(error)
        return None

    def rows(self, table: Table[R], entry: str | None = None) -> list[R]:
        return self.warehouse.rows(table, self.day, entry)

    def store(self, tables: Tables, entry: str | None = None) -> None:
        """Into the night's draft, all or none."""
        parts: dict[str, StoredFile] = {}
        for name, rows in tables._asdict().items():
            parts |= self.warehouse.record(TABLES[name], rows, self.day, entry)
        self.warehouse.edit_draft(self.day, lambda draft: {"parts": draft.parts | parts})
