"""Native problems that ask for a Python class, and are judged by the Python tests beside them."""

import ast
import keyword
import os
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator

from bench_pipeline.corpus.problems import PythonTests
from bench_pipeline.errors import InputError
from bench_pipeline.files import read_text

TESTS_FILE = "tests.py"
_ONLY_FOR_CASES = ("cases.jsonl", "examples.jsonl", "checker.py")


def _checked_name(name: str) -> str:
    if not (name.isascii() and name.isidentifier()) or keyword.iskeyword(name):
        raise ValueError('give only the name of the class, such as "Counter".')
    return name


ClassName = Annotated[str, AfterValidator(_checked_name)]


def class_fields(folder: Path, name: str, language: str, tolerance: float) -> dict[str, Any]:
    """The fields of its `Problem` that say what is asked for, and how it is judged."""
    if language != "python":
        fix = "Move it to a suite that is only in Python."
        raise InputError.at(folder, None, f"a class problem cannot be run in {language}. {fix}")
    for unused in (folder / each for each in _ONLY_FOR_CASES):
        if os.path.lexists(unused):
            fix = "Move what it holds there or into the statement, and remove it."
            raise InputError.at(unused, None, f"a class is judged by {TESTS_FILE} alone. {fix}")
    if tolerance:
        fix = f"Remove it, and compare numbers as you need in {TESTS_FILE}."
        raise InputError.at(folder, None, f"`tolerance` does not apply to a class. {fix}")
    tests = PythonTests(source=_python_in(folder / TESTS_FILE))
    return {"entry_point": name, "prompt": f"class {name}:\n", "tests": tests}


def _python_in(path: Path) -> str:
    source = read_text(path)
    try:
        ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        line, cause = getattr(error, "lineno", None), getattr(error, "msg", error)
        raise InputError.at(path, line, f"it does not read as Python: {cause}.") from None
    return source
