"""A night: a project on one date, and the tables that its stages read and write."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import Any, Protocol

from bench_pipeline.night.suites import stored_suites
from bench_pipeline.progress import Listener
from bench_pipeline.project import Project
from bench_pipeline.tables.catalog import TABLES
from bench_pipeline.tables.schema import R, Table
from bench_pipeline.verification.controlled_suites import ControlledSuite
from bench_pipeline.verification.controls import require_enough
from bench_pipeline.warehouse.store import Warehouse


class Tables(Protocol):
    """What a stage's function returns: a NamedTuple of rows, with a field for each table."""

    def _asdict(self) -> Mapping[str, Iterable[Any]]: ...


@dataclass
class Night:
    project: Project
    day: date
    listener: Listener = field(default_factory=Listener)

    @cached_property
    def warehouse(self) -> Warehouse:
        return Warehouse.of(self.project)

    @cached_property
    def suites(self) -> dict[str, ControlledSuite]:
        """Every later stage starts here, because an asset check does not bind a run made alone."""
        config = self.project.config
        suites = stored_suites(self.warehouse, self.day, [suite.id for suite in config.suites])
        for name, suite in suites.items():
            require_enough(name, suite.controls, config.benchmark.max_withheld)
        return suites

    def forget_suites(self) -> None:
        """For the stages that write the snapshot or its controls."""
        vars(self).pop("suites", None)

    def rows(self, table: Table[R], entry: str | None = None) -> list[R]:
        return self.warehouse.rows(table, self.day, entry)

    def store(self, tables: Tables, entry: str | None = None) -> None:
        """In the order of the fields, so put last the table that others take as a sign of all."""
        for name, rows in tables._asdict().items():
            if (table := TABLES[name]).stored_by == "key":
                self.warehouse.add(table, rows)
            else:
                self.warehouse.write(table, rows, self.day, entry)
