"""Reading the files that users bring, with errors that name the file, the line and the fix."""

from bench_pipeline.files.json_values import parse_json
from bench_pipeline.files.opening import opened_bytes, resolved
from bench_pipeline.files.records import read_jsonl, read_records
from bench_pipeline.files.text import check_together, read_start, read_text
from bench_pipeline.files.toml import read_toml
from bench_pipeline.files.toml_lines import toml_line
from bench_pipeline.files.validation import KeyFault, validated

__all__ = [
    "KeyFault",
    "check_together",
    "opened_bytes",
    "parse_json",
    "read_jsonl",
    "read_records",
    "read_start",
    "read_text",
    "read_toml",
    "resolved",
    "toml_line",
    "validated",
]
