"""BigCodeBench: a prompt to complete, and tests that are `unittest` classes."""

import re
from collections.abc import Iterator
from pathlib import Path

from bench_pipeline.config.values import TaskId
from bench_pipeline.corpus.problems import Problem, PythonTests, Record
from bench_pipeline.files import read_records, validated


class _Task(Record):
    task_id: TaskId
    complete_prompt: str
    canonical_solution: str
    test: str
    entry_point: str
    # The published files hold the list as Python's text for it.
    libs: str | list[str] = ""


def read(path: Path) -> Iterator[tuple[int, Problem]]:
    for line, record in read_records(path):
        task = validated(_Task, record, path, line)
        yield (
            line,
            Problem(
                id=task.task_id,
                language="python",
                entry_point=task.entry_point,
                prompt=task.complete_prompt,
                tests=PythonTests(source=task.test),
                reference=task.complete_prompt + task.canonical_solution,
                tags=sorted(re.findall(r"[\w.]+", str(task.libs))),
            ),
        )
