"""How a table is declared, and the columns that many tables share."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import pyarrow as pa

FORMAT_VERSION = 1

TEXT, WHOLE, REAL, BOOLEAN, DATE = pa.string(), pa.int64(), pa.float64(), pa.bool_(), pa.date32()


class Column(NamedTuple):
    name: str
    type: Any
    comment: str


@dataclass(frozen=True, eq=False)
class TableSpec:
    name: str
    comment: str
    columns: list[Column]

    @cached_property
    def schema(self) -> pa.Schema:
        return pa.schema(
            [pa.field(name, kind, metadata={"comment": text}) for name, kind, text in self.columns],
            metadata={"comment": self.comment, "format_version": str(FORMAT_VERSION)},
        )


RUN_DATE = Column("run_date", DATE, "The night, in UTC.")
SUITE = Column("suite", TEXT, "The suite's id in bench.toml.")
ENTRY = Column("entry", TEXT, "The entry's id in bench.toml.")
PROBLEM_ID = Column("problem_id", TEXT, "The problem's id in its suite.")
SAMPLE = Column("sample", WHOLE, "Which of the entry's answers to the problem, from 0.")
PROBLEM_DIGEST = Column("problem_digest", TEXT, "SHA-256 of the problem; see problem_versions.")
TEXT_DIGEST = Column("text_digest", TEXT, "SHA-256 of the answer's raw text; see texts.")
CONFIG_DIGEST = Column("config_digest", TEXT, "SHA-256 of the entry's model, harness and settings.")
ANSWERS_DIGEST = Column(
    "answers_digest", TEXT, "SHA-256 of a recorded entry's answers to the suite; null if live."
)
PLATFORM = [
    Column("sandbox", TEXT, "The back end: docker, local or none."),
    Column("is_isolated", BOOLEAN, "False if the sandbox was none."),
    Column("image_id", TEXT, "The Docker image; for local, a digest of the files mounted."),
    Column("toolchain_version", TEXT, "As the toolchain reports it."),
    Column("os", TEXT, "The sandbox's operating system."),
    Column("arch", TEXT, "The sandbox's processor architecture."),
]
