"""The untrusted side: a fresh process that loads one answer and calls it when asked.

Nothing here is a defence. The answer can rewrite all of it, and gains only what it could by
returning other values.
"""

import errno
import marshal
import os
import site
import sys
from types import CodeType, ModuleType
from typing import Any, NoReturn

from bench_pipeline.verification.guest import frames, values

SOURCE_NAME = "answer.py"
_EXHAUSTED = {
    errno.ENOSPC: "disk",
    errno.EAGAIN: "processes",
    errno.EMFILE: "open files",
    errno.ENOMEM: "memory",
}

# Once, in the warden, instead of once a sample.
for _name in [
    "bisect",
    "collections",
    "functools",
    "heapq",
    "itertools",
    "math",
    "operator",
    "re",
    "string",
    "typing",
]:
    __import__(_name)
site.setquit()


def run(requests: int, replies: int, log: int) -> NoReturn:
    os.dup2(log, 1)
    os.close(log)
    task = _receive(requests)
    _FunctionServer(requests, replies).serve(**task)


def _receive(pipe: int) -> Any:
    _, length = frames.HEADER.unpack(_read_exactly(pipe, frames.HEADER.size))
    return marshal.loads(_read_exactly(pipe, length))


def _read_exactly(pipe: int, length: int) -> bytearray:
    data = bytearray()
    while len(data) < length:
        if not (chunk := os.read(pipe, length - len(data))):
            os._exit(0)
        data += chunk
    return data


class _FunctionServer:
    def __init__(self, requests: int, replies: int) -> None:
        self._requests = requests
        self._replies = replies
        self._pid = os.getpid()
        self._streams = sys.stdout, sys.stderr

    def serve(self, prelude: CodeType, code: str, entry_point: str) -> NoReturn:
        try:
            program = compile(code, SOURCE_NAME, "exec", dont_inherit=True)
        except (SyntaxError, ValueError, RecursionError, MemoryError, OverflowError) as error:
            self._fail("compile_error", _described(error))
        self._reply(frames.COMPILED)
        if "random" in code:
            __import__("random").seed(0)
        function = self._load(prelude, program, entry_point)
        self._reply(frames.LOADED)
        while True:
            args, keywords = _receive(self._requests)
            try:
                encoded = values.encode(function(*args, **keywords))
            except values.Unsendable as error:
                self._fail("resource_limit", f"the result {error}", "value")
            except BaseException as error:
                self._raised(error)
            else:
                self._reply(frames.RETURNED, encoded)

    def _load(self, prelude: CodeType, program: CodeType, entry_point: str) -> Any:
        module = sys.modules["answer"] = ModuleType("answer")
        module.__file__ = os.path.abspath(SOURCE_NAME)
        names = vars(module)
        try:
            exec(prelude, names)
            names.pop(entry_point, None)
            exec(program, names)
        except BaseException as error:
            self._raised(error)
            os._exit(1)
        if entry_point not in names:
            self._fail("runtime_error", f"the answer does not define `{entry_point}`")
        return names[entry_point]

    def _raised(self, error: BaseException) -> None:
        if isinstance(error, SystemExit):
            if isinstance(error.code, str):
                print(error.code, file=sys.stderr)
            self._flush()
            os._exit(error.code % 256 if isinstance(error.code, int) else bool(error.code))
        if limit := _limit_behind(error):
            self._fail("resource_limit", f"ran out of {limit}: {_described(error)}", limit)
        builtin = next(kind for kind in type(error).__mro__ if kind.__module__ == "builtins")
        self._reply(frames.RAISED, values.encode([builtin.__name__, _described(error)]))

    def _fail(self, outcome: str, detail: str, limit: str = "") -> NoReturn:
        self._reply(frames.FAILED, values.encode([outcome, detail, limit]))
        os._exit(1)

    def _reply(self, kind: bytes, payload: bytes = b"") -> None:
        if os.getpid() != self._pid:  # the answer forked, and its child came back here too
            os._exit(0)
        self._flush()
        unsent = memoryview(frames.frame(kind, payload))
        while unsent:
            unsent = unsent[os.write(self._replies, unsent) :]

    def _flush(self) -> None:
        for stream in self._streams:
            try:
                stream.flush()
            except (OSError, ValueError):
                continue


def _limit_behind(error: BaseException) -> str | None:
    if isinstance(error, MemoryError):
        return "memory"
    if isinstance(error, RuntimeError) and "start new thread" in str(error):
        return "processes"
    return _EXHAUSTED.get(error.errno or 0) if isinstance(error, OSError) else None


def _described(error: BaseException) -> str:
    line, step = None, error.__traceback__
    while step:
        if step.tb_frame.f_code.co_filename == SOURCE_NAME:
            line = step.tb_lineno
        step = step.tb_next
    place = f" ({SOURCE_NAME}, line {line})" if line else ""
    return f"{type(error).__name__}: {str(error)[:300]}".removesuffix(": ") + place
