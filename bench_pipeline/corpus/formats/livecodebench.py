"""LiveCodeBench's code generation problems: dated, and by standard input or by a method."""

import base64
import pickletools
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

from bench_pipeline import limits
from bench_pipeline.config.values import Day, Name, TaskId
from bench_pipeline.corpus.problems import Case, CaseTests, Problem, Record, StdioTests, Tests
from bench_pipeline.errors import InputError
from bench_pipeline.files import parse_json, read_records, validated

_INFLATED_AT_ONCE = 1 << 14  # zlib expands a thousandfold at most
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


_Parse = Callable[[str], Any]


class _Task(Record):
    question_id: TaskId
    question_content: str
    contest_date: Day
    public_test_cases: str | list[Any]
    private_test_cases: str | list[Any]
    question_title: str | None = None
    platform: Name | None = None
    difficulty: Name | None = None
    starter_code: str = ""
    metadata: str | dict[str, Any] = ""


def read(path: Path, language: str) -> Iterator[tuple[int, Problem]]:
    """Only the problems by standard input can be posed in a language other than Python."""
    _check_expansion(path)
    for line, task in _tasks(path):
        with _reading_tests(task, path, line):
            problem = _problem(task, language, partial(parse_json, path=path, line=line))
        if problem.is_stdio or language == "python":
            yield line, problem


def _tasks(path: Path) -> Iterator[tuple[int, _Task]]:
    for line, record in read_records(path, limits.LIVECODEBENCH):
        yield line, validated(_Task, record, path, line)


@contextmanager
def _reading_tests(task: _Task, path: Path, line: int) -> Iterator[None]:
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError, zlib.error) as error:
        fault = f"the tests of {task.question_id} cannot be read ({error!s:.200})"
        raise InputError.at(path, line, f"{fault}. Download the file again.") from None


def _check_expansion(path: Path) -> None:
    """A pass of its own that keeps nothing, so that too much is refused before it is held."""
    total = 0
    for line, task in _tasks(path):
        size = 0
        fields = (task.metadata or "{}", task.public_test_cases, task.private_test_cases)
        with _reading_tests(task, path, line):
            for chunk in chain.from_iterable(map(_inflated, filter(_is_packed, fields))):
                size += len(chunk)
                limits.PACKED_TESTS.check(size, path, line, task.question_id)
                limits.ALL_PACKED_TESTS.check(total + size, path)
        total += size


def _is_packed(field: Any) -> bool:
    return isinstance(field, str) and not field.lstrip().startswith(("[", "{"))


def _inflated(field: Any) -> Iterator[bytes]:
    inflater, packed = zlib.decompressobj(), base64.b64decode(field)
    for start in range(0, len(packed), _INFLATED_AT_ONCE):
        yield inflater.decompress(packed[start : start + _INFLATED_AT_ONCE])
    if not inflater.eof:
        raise ValueError("they are cut short")


def _problem(task: _Task, language: str, parse: _Parse) -> Problem:
    method = _unpacked(task.metadata or "{}", parse).get("func_name")
    public, private = (
        [_case(test, bool(method), parse) for test in _unpacked(tests, parse)]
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


def _case(test: dict[str, str], is_call: bool, parse: _Parse) -> Case:
    if not is_call:
        return Case(args=[test["input"]], expected=test["output"])
    args = [parse(line) for line in test["input"].strip().split("\n")]
    return Case(args=args, expected=parse(test["output"]))


def _unpacked(field: Any, parse: _Parse) -> Any:
    """JSON, as it is or as the lite release has it: one pickled string, in zlib, in base64."""
    if not _is_packed(field):
        return parse(field) if isinstance(field, str) else field
    # Disassembled and never loaded, because loading a pickle can run any code.
    framing = ("PROTO", "FRAME", "MEMOIZE", "BINPUT", "PUT", "STOP")
    codes = islice(pickletools.genops(b"".join(_inflated(field))), 2 * len(framing))
    match [(code.name, text) for code, text, _ in codes if code.name not in framing]:
        case [(name, str(text))] if "UNICODE" in name:
            return parse(text)
    raise ValueError("their pickle holds more than one string")
