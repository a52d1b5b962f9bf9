"""Theorems to prove in Lean 4, a line each."""

import re
from collections.abc import Iterator
from pathlib import Path

from pydantic import AliasChoices, Field

from bench_pipeline.config.values import Day, TaskId
from bench_pipeline.corpus.problems import Problem, ProofTests, Record
from bench_pipeline.files import read_records, validated


class _Theorem(Record):
    task_id: TaskId = Field(validation_alias=AliasChoices("task_id", "name", "id"))
    header: str | None = None
    formal_statement: str
    reference: str | None = None
    added_at: Day | None = None
    difficulty: str | None = None
    provenance: str | None = None


def read(path: Path) -> Iterator[tuple[int, Problem]]:
    for line, record in read_records(path):
        task = validated(_Theorem, record, path, line)
        header = f"{task.header.rstrip()}\n\n" if task.header else ""
        # Published sets often fill the place of the proof.
        statement = re.sub(r"(:=|\bby)\s*sorry\s*$", r"\1", task.formal_statement).rstrip()
        problem = Problem(
            id=task.task_id,
            language="lean",
            entry_point="",
            prompt=header + statement,
            tests=ProofTests(header=header, statement=statement),
            **task.model_dump(exclude={"task_id", "header", "formal_statement"}),
        )
        yield line, problem
