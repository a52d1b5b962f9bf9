"""The SQL in the folder `sql`, which bench.duckdb is made with."""

import re
from functools import cache
from importlib import resources

import duckdb

from bench_pipeline.digests import digest

Connection = duckdb.DuckDBPyConnection
_COMMENT = re.compile(r"COMMENT ON (?:VIEW|TABLE) ([a-z]\w*) IS\s+'(.*?)';\n", re.DOTALL)


@cache
def _scripts() -> dict[str, str]:
    files = (resources.files(__package__) / "sql").iterdir()
    return {file.name: file.read_text("utf-8") for file in files if file.name.endswith(".sql")}


@cache
def view_comments() -> dict[str, str]:
    """The public views and derived tables, which Dagster lists before there is a database."""
    return {
        name: re.sub(r"'\n\s*'", "", comment).replace("''", "'")
        for _, script in sorted(_scripts().items())
        for name, comment in _COMMENT.findall(script)
    }


def scripts_digest() -> str:
    return digest(_scripts())


def run_scripts(connection: Connection, *names: str) -> None:
    for name in names:
        connection.execute(_scripts()[f"{name}.sql"])


def column_comment(table: str, column: str, comment: str) -> str:
    return f'COMMENT ON COLUMN {table}."{column}" IS {quoted(comment)}'


def quoted(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"
