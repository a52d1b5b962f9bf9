"""OpenAI's HumanEval format: JSON lines with a prompt, a reference body and `check`."""

from collections.abc import Iterator
from pathlib import Path

from pydantic import Field

from bench_pipeline.config.values import Day, TaskId
from bench_pipeline.corpus.problems import Problem, PythonTests, Record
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
        task = validated(_Task, record, path, line)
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
