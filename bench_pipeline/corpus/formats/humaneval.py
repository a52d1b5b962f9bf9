"""OpenAI's HumanEval format: a prompt, a reference body and `check`. HumanEval-X's Python too."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import Field

from bench_pipeline.config.values import Day, TaskId
from bench_pipeline.corpus.problems import Problem, PythonTests, Record
from bench_pipeline.errors import InputError
from bench_pipeline.files import read_records, validated


class _Task(Record):
    task_id: TaskId
    prompt: str
    entry_point: str = Field(pattern=r"^[^\W\d]\w*$")
    test: str
    canonical_solution: str | None = None
    added_at: Day | None = None


def read(path: Path) -> Iterator[tuple[int, Problem]]:
    for line, record in read_records(path):
        task = validated(_Task, _with_entry_point(record, path, line), path, line)
        yield (
            line,
            Problem(
                id=task.task_id,
                language="python",
                entry_point=task.entry_point,
                prompt=task.prompt,
                tests=PythonTests(source=task.test),
                reference=task.prompt + task.canonical_solution
                if task.canonical_solution
                else None,
                added_at=task.added_at,
            ),
        )


def _with_entry_point(record: dict[str, Any], path: Path, line: int) -> dict[str, Any]:
    """HumanEval-X names none, and its tests end by calling `check` themselves."""
    if "entry_point" in record or "declaration" not in record:
        return record
    if not (call := re.search(r"^check\((\w+)\)\s*\Z", test := str(record.get("test")), re.M)):
        fault = "of HumanEval-X, only the Python problems are read. Use MultiPL-E for the others."
        raise InputError.at(path, line, fault)
    return record | {"entry_point": call[1], "test": test[: call.start()]}
