"""What bench.duckdb has beyond the stored tables: views, macros, and the tables behind them.

Those tables are worked out a night at a time, in order. So a new night costs only its own work,
and a change to an earlier night redoes the nights from that one on.
"""

import json
from collections.abc import Mapping
from datetime import date

import pyarrow as pa

from bench_pipeline.digests import digest
from bench_pipeline.tables.catalog import TABLES
from bench_pipeline.warehouse.scripts import Connection, column_comment, run_scripts

# The nightly tables that they are worked out from.
_SOURCES = ("problems", "controls", "generations", "verdicts", "problem_scores", "scoreboard")
# A view's column takes its comment from the first of these that has a column of its name.
_COMMENTED_LIKE = ("leaderboard", "problems", "verdicts", "generations", "scoreboard")


def night_digests(parts: Mapping[str, Mapping[str, str]]) -> dict[str, str]:
    """For each scored night, from the digests of each table's nights."""
    return {day: digest([parts[name].get(day) for name in _SOURCES]) for day in parts["scoreboard"]}


def define(connection: Connection) -> None:
    """Afresh and empty, in place of whatever another release defined."""
    _drop_all_but_the_stored_tables(connection)
    run_scripts(connection, "derived", "summarize", "statistics", "views", "health", "macros")
    run_scripts(connection, "checkpoints", "start_here")
    _inherit_comments(connection)


def derive(connection: Connection, held: Mapping[str, str], nights: Mapping[str, str]) -> None:
    """From the nights that the tables hold to those that they should, each with its digest."""
    if changed := [day for day in {*held, *nights} if held.get(day) != nights.get(day)]:
        since = min(changed)
        _add_statements(connection)
        if any(day >= since for day in held):
            _run_for(connection, since, "forget_nights")
        for day in sorted(day for day in nights if day >= since):
            _add_night(connection, day)
    run_scripts(connection, "summarize")


def _add_night(connection: Connection, day: str) -> None:
    _run_for(connection, day, "derive_night")
    if connection.execute("SELECT 1 FROM tonight LIMIT 1").fetchall():  # most nights need no text
        _run_for(connection, day, "add_spans")
    connection.execute("COMMIT; BEGIN")  # or a year's worth would wait in memory


def _run_for(connection: Connection, day: str, script: str) -> None:
    connection.execute(f"SET VARIABLE night = DATE '{date.fromisoformat(day)}'")
    run_scripts(connection, script)


def _add_statements(connection: Connection) -> None:
    """One problem at a time, because its tests can be too large for DuckDB's JSON reader."""
    new = connection.execute("FROM problem_versions ANTI JOIN _statements USING (problem_digest)")
    rows = [
        {"problem_digest": key, "statement": _statement(content)}
        for key, content in iter(new.fetchone, None)
    ]
    if rows:
        connection.from_arrow(pa.Table.from_pylist(rows)).insert_into("_statements")


def _statement(content: str) -> str:
    problem = json.loads(content)
    text: str = problem.get("statement") or problem.get("prompt", "")
    return text.encode(errors="replace").decode()  # JSON can hold half of a surrogate pair


def _drop_all_but_the_stored_tables(connection: Connection) -> None:
    defined = connection.execute("""
        SELECT kind, name FROM (
            SELECT database_name, 'VIEW' AS kind, view_name AS name FROM duckdb_views()
            UNION SELECT database_name, 'TABLE', table_name FROM duckdb_tables()
            UNION SELECT database_name, if(function_type = 'macro', 'MACRO', 'MACRO TABLE'),
                         function_name FROM duckdb_functions()
        ) WHERE database_name = current_database()
    """).fetchall()
    for kind, name in defined:
        if name not in TABLES:
            connection.execute(f"DROP {kind} {name}")


def _inherit_comments(connection: Connection) -> None:
    comments = {
        column.name: column.comment
        for name in reversed(_COMMENTED_LIKE)
        for column in TABLES[name].columns
    }
    bare = connection.execute("""
        SELECT table_name, column_name FROM duckdb_columns()
        WHERE database_name = current_database() AND comment IS NULL AND table_name[1] <> '_'
    """).fetchall()
    connection.execute("; ".join(column_comment(name, each, comments[each]) for name, each in bare))
