"""LiveCodeBench's code generation problems: dated, and by standard input or by a method."""

import base64
import json
import pickletools
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import ConfigDict

from bench_pipeline.config.values import Day
from bench_pipeline.corpus.problems import Case, CaseTests, Problem, Record, StdioTests, Tests
from bench_pipeline.errors import InputError
from bench_pipeline.files import read_jsonl, validated

MAX_CHARACTERS = 256_000_000  # for a line, and for its hidden tests once expanded
_TIME_LIMIT_S = 6.0
_FLOAT_TOLERANCE = 1e-5  # LeetCode's

# LiveCodeBench's answers are written for LeetCode, where all of this is there already.
_OPENED = (
    "string re datetime collections heapq bisect copy math random statistics itertools "
    "functools operator io sys json builtins typing"
)
_PRELUDE = (
    "".join(f"from {module} import *\n" for module in _OPENED.split())
    + f"import {', '.join(_OPENED.split())}\nsys.setrecursionlimit(50000)\n"
)


class _Task(Record):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    question_id: str
    question_content: str
    contest_date: Day
    public_test_cases: str | list[Any]
    private_test_cases: str | list[Any]
    question_title: str | None = None
    platform: str | None = None
    difficulty: str | None = None
    starter_code: str = ""
    metadata: str | dict[str, Any] = ""


def read(path: Path, language: str) -> Iterator[tuple[int, Problem]]:
    """Only the problems by standard input can be posed in a language other than Python."""
    for line, record in read_jsonl(path, MAX_CHARACTERS):
        task = validated(_Task, record, path, line)
        try:
            problem = _problem(task, language)
        except (
            ValueError,
            LookupError,
            TypeError,
            AttributeError,
            RecursionError,
            zlib.error,
        ) as error:
            fault = f"the tests of {task.question_id} cannot be read ({error!s:.200})"
            raise InputError.at(path, line, f"{fault}. Download the file again.") from None
        if problem.is_stdio or language == "python":
            yield line, problem


def _problem(task: _Task, language: str) -> Problem:
    method = _unpacked(task.metadata or "{}").get("func_name")
    public, private = (
        [_case(test, bool(method)) for test in _unpacked(tests)]
        for tests in (task.public_test_cases, task.private_test_cases)
    )
    tests: Tests = (
        CaseTests(cases=public + private, tolerance=_FLOAT_TOLERANCE, process_per_case=True)
        if method
        else StdioTests(cases=public + private, numbers_by_value=True)
    )
    return Problem(
        id=task.question_id,
        language=language,
        entry_point=f"Solution.{method}" if method else "",
        statement=task.question_content.strip(),
        prompt=task.starter_code if method else "",
        prelude=_PRELUDE if language == "python" else "",
        examples=public,
        tests=tests,
        time_limit_s=_TIME_LIMIT_S,
        title=task.question_title,
        added_at=task.contest_date,
        provenance=task.platform,
        difficulty=task.difficulty,
        tags=[task.platform] if task.platform else [],
    )


def _case(test: dict[str, str], is_call: bool) -> Case:
    if not is_call:
        return Case(args=[test["input"]], expected=test["output"])
    args = [json.loads(line) for line in test["input"].strip().split("\n")]
    return Case(args=args, expected=json.loads(test["output"]))


def _unpacked(field: Any) -> Any:
    """JSON, as it is or as the lite release has it: one pickled string, in zlib, in base64."""
    if not isinstance(field, str):
        return field
    if field.lstrip().startswith(("[", "{")):
        return json.loads(field)
    inflater = zlib.decompressobj()
    pickled = inflater.decompress(base64.b64decode(field), MAX_CHARACTERS)
    if not inflater.eof:
        raise ValueError(f"they are cut short, or expand to over {MAX_CHARACTERS:,} bytes")
    # Disassembled and never loaded, because loading a pickle can run any code.
    framing = ("PROTO", "FRAME", "MEMOIZE", "BINPUT", "PUT", "STOP")
    match [
        (code.name, text)
        for code, text, _ in pickletools.genops(pickled)
        if code.name not in framing
    ]:
        case [(name, str(text))] if "UNICODE" in name:
            return json.loads(text)
    raise ValueError("their pickle holds more than one string")
