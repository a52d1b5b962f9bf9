"""Which stage each table that users query is shown with."""

import re
from functools import cache
from importlib import resources
from typing import Any

from bench_pipeline.night import glances
from bench_pipeline.night.context import Night
from bench_pipeline.night.glances import Glance
from bench_pipeline.night.order import STAGES
from bench_pipeline.night.stage import Stage
from bench_pipeline.tables.catalog import TABLES
from bench_pipeline.tables.schema import Table

_COMMENT = re.compile(r"COMMENT ON (?:VIEW|TABLE) ([a-z]\w*) IS\s+'(.*?)';\n", re.DOTALL)


def tables_of(stage: Stage) -> list[str]:
    """The table of its own name comes first, if there is one."""
    names = [name for name, table in TABLES.items() if _stage_of(table) == stage.name]
    views = [] if stage.is_dated else _views()
    return sorted([*names, *views], key=lambda name: name != stage.name)


def comment_on(name: str) -> str:
    return TABLES[name].comment if name in TABLES else _views()[name]


@cache
def _views() -> dict[str, str]:
    """What only bench.duckdb has, with its comment. They are named before there is a database."""
    scripts = sorted((resources.files("bench_pipeline.warehouse") / "sql").iterdir(), key=str)
    return {
        name: re.sub(r"'\n\s*'", "", comment).replace("''", "'")
        for script in scripts
        for name, comment in _COMMENT.findall(script.read_text("utf-8"))
    }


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
