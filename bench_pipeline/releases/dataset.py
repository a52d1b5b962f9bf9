"""The dataset's tables. They are Parquet, so that no reader has to guess a type from nulls."""

from collections.abc import Iterator
from datetime import date

import pyarrow as pa
import pyarrow.parquet as pq

from bench_pipeline.releases.release import Release
from bench_pipeline.scoring.windows import ALL
from bench_pipeline.tables import scoring
from bench_pipeline.tables.schema import Column
from bench_pipeline.tables.verification import VERDICTS
from bench_pipeline.warehouse.store import Row

TEXT, WHOLE, REAL, BOOLEAN, DATE = pa.string(), pa.int64(), pa.float64(), pa.bool_(), pa.date32()
SUITE, ENTRY, PROBLEM_ID, SAMPLE = VERDICTS.columns[1:5]


class Table:  # TRANSITION: declare these as typed rows
    def __init__(self, name: str, comment: str, columns: list[Column]) -> None:
        self.name, self.comment, self.columns = name, comment, columns
        self.schema = pa.schema(
            [pa.field(name, kind, metadata={"comment": text}) for name, kind, text in columns],
            metadata={"comment": comment, "format_version": "1"},
        )


_RANKS = ("rank_low", "rank_high", "unranked_reason")

SCOREBOARD = Table(
    "scoreboard",
    f"One row is an entry on a suite, with its rank in the window '{ALL}'.",
    [*scoring.SCOREBOARD.columns, *(c for c in scoring.LEADERBOARD.columns if c.name in _RANKS)],
)
OBSERVATIONS = Table(
    "observations",
    "One row is an answer's outcome, on a public or a held-out problem.",
    [
        SUITE,
        ENTRY,
        PROBLEM_ID,
        SAMPLE,
        Column("outcome", TEXT, "pass, or the way in which it failed."),
        Column("passed", BOOLEAN, "Null for infra_error, which is not the model's failure."),
        Column("is_held_out", BOOLEAN, "Whether the problem's text is kept back."),
        Column("input_tokens", WHOLE, "Tokens sent for the answer."),
        Column("output_tokens", WHOLE, "Tokens received."),
        Column("latency_s", REAL, "Seconds that the answer took."),
        Column("cost_usd", REAL, "What it cost."),
        Column("confidence", REAL, "The entry's own chance of being right, from 0 to 1."),
        Column("flags", pa.list_(TEXT), "The kinds of its integrity flags."),
    ],
)
PROBLEMS = Table(
    "problems",
    "One row is a public problem.",
    [
        SUITE,
        PROBLEM_ID,
        Column("language", TEXT, "The language that it is posed in."),
        Column("added_at", DATE, "When it was written."),
        Column("entry_point", TEXT, "The function to write."),
        Column("prompt", TEXT, "The source to continue, in a format that has one."),
        Column("statement", TEXT, "What is asked, in a format that has no prompt."),
        Column("signature", TEXT, "The function's arguments and types."),
        Column("reference", TEXT, "A right answer."),
        Column("content", TEXT, "The whole problem as JSON, with its examples and tests."),
        Column("provenance", TEXT, "Where the problem says that it came from."),
        Column("credit", TEXT, "Who made the suite."),
        Column("license", TEXT, "The SPDX id of the terms that the problem stays under."),
    ],
)
TABLES = (SCOREBOARD, OBSERVATIONS, PROBLEMS)


def table_path(table: Table) -> str:
    return f"data/{table.name}.parquet"


def dataset_rows(release: Release) -> dict[Table, list[Row]]:
    """A table with no rows is left out, because `datasets` cannot load one."""
    held_out = {(row["suite"], row["problem_id"]): row["is_held_out"] for row in release.problems}
    observations = [
        row | {"is_held_out": held_out[row["suite"], row["problem_id"]]}
        for row in release.observations
    ]
    every = (release.scores, observations, [*_problems(release)])
    return {table: rows for table, rows in zip(TABLES, every, strict=True) if rows}


def _problems(release: Release) -> Iterator[Row]:
    for row in release.public_problems:
        given = release.credits[row["suite"]]
        yield (
            row["fields"] | row | (given.model_dump(include={"credit", "license"}) if given else {})
        )


def as_parquet(table: Table, rows: list[Row]) -> bytes:
    columns = {
        name: [_cell(row.get(name), kind) for row in rows] for name, kind, _ in table.columns
    }
    sink = pa.BufferOutputStream()
    pq.write_table(pa.table(columns, table.schema), sink, compression="zstd")
    return bytes(sink.getvalue())


def _cell(value: object, kind: pa.DataType) -> object:
    if not isinstance(value, str):
        return value
    return date.fromisoformat(value) if kind == DATE else value.encode("utf-8", "replace")
