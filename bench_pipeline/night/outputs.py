"""Which stage each table that users query is shown with."""

from typing import Any

from bench_pipeline.night import glances
from bench_pipeline.night.context import Night
from bench_pipeline.night.glances import Glance
from bench_pipeline.night.order import STAGES
from bench_pipeline.night.stage import Stage
from bench_pipeline.tables.catalog import TABLES
from bench_pipeline.tables.schema import Table
from bench_pipeline.warehouse.scripts import view_comments


def tables_of(stage: Stage) -> list[str]:
    """The table of its own name comes first, if there is one."""
    names = [name for name, table in TABLES.items() if _stage_of(table) == stage.name]
    views = [] if stage.is_dated else view_comments()
    return sorted([*names, *views], key=lambda name: name != stage.name)


def comment_on(name: str) -> str:
    return TABLES[name].comment if name in TABLES else view_comments()[name]


def _stage_of(table: Table[Any]) -> str | None:
    if table.is_internal:
        return None
    for stage in STAGES:
        if table.name in (stage.name, *stage.tables):
            return stage.name
    # An entry's lesser tables are counted once for the night, when they are published.
    return "revision" if table.stored_by in ("entry", "log") else "bench_duckdb"


def glances_after(night: Night, stage: Stage, entry: str | None) -> dict[str, Glance]:
    names = tables_of(stage)
    if not stage.is_dated:
        return glances.in_database(night, names)
    return {name: glances.at_night(night, TABLES[name], entry) for name in names}
