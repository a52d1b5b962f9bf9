"""The untrusted side for whole programs, whose input and output are real pipes."""

import ctypes
import os
import signal
import sys
import time
from types import CodeType, ModuleType
from typing import NoReturn

SOURCE_NAME = "answer.py"
# Runtimes and linkers start a thread for each CPU, and threads count against the process limit.
_MOST_CPUS = 8


def command(arguments: list[str], files: dict[str, str], environment: dict[str, str]) -> NoReturn:
    for name, text in files.items():
        with open(name, "w", errors="replace", newline="") as file:
            file.write(text)
    for number in (signal.SIGPIPE, signal.SIGXFSZ):  # Python ignores these
        signal.signal(number, signal.SIG_DFL)
    cpus = sorted(os.sched_getaffinity(0))
    first = time.monotonic_ns() // 1000 % len(cpus)
    os.sched_setaffinity(0, (cpus + cpus)[first : first + min(_MOST_CPUS, len(cpus))])
    try:
        os.execvpe(arguments[0], arguments, {**os.environ, **environment})
    except OSError as error:
        os.write(2, f"{arguments[0]}: {error.strerror}\n".encode())
        os._exit(127)


def python_script(prelude: CodeType, code: str, only_compile: bool) -> NoReturn:
    status = 0
    module = sys.modules["__main__"] = ModuleType("__main__")
    module.__file__, sys.argv = os.path.abspath(SOURCE_NAME), [SOURCE_NAME]
    try:
        program = compile(code, SOURCE_NAME, "exec", dont_inherit=True)
        if only_compile:
            os._exit(0)
        exec(prelude, vars(module))
        seed(code)
        exec(program, vars(module))
    except SystemExit as error:
        status = exit_status(error)
    except BaseException as error:
        status = 1
        os.write(2, f"{described(error)}\n".encode(errors="replace"))
    # As the interpreter ends a script: it waits for threads, and flushes every open file.
    del module
    ctypes.pythonapi.Py_Exit(status)
    os._exit(status)


def seed(code: str) -> None:
    """After the prompt has run, which may have imported what the answer only calls."""
    if "random" in code or "random" in sys.modules:
        __import__("random").seed(0)


def seed_numpy(code: str) -> None:
    if "numpy.random" in sys.modules or ("numpy" in sys.modules and "random" in code):
        __import__("numpy.random").random.seed(0)


def exit_status(error: SystemExit) -> int:
    if error.code is None or isinstance(error.code, int):
        return (error.code or 0) % 256
    print(error.code, file=sys.stderr)
    return 1


def described(error: BaseException) -> str:
    line, step = None, error.__traceback__
    while step:
        if step.tb_frame.f_code.co_filename == SOURCE_NAME:
            line = step.tb_lineno
        step = step.tb_next
    place = f" ({SOURCE_NAME}, line {line})" if line else ""
    return f"{type(error).__name__}: {error!s:.300}".removesuffix(": ") + place
