"""Runs one program on many inputs, and prints a result for each. It sees no expected value.

The calls are made in a child, so that one which hangs or crashes costs only its own result.
"""

import ctypes
import json
import os
import signal
import sys
import time
from collections.abc import Callable
from types import FrameType, ModuleType
from typing import Any, NoReturn

# A result is one of these and then JSON, or a reason. An input that was not tried has no text.
VALUE, ERROR, SLOW = "=", "!", "~"
_MOST_DEATHS = 2
_LOADING_S = 5.0
_RESULTS, _INPUT, _OUTPUT = "results", "input", "output"


class _TooManySteps(BaseException):
    pass


class _Child:
    def __init__(self, given: dict[str, Any]) -> None:
        self._given = given
        self._results = os.open(_RESULTS, os.O_WRONLY | os.O_CREAT | os.O_TRUNC)
        self._encode = json.JSONEncoder(allow_nan=False).encode
        self._steps = 0
        sys.setrecursionlimit(sys.getrecursionlimit() + given["spare_depth"])

    def call(self, inputs: list[str]) -> NoReturn:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        os.dup2(1, 2)
        signal.setitimer(signal.ITIMER_PROF, _LOADING_S)
        try:
            name, _, method = self._given["entry_point"].partition(".")
            if (found := self._run_as("answer").get(name)) is None:
                raise NameError(f"it does not define `{name}`")
            function = getattr(found(), method) if method else found
        except BaseException as error:
            os.write(self._results, f"{_described(error)}\n".encode() * len(inputs))
            os._exit(0)
        ends_s = time.process_time() + self._given["total_s"]
        for position, text in enumerate(inputs):
            if position % 16 == 0 and time.process_time() > ends_s:
                os.kill(os.getpid(), signal.SIGPROF)
            self._report(function, json.loads(text))
        os._exit(0)

    def run(self, text: str) -> NoReturn:
        with open(_INPUT, "w", encoding="utf-8", newline="") as file:
            file.write(json.loads(text)[0])
        os.dup2(os.open(_INPUT, os.O_RDONLY), 0)
        os.dup2(os.open(_OUTPUT, os.O_WRONLY | os.O_CREAT | os.O_TRUNC), 1)
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
        sys.stdin = open(0, encoding="utf-8", closefd=False)  # noqa: SIM115
        self._report(self._script, [])
        # As the interpreter ends a script: it waits for threads, and flushes every open file.
        ctypes.pythonapi.Py_Exit(0)
        os._exit(0)

    def _script(self) -> None:
        try:
            self._run_as("__main__")
        except SystemExit as ended:
            if ended.code:
                raise

    def _run_as(self, name: str) -> dict[str, Any]:
        module = sys.modules[name] = ModuleType(name)
        exec(self._given["prelude"], vars(module))
        if "random" in self._given["answer"]:
            __import__("random").seed(0)
        exec(compile(self._given["answer"], "answer.py", "exec", dont_inherit=True), vars(module))
        return vars(module)

    def _report(self, function: Callable[..., Any], args: list[Any]) -> None:
        signal.setitimer(signal.ITIMER_PROF, self._given["each_s"])
        self._steps = 0
        try:
            sys.settrace(self._count if self._given["most_steps"] else None)
            try:
                result = function(*args)
            finally:
                sys.settrace(None)
            line = VALUE + self._encode(self._steps if self._given["gives_steps"] else result)
        except _TooManySteps:
            line = SLOW
        except BaseException as error:
            line = _described(error)
        os.write(self._results, f"{_bounded(line, self._given)}\n".encode())

    def _count(self, frame: FrameType, *event: Any) -> Any:
        if frame.f_code.co_filename != "answer.py":  # an import would use up one input's steps
            return None
        self._steps += 1
        if self._steps > self._given["most_steps"]:
            raise _TooManySteps
        return self._count


def _described(error: BaseException) -> str:
    return ERROR + ascii(f"{type(error).__name__}: {error!s:.200}")[1:-1]


def _bounded(line: str, given: dict[str, Any]) -> str:
    return line if len(line) <= given["most_characters"] else f"{ERROR}the result is too long"


def _in_a_child(given: dict[str, Any], inputs: list[str]) -> tuple[list[str], int]:
    if not (child := os.fork()):
        signal.signal(signal.SIGPROF, signal.SIG_DFL)
        if given["entry_point"]:
            _Child(given).call(inputs)
        _Child(given).run(inputs[0])
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    with open(_RESULTS, errors="replace") as file:
        lines = file.read().split("\n")[:-1]
    if given["entry_point"] or (lines and (lines[0][0] != VALUE or given["gives_steps"])):
        return lines, status
    with open(_OUTPUT, encoding="utf-8", errors="replace", newline="") as file:
        printed = VALUE + json.dumps(file.read(given["most_characters"]))
    return [] if status else [_bounded(printed, given)], status


def main() -> None:
    given = json.loads(os.fdopen(os.dup(0), "rb").read())
    inputs = given["inputs"]
    results, pending, n_deaths = [""] * len(inputs), [*range(len(inputs))], 0
    while pending and n_deaths < _MOST_DEATHS:
        asked = pending if given["entry_point"] else pending[:1]
        lines, status = _in_a_child(given, [inputs[each] for each in asked])
        for position, line in zip(asked, lines, strict=False):
            results[position] = line
        del pending[: len(lines)]
        if len(lines) < len(asked):
            is_slow = status == -signal.SIGPROF
            results[pending.pop(0)] = SLOW if is_slow else f"{ERROR}it ended with status {status}"
            n_deaths += 1
            if n_deaths == 1:  # the largest come last, and show best whether it is really slow
                pending.reverse()
    print(json.dumps(results))


if __name__ == "__main__":
    main()
