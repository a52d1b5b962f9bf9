"""Google's MBPP: the full set as JSON lines, or the sanitized one as a JSON array."""

import re
from collections.abc import Iterator
from pathlib import Path

from pydantic import AliasChoices, Field

from bench_pipeline.config.values import TaskId
from bench_pipeline.corpus.problems import Problem, PythonTests, Record
from bench_pipeline.errors import InputError
from bench_pipeline.files import read_records, validated


class _Task(Record):
    task_id: TaskId
    text: str = Field(validation_alias=AliasChoices("text", "prompt"))
    code: str
    test_list: list[str] = Field(min_length=1)
    test_imports: tuple[str, ...] = ()
    test_setup_code: str = ""


def read(path: Path) -> Iterator[tuple[int, Problem]]:
    for line, record in read_records(path):
        task = validated(_Task, record, path, line)
        code = task.code.replace("\r\n", "\n")
        defined = re.findall(r"^def +(\w+)", code, re.MULTILINE)
        called = [name for name in re.findall(r"(\w+) *\(", task.test_list[0]) if name in defined]
        if not called:
            fault = f"the first test of task {task.task_id} calls no function of its `code`."
            raise InputError.at(path, line, fault)
        # The tests were written to run after the reference, and some rely on its imports.
        imports = [*task.test_imports, *re.findall(r"^import .*", code, re.MULTILINE)]
        assertions = "".join(f"    {test.strip()}\n" for test in task.test_list)
        source = "\n".join([*imports, task.test_setup_code, f"def check(candidate):\n{assertions}"])
        # The statement does not name the function, so the first test is shown, as is usual.
        shown = f"{task.text}\n{task.test_list[0]}".replace('"""', "'''")
        yield (
            line,
            Problem(
                id=task.task_id,
                language="python",
                entry_point=called[0],
                prompt=f'"""\n{shown}\n"""\n',
                tests=PythonTests(source=source),
                reference=code,
            ),
        )
