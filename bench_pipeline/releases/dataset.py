"""The dataset's tables. They are Parquet, so that no reader has to guess a type from nulls."""

import json
from collections.abc import Iterator, Sequence
from datetime import date
from typing import Annotated, Any

import pyarrow as pa
import pyarrow.parquet as pq

from bench_pipeline.releases.release import Release
from bench_pipeline.tables.columns import EntryId, ProblemId, Sample, SuiteId
from bench_pipeline.tables.schema import R, Row, Table
from bench_pipeline.tables.scoring import PublicScoreboardRow, RankHigh, RankLow, UnrankedReason


class ReleasedScore(PublicScoreboardRow):
    """One row is an entry on a suite, with its rank in the window 'all'."""

    rank_low: RankLow
    rank_high: RankHigh
    unranked_reason: UnrankedReason


class ReleasedObservation(Row):
    """One row is an answer's outcome, on a public or a held-out problem."""

    suite: SuiteId
    entry: EntryId
    problem_id: ProblemId
    sample: Sample
    outcome: Annotated[str | None, "pass, or the way in which it failed."]
    passed: Annotated[bool | None, "Null for infra_error, which is not the model's failure."]
    is_held_out: Annotated[bool, "Whether the problem's text is kept back."]
    input_tokens: Annotated[int | None, "Tokens sent for the answer."]
    output_tokens: Annotated[int | None, "Tokens received."]
    latency_s: Annotated[float | None, "Seconds that the answer took."]
    cost_usd: Annotated[float | None, "What it cost."]
    confidence: Annotated[float | None, "The entry's own chance of being right, from 0 to 1."]
    flags: Annotated[list[str], "The kinds of its integrity flags."]


class ReleasedProblem(Row):
    """One row is a public problem."""

    suite: SuiteId
    problem_id: ProblemId
    language: Annotated[str, "The language of its answers."]
    added_at: Annotated[date | None, "When it was written."]
    entry_point: Annotated[str | None, "The function to write."]
    prompt: Annotated[str | None, "The source to continue, in a format that has one."]
    statement: Annotated[str | None, "What is asked, in a format that has no prompt."]
    signature: Annotated[str | None, "The function's arguments and types."]
    reference: Annotated[str | None, "A right answer."]
    content: Annotated[str | None, "The whole problem as JSON, with its examples and tests."]
    provenance: Annotated[str | None, "Where the problem says that it came from."]
    credit: Annotated[str | None, "Who made the suite."]
    license: Annotated[str | None, "The SPDX id of the terms that the problem stays under."]


SCOREBOARD = Table("scoreboard", ReleasedScore, stored_by="night")
OBSERVATIONS = Table("observations", ReleasedObservation, stored_by="night")
PROBLEMS = Table("problems", ReleasedProblem, stored_by="night")
TABLES: Sequence[Table[Any]] = SCOREBOARD, OBSERVATIONS, PROBLEMS

Dataset = dict[Table[Any], Sequence[Row]]


def table_path(table: Table[R]) -> str:
    return f"data/{table.name}.parquet"


def dataset_rows(release: Release) -> Dataset:
    """A table with no rows is left out, because `datasets` cannot load one."""
    bundle, names = release.bundle, SCOREBOARD.schema.names
    held_out = {(row.suite, row.problem_id) for row in bundle.problems if row.is_held_out}
    tables: Dataset = {
        SCOREBOARD: [
            ReleasedScore.of({name: getattr(row, name) for name in names})
            for row in bundle.board.scores
        ],
        OBSERVATIONS: [
            ReleasedObservation(**row.cells(), is_held_out=(row.suite, row.problem_id) in held_out)
            for row in bundle.observations
        ],
        PROBLEMS: [*_problems(release)],
    }
    return {table: rows for table, rows in tables.items() if rows}


def _problems(release: Release) -> Iterator[ReleasedProblem]:
    for row in release.public_problems:
        stated, given = json.loads(row.content or "{}"), release.credits[row.suite]
        yield ReleasedProblem(
            suite=row.suite,
            problem_id=row.problem_id,
            language=row.language,
            added_at=row.added_at,
            entry_point=stated.get("entry_point"),
            prompt=stated.get("prompt"),
            statement=stated.get("statement"),
            signature=stated.get("signature"),
            reference=stated.get("reference"),
            content=row.content,
            provenance=stated.get("provenance"),
            credit=given.credit if given else None,
            license=given.license if given else None,
        )


def as_parquet(table: Table[R], rows: Sequence[R]) -> bytes:
    columns = {name: [_cell(getattr(row, name)) for row in rows] for name in table.schema.names}
    sink = pa.BufferOutputStream()
    pq.write_table(pa.table(columns, table.schema), sink, compression="zstd")
    return bytes(sink.getvalue())


def _cell(value: object) -> object:
    """JSON can hold a lone surrogate, which Arrow refuses."""
    return value.encode("utf-8", "replace") if isinstance(value, str) else value
