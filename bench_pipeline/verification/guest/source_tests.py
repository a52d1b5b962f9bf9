"""Running tests that are Python source, on either side of the channel."""

import sys
from types import CodeType, CoroutineType, FunctionType
from typing import Any

from bench_pipeline.verification.guest.launch import SOURCE_NAME

TESTS_NAME = "tests.py"


def run_tests(tests: CodeType, names: dict[str, Any], entry_point: str) -> None:
    """Raises what the first test to fail raised.

    The tests are `check(candidate)`; or else classes and `test_` functions, as unittest and
    pytest would find them.
    """
    before, subject = dict(names), names[entry_point]
    exec(tests, names)
    own = {name: each for name, each in names.items() if before.get(name) is not each}
    base = getattr(sys.modules.get("unittest"), "TestCase", None)
    classes = [e for e in own.values() if base and isinstance(e, type) and issubclass(e, base)]
    functions = {name: each for name, each in own.items() if type(each) is FunctionType}
    check = functions.get("check")
    is_the_test = check and _n_required(check) <= 1 and check.__code__.co_argcount
    if check and is_the_test and (not classes or check.__code__.co_varnames[0] == "candidate"):
        names[entry_point] = subject  # which may itself be called `check`
        check(subject)
        return
    if classes:
        _run_classes(classes)
    for name, each in own.items():
        if name.startswith("test") and name in functions and not _n_required(each):
            _finished(each())
        elif name.startswith("Test") and isinstance(each, type) and each not in classes:
            _run_plain_class(each)


def _n_required(function: FunctionType) -> int:
    return function.__code__.co_argcount - len(function.__defaults__ or ())


def _finished(result: Any) -> None:
    if isinstance(result, CoroutineType):
        __import__("asyncio").run(result)


def _run_plain_class(kind: type) -> None:
    def hook(owner: object, name: str, *given: object) -> None:
        if method := getattr(owner, name, None):
            method(*given[: method.__code__.co_argcount - 1])

    hook(kind, "setup_class")
    for name in (each for each in dir(kind) if each.startswith("test")):
        if callable(test := getattr(instance := kind(), name)):
            hook(instance, "setup_method", test)
            _finished(test())
            hook(instance, "teardown_method", test)
    hook(kind, "teardown_class")


def _run_classes(classes: list[Any]) -> None:
    import unittest

    errors: list[BaseException] = []

    class Result(unittest.TestResult):
        def addError(self, test: Any, err: Any) -> None:
            errors.append(err[1])
            self.stop()

        addFailure = addError

        def addSubTest(self, test: Any, subtest: Any, info: Any) -> None:
            if info:
                self.addError(test, info)

        def addUnexpectedSuccess(self, test: Any) -> None:
            errors.append(AssertionError(f"{test} was expected to fail"))

        def addSkip(self, test: Any, reason: str) -> None:
            if (error := sys.exception()) and is_from_the_answer(error):
                errors.append(error)

    load = unittest.defaultTestLoader.loadTestsFromTestCase
    unittest.TestSuite(map(load, dict.fromkeys(classes))).run(Result())
    if errors:
        raise errors[0]


def _lines_in(error: BaseException, file: str) -> list[int]:
    lines, step = [], error.__traceback__
    while step:
        if step.tb_frame.f_code.co_filename == file:
            lines.append(step.tb_lineno)
        step = step.tb_next
    return lines


def is_from_the_answer(error: BaseException) -> bool:
    return bool(_lines_in(error, SOURCE_NAME))


def failure_in_words(error: BaseException, source: str) -> str:
    lines = source.split("\n")
    quoted = "".join(f" `{lines[n - 1].strip()[:200]}`" for n in _lines_in(error, TESTS_NAME)[-1:])
    if isinstance(error, AssertionError):
        return f"fails{quoted}"
    try:
        return f"fails{quoted} with {type(error).__name__}: {error!s:.200}"
    except ValueError:  # such as an integer that is too long to print
        return f"fails{quoted} with {type(error).__name__}"
