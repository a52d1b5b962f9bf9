"""The untrusted side, for tests that cannot be apart from the answer, such as those that patch it.

The answer shares a process with its tests, so what is here raises the cost of cheating and no more.
"""

import functools
import random
import sys
import unittest
from collections.abc import Callable
from types import FunctionType, ModuleType
from typing import Any

from bench_pipeline.verification.guest import source_tests
from bench_pipeline.verification.guest.source_tests import TESTS_NAME

# As BigCodeBench names it. Tests patch the answer's globals through `__name__` or `__main__`.
_MODULE_NAME = "__test__"
_MOST_ITEMS_PROBED = 200
_RUNNER = dict(vars(unittest.TestCase))


def failure(module: ModuleType, entry_point: str, source: str) -> BaseException | None:
    names = vars(module)
    names["__name__"] = _MODULE_NAME
    sys.modules[_MODULE_NAME] = sys.modules["__main__"] = module
    random.seed(0)
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed(0)
    try:
        source_tests.run_tests(compile(source, TESTS_NAME, "exec"), names, entry_point)
    except BaseException as error:
        return error
    if any(vars(unittest.TestCase).get(name) is not each for name, each in _RUNNER.items()):
        return AssertionError("unittest was changed")
    return None


def watched(function: Any) -> Any:
    """With a result that equals everything taken for a wrong one."""
    if type(function) is not FunctionType:
        return function
    depth = 0

    @functools.wraps(function)
    def call(*args: Any, **keywords: Any) -> Any:
        nonlocal depth
        depth += 1
        try:
            result = function(*args, **keywords)
        finally:
            depth -= 1
        if not depth and _equals_anything(result):
            raise AssertionError("the result equals anything")
        return result

    return call


def _equals_anything(result: object) -> bool:
    pending = [result]
    for value in pending:
        equals: Callable[..., Any] = type(value).__eq__
        if type(equals) is FunctionType and any(_says_yes(equals, value, e) for e in _STRANGERS):
            return True
        if isinstance(value, list | tuple | dict) and len(pending) < _MOST_ITEMS_PROBED:
            pending += [*(value.values() if isinstance(value, dict) else value)][:20]
    return False


_STRANGERS = (-7_340_033_917, -0.734003, "\0stranger", ["\0"], ("\0",), {"\0": 0})


def _says_yes(equals: Callable[..., Any], value: object, other: object) -> bool:
    try:
        return equals(value, other) is True
    except Exception:
        return False
