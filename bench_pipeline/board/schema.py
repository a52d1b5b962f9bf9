"""The JSON Schema of leaderboard.json, made from the declarations of the tables that it holds."""

from collections.abc import Iterable
from typing import Any

import pyarrow as pa

from bench_pipeline.board.board import (
    HISTORY_NIGHTS,
    Exposure,
    HistoryRow,
    RegistrationSummary,
    SuiteRow,
)
from bench_pipeline.board.exports import LEADERBOARD_SCHEMA_VERSION
from bench_pipeline.scoring.overall import OverallRow
from bench_pipeline.tables.catalog import TABLES
from bench_pipeline.tables.schema import Column, columns_of

Schema = dict[str, Any]
TEXT, WHOLE, REAL, DATE = pa.string(), pa.int64(), pa.float64(), pa.date32()

_AS_STORED = (
    *("windows", "comparisons", "contamination", "funnel"),
    *("failure_classes", "notices", "errata", "errata_effects", "language_comparisons"),
    *("reliability", "registrations", "revisions", "revision_changes"),
)
_NEVER_NULL = {"suite", "entry", "window_id", "entry_a", "entry_b"}


def leaderboard_schema() -> Schema:
    scoreboard = [each for each in TABLES["scoreboard"].columns if each.name != "public_reason"]
    rows = _rows(
        "An entry in a window. In a night's window `all`, it also has its scoreboard columns.",
        TABLES["leaderboard"].columns,
        scoreboard,
    )
    for end, what in (("", "pass@k"), ("_ci_low", "Its low end"), ("_ci_high", "Its high end")):
        rows["items"]["properties"][f"pass_at_k{end}"] = {
            "description": f"{what}, by k.",
            "type": "object",
            "additionalProperties": {"type": ["number", "null"]},
        }
    summary = columns_of(RegistrationSummary)
    registration = _rows("Null unless this is a night's public board.", summary)
    own = {column.name: column for column in columns_of(HistoryRow)}
    history = [*(column for column in scoreboard if column.name in own), own["corrected_pass_at_1"]]
    suite = columns_of(SuiteRow)
    in_every_suite = [each for each in suite if each.name not in ("background", "is_patched")]
    properties = {
        "schema_version": {"const": LEADERBOARD_SCHEMA_VERSION},
        "name": _value(Column("name", TEXT, "The benchmark's name.")),
        "run_date": _value(Column("run_date", DATE, "Null for results graded elsewhere.")),
        "suites": _rows("A set of problems.", in_every_suite, suite),
        "rows": rows,
        **{name: _rows(TABLES[name].comment, TABLES[name].columns) for name in _AS_STORED},
        "history": _rows(f"An entry on one of the last {HISTORY_NIGHTS} nights.", history),
        "exposures": _rows(str(Exposure.__doc__), columns_of(Exposure)),
        "registration": registration["items"] | {"type": ["object", "null"]},
    }
    links = "Ids of problems in different suites that `overall` counts as one group."
    # Earlier releases wrote the same version without these.
    optional = {
        "description": _value(Column("description", TEXT, "What the benchmark measures.")),
        "overall": _rows(str(OverallRow.__doc__), columns_of(OverallRow)),
        "linked_problems": _value(Column("linked_problems", pa.list_(pa.list_(TEXT)), links)),
    }
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Bench Pipeline leaderboard",
        "description": "Within a version, properties are added but never changed or removed.",
        "type": "object",
        "required": [*properties],
        "properties": properties | optional,
    }


def _rows(description: str, columns: list[Column], optional: Iterable[Column] = ()) -> Schema:
    row = {
        "type": "object",
        "description": description,
        "required": [column.name for column in columns],
        "properties": {column.name: _value(column) for column in [*optional, *columns]},
    }
    return {"type": "array", "items": row}


def _value(column: Column) -> Schema:
    schema = _type(column.type) | {"description": column.comment}
    return schema if column.name in _NEVER_NULL else schema | {"type": [schema["type"], "null"]}


def _type(kind: Any) -> Schema:
    if pa.types.is_list(kind):
        return {"type": "array", "items": _type(kind.value_type)}
    if pa.types.is_struct(kind):
        return {"type": "object", "properties": {each.name: _type(each.type) for each in kind}}
    if kind == DATE:
        return {"type": "string", "format": "date"}
    if pa.types.is_timestamp(kind):
        return {"type": "string"}
    names = {TEXT: "string", WHOLE: "integer", REAL: "number", pa.bool_(): "boolean"}
    return {"type": names[kind]}
