"""A folder of Python packages that a sandbox shows read-only, and the interpreter it is for."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

# Where a sandbox with a root of its own has them.
INSIDE = "/packages"
# Answers cannot write bytecode, and without it each would spend a second on importing NumPy.
COMPILE = ["-I", "-S", "-m", "compileall", "-qq", "-j0", "-x", "/tests/"]
COMPILE += ["--invalidation-mode", "unchecked-hash"]
# Numerical libraries would start a thread for each CPU, each with its own reserve of memory.
_ONE_THREAD = {f"{name}_NUM_THREADS": "1" for name in ("OPENBLAS", "OMP", "MKL", "NUMEXPR")}

DESCRIBE = """
import ctypes, json, os, platform, re, site, sys
from importlib import metadata
folders = [each for each in sys.path if each in site.getsitepackages()]
found = metadata.distributions(path=folders)
installed = {f"{re.sub('[-_.]+', '-', e.name).lower()}=={e.version}" for e in found if e.name}
libc, release = platform.libc_ver()
system = f"manylinux_{'2_28' if release >= '2.28' else '2_17'}"
system = system if libc == "glibc" else "unknown-linux-musl"
try:
    runs_wheels = libc != "glibc" or bool(ctypes.CDLL("libstdc++.so.6"))
except OSError:
    runs_wheels = False
version = "%d.%d" % sys.version_info[:2]
print(json.dumps([version, f"{os.uname().machine}-{system}", folders, [*installed], runs_wheels]))
"""


@dataclass(frozen=True)
class Interpreter:
    version: str
    # As uv names it.
    platform: str
    # None for one in an image, which alone has the rest.
    program: Path | None
    own_folders: tuple[str, ...] = ()
    own_packages: tuple[str, ...] = ()
    runs_wheels: bool = True

    @classmethod
    def in_image(cls, description: str) -> Self:
        """From what `DESCRIBE` printed."""
        version, platform, folders, installed, runs_wheels = json.loads(description)
        return cls(version, platform, None, tuple(folders), tuple(sorted(installed)), runs_wheels)


@dataclass(frozen=True)
class Packages:
    folder: Path
    # Each is `name==version`.
    installed: tuple[str, ...]
    digest: str
    # The host's shared libraries that they link to.
    libraries: tuple[Path, ...]


def importing(folders: list[str], variables: dict[str, str]) -> dict[str, Any]:
    """A guest's settings, with which it and any Python that an answer starts find the folders."""
    if folders:
        variables = variables | _ONE_THREAD | {"PYTHONPATH": ":".join(folders)}
    return {"environment": variables, "packages": folders}
