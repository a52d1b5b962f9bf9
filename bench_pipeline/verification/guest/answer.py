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

from bench_pipeline.verification.guest import frames, launch, values
from bench_pipeline.verification.guest.launch import SOURCE_NAME, described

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
# Python specialises code after a few runs, and typing caches its aliases. Both would otherwise
# happen anew in every answer, on pages that must first be copied.
for _ in range(20):
    exec(
        "from typing import *\nList[int], List[float], List[str], Tuple[int, int], Optional[str]",
        {},
    )
    frames.frame(frames.RETURNED, values.encode([1, "a", (2.5, None), {True: [1]}]))


def run(requests: int, replies: int, log: int) -> NoReturn:
    os.dup2(log, 1)
    os.close(log)
    task = _receive(requests)
    kind = task.pop("kind")
    if kind == "function":
        _FunctionServer(requests, replies).serve(**task)
    os.dup2(requests, 0)
    os.dup2(replies, 1)
    if task.pop("merge_streams", False):
        os.dup2(replies, 2)
    os.close(requests)
    os.close(replies)
    if kind == "command":
        launch.command(**task)
    launch.python_script(**task)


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
            self._fail("compile_error", described(error))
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
        name, _, method = entry_point.partition(".")
        try:
            exec(prelude, names)
            names.pop(name, None)
            exec(program, names)
            if name not in names:
                self._fail("runtime_error", f"the answer does not define `{name}`")
            return getattr(names[name](), method) if method else names[name]
        except BaseException as error:
            self._raised(error)
            os._exit(1)

    def _raised(self, error: BaseException) -> None:
        if isinstance(error, SystemExit):
            status = launch.exit_status(error)
            self._flush()
            os._exit(status)
        if limit := _limit_behind(error):
            self._fail("resource_limit", f"ran out of {limit}: {described(error)}", limit)
        builtin = next(kind for kind in type(error).__mro__ if kind.__module__ == "builtins")
        self._reply(frames.RAISED, values.encode([builtin.__name__, described(error)]))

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
