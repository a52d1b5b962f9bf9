"""Finding the Python that runs the judge, and Python's answers."""

import json
import os
import platform
import subprocess
import sys
from functools import cache
from pathlib import Path

from bench_pipeline.errors import InputError
from bench_pipeline.sandbox.packages import Interpreter
from bench_pipeline.sandbox.toolchain import Toolchain

VARIABLE = "BENCH_PIPELINE_PYTHON"
_DESCRIBE = (
    "import json, os, sys;"
    "print(json.dumps([sys.version_info[:3], sys.executable, os.path.dirname(os.__file__)]))"
)
_NOT_FOR_ANSWERS = [
    *("site-packages", "dist-packages", "config-*", "test", "ensurepip"),
    *("idlelib", "lib2to3", "tkinter", "turtledemo"),
]


@cache
def python_toolchain(setting: Path | None = None) -> Toolchain:
    """The interpreter and its standard library, without any installed package."""
    program = setting or os.environ.get(VARIABLE) or sys.executable
    fix = f"Set `toolchain` under [language.python], or {VARIABLE}, to Python 3.11 or later."
    try:
        output = subprocess.check_output([program, "-I", "-S", "-c", _DESCRIBE], timeout=60)
        version, executable, folder = json.loads(output)
    except (OSError, ValueError, subprocess.SubprocessError):
        raise InputError(f"{program} does not run as Python. {fix}") from None
    if version < [3, 11]:
        raise InputError(f"{program} is too old. {fix}")
    library = Path(folder)
    hidden = [
        path
        for pattern in _NOT_FOR_ANSWERS
        for path in sorted(library.resolve().glob(pattern))
        if path.is_dir() and not path.is_symlink()
    ]
    zones = [*Path("/usr/share").glob("zoneinfo")]
    hidden += [
        each
        for name in ("posix", "right")
        for zone in zones
        for each in zone.glob(name)
        if not each.is_symlink()
    ]
    name = f"Python {'.'.join(map(str, version))}"
    return Toolchain(name, Path(executable).resolve(), (library, *zones), tuple(hidden))


def host_interpreter(toolchain: Toolchain) -> Interpreter:
    version = toolchain.version.removeprefix("Python ").rpartition(".")[0]
    libc = "gnu" if platform.libc_ver()[0] == "glibc" else "musl"
    return Interpreter(version, f"{platform.machine()}-unknown-linux-{libc}", toolchain.python)
