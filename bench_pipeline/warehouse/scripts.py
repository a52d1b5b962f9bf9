"""The SQL in the folder `sql`, which bench.duckdb is made with."""

from functools import cache
from importlib import resources

import duckdb

from bench_pipeline.digests import digest

Connection = duckdb.DuckDBPyConnection


@cache
def _scripts() -> dict[str, str]:
    files = (resources.files(__package__) / "sql").iterdir()
    return {file.name: file.read_text("utf-8") for file in files if file.name.endswith(".sql")}


def scripts_digest() -> str:
    return digest(_scripts())


def run_scripts(connection: Connection, *names: str) -> None:
    for name in names:
        connection.execute(_scripts()[f"{name}.sql"])


def column_comment(table: str, column: str, comment: str) -> str:
    return f'COMMENT ON COLUMN {table}."{column}" IS {quoted(comment)}'


def quoted(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"
