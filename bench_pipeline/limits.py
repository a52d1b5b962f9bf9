"""How large the files that users bring may be. docs/limits.md is written from this."""

from pathlib import Path
from typing import NamedTuple

from bench_pipeline.errors import InputError


class Limit(NamedTuple):
    most: int
    unit: str
    subject: str
    fix: str
    # What it covers, where the subject does not say.
    note: str = ""

    def check(self, amount: int, path: Path, line: int | None = None, of: str = "it") -> None:
        if amount > self.most:
            raise self.error(path, line, of)

    def error(self, path: Path, line: int | None = None, of: str = "it") -> InputError:
        fault = f"{of} has over {self.most:,} {self.unit}, the limit for {self.subject}."
        return InputError.at(path, line, f"{fault} {self.fix}")


class FileLimits(NamedTuple):
    """For a kind of text file, after gzip is expanded. Blank lines count."""

    size: Limit
    lines: Limit
    line: Limit

    @classmethod
    def of(
        cls, subject: str, size: int, lines: int, line: int, fix: str, note: str = ""
    ) -> "FileLimits":
        return cls(
            Limit(size, "bytes", subject, fix, note),
            Limit(lines, "lines", subject, fix),
            Limit(line, "bytes", f"a line of {subject}", "Shorten it, or remove it."),
        )

    @classmethod
    def on_size(cls, size: Limit) -> "FileLimits":
        """No file has more lines, or a longer line, than it has bytes."""
        return cls(size, size, size)


_MILLION = 1_000_000
_SPLIT_SUITE = "Split it into several suites."
_FEWER_COLUMNS = "Leave out the columns that are not needed."
_SPLIT_TABLE = "Leave out the columns that are not needed, or split it into several files."

SETTINGS = Limit(
    _MILLION,
    "bytes",
    "a TOML or YAML file",
    "Check that it is the right file.",
    "`bench.toml`, `problem.toml`, `profile.toml`, `dagster.yaml`, a submission, a Vox manifest",
)
TEXT = Limit(
    64 * _MILLION,
    "bytes",
    "a file that is read whole",
    "Shorten it, or split it.",
    "CSV, a JSON array or log, a statement, a source file, a template",
)
GZIP = Limit(
    500 * _MILLION,
    "bytes when expanded",
    "a gzip file",
    "Expand it yourself first.",
    "Any kind of file whose own limit is higher",
)

PROBLEMS = FileLimits.of(
    "problems",
    256 * _MILLION,
    200_000,
    64 * _MILLION,
    _SPLIT_SUITE,
    "Each JSON lines file, such as `cases.jsonl`, and a corpus's history",
)
LIVECODEBENCH = FileLimits.of(
    "LiveCodeBench problems", 2000 * _MILLION, 200_000, 256 * _MILLION, _SPLIT_SUITE
)
PACKED_TESTS = Limit(
    256 * _MILLION,
    "bytes when expanded",
    "a problem's packed tests",
    "Remove the problem.",
    "LiveCodeBench",
)
ALL_PACKED_TESTS = Limit(
    4000 * _MILLION,
    "bytes when expanded",
    "all the packed tests of a file",
    _SPLIT_SUITE,
    "LiveCodeBench",
)
NATIVE_SUITE = Limit(
    1000 * _MILLION,
    "bytes",
    "the files of a native suite",
    _SPLIT_SUITE,
    "Those that are read for its language",
)

ANSWERS = FileLimits.of(
    "answers",
    500 * _MILLION,
    _MILLION,
    8 * _MILLION,
    "Keep fewer samples, or drop unused keys.",
    "A file, or a folder's files together. In an array or a folder, an answer counts as a line",
)

RESULTS = FileLimits.of(
    "results",
    500 * _MILLION,
    2 * _MILLION,
    64 * _MILLION,
    _SPLIT_TABLE,
    "JSON lines, including lm-evaluation-harness's samples. The limit on lines covers CSV too",
)
EXPANDED_PARQUET = Limit(
    500 * _MILLION,
    "bytes when expanded",
    "a Parquet file",
    _SPLIT_TABLE,
    "A repeated text counts each time",
)
EXPANDED_WORKBOOK = Limit(500 * _MILLION, "bytes when expanded", "a workbook", "Save it as CSV.")
INSPECT_SUMMARIES = Limit(
    128 * _MILLION,
    "bytes when expanded",
    "a part of an Inspect log",
    "Run the task in parts.",
    "`header.json` and `summaries.json`. Transcripts are not read",
)
ROWS = Limit(2 * _MILLION, "rows", "a table", "Split it into several files.", "Parquet")
COLUMNS = Limit(1000, "columns", "a table", _FEWER_COLUMNS)
CELLS = Limit(
    20 * _MILLION,
    "cells",
    "a table",
    _SPLIT_TABLE,
    "Rows times columns. In Parquet, each item of a list counts",
)
CSV_CELL = Limit(8 * _MILLION, "characters", "a cell of CSV", "Check its quotes, or shorten it.")
ENTRIES = Limit(300, "entries", "a ranking", "Leave some out.", "All files together")
ENTRY_PROBLEMS = Limit(
    5 * _MILLION,
    "entries times problems",
    "a ranking",
    "Give a problem one id for all entries.",
    "All files together",
)

BIBLIOGRAPHY = Limit(20 * _MILLION, "bytes", "a bibliography", "Export only what is cited.")
SLOT = Limit(
    100_000,
    "characters",
    "your text in a manuscript",
    "Shorten it.",
    "The introduction and the discussion, each",
)
REPORT = Limit(
    200 * _MILLION,
    "bytes",
    "a report in a release",
    "Leave --report out.",
    "The files that `publish --report` copies, together",
)

JSON_VALUES = Limit(
    10 * _MILLION,
    "commas and opening brackets",
    "one JSON value",
    "Split it over several lines.",
    "A line or a whole document. Those inside strings do not count",
)
NESTING = Limit(100, "levels of nesting", "JSON and TOML", "It is too deeply nested; flatten it.")
# Python's own, beyond which reading a number takes quadratic time.
JSON_DIGITS = Limit(4300, "digits", "a whole number in JSON", "Write it as text.")
TOML_DIGITS = Limit(20, "digits", "a whole number in TOML", "Use a smaller one.")


def every_limit() -> dict[str, Limit]:
    found = {}
    for name, value in globals().items():
        if isinstance(value, Limit):
            found[name] = value
        elif isinstance(value, FileLimits):
            found |= {f"{name}.{part}": each for part, each in value._asdict().items()}
    return found


def checked_reason(reason: str) -> str:
    """Of a revision or a write-off. It is published as one line."""
    if not 0 < len(line := " ".join(reason.split())) <= 500:
        raise InputError("give the reason in a sentence, of at most 500 characters.")
    return line
