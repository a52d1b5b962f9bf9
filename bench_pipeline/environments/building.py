"""Installing locked packages for an interpreter, once, in the user's cache folder."""

import json
import shutil
import subprocess
import sys
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from packaging.utils import canonicalize_name

from bench_pipeline.digests import digest
from bench_pipeline.environments.installer import uv_pip
from bench_pipeline.environments.isolated import MADE, uv_pip_isolated
from bench_pipeline.environments.locks import Pins, default_pins
from bench_pipeline.errors import InputError, unwritable
from bench_pipeline.files.atomic import locked
from bench_pipeline.sandbox.packages import COMPILE, Interpreter, Packages
from bench_pipeline.sandbox.toolchain import cache_folder, linked_libraries

_FOLDER, _NOTE = "packages", "built.json"


def built(pins: Pins, python: Interpreter, may_build: bool = False) -> Packages | None:
    """`may_build` allows packages that have no wheel."""
    if not pins:
        return None
    key = digest([sorted(pins), python.version, python.platform, bool(python.program)])
    home = cache_folder() / "environments" / key[:16]
    if not (home / _NOTE).exists():
        with locked(home.with_suffix(".lock")):
            try:
                _build(pins, python, home, may_build)
            except OSError as error:
                raise unwritable(home, error) from None
    note = json.loads((home / _NOTE).read_text("utf-8"))
    libraries = tuple(map(Path, note["libraries"]))
    return Packages(home / _FOLDER, tuple(note["installed"]), note["digest"], libraries)


def _build(pins: Pins, python: Interpreter, home: Path, may_build: bool) -> None:
    """The note is renamed in last, so a build that was cut short is done again."""
    if (home / _NOTE).exists():
        return
    shutil.rmtree(home, ignore_errors=True)
    (folder := home / _FOLDER).mkdir(parents=True)
    if pins == default_pins() and _fits(own := metadata.distribution("numpy"), python):
        _copy(own, folder)
    else:
        target: list[str | Path] = ["--python", python.program or sys.executable]
        if not python.program:
            target += ["--python-version", python.version, "--python-platform", python.platform]
        install = ["install", "-r", "-", "--no-deps", "--link-mode", "copy", "--target"]
        try:
            uv_pip([*install, folder, *target], pins, home)
        except InputError:
            if not (may_build and python.program):
                raise
            uv_pip_isolated([*install, MADE], pins, python.program, folder)
        shutil.rmtree(folder / "bin", ignore_errors=True)  # scripts that name our interpreter
    if python.program:
        subprocess.run([python.program, *COMPILE, folder], capture_output=True, check=False)
    paths = sorted(folder.rglob("*"))
    for path in (folder, *paths):  # answers run as another user, whatever our umask
        path.chmod(0o755 if path.stat().st_mode & 0o100 else 0o644)
    linked = linked_libraries([path for path in paths if path.is_file() and python.program])
    installed = [*metadata.distributions(path=[str(folder)])]
    note = {
        "installed": sorted(f"{canonicalize_name(e.name)}=={e.version}" for e in installed),
        "digest": digest(sorted(file for each in installed for file in _published_files(each))),
        "libraries": [e for e in linked.splitlines() if not Path(e).is_relative_to(folder)],
    }
    (draft := home / f".{_NOTE}").write_text(json.dumps(note), "utf-8")
    draft.replace(home / _NOTE)


def _fits(installed: metadata.Distribution, python: Interpreter) -> bool:
    """Only a portable wheel works away from where it was installed."""
    abi = f"cp{python.version.replace('.', '')}"
    machine, _, system = python.platform.partition("-")
    start = f"Tag: {abi}-{abi}-{'musllinux' if system.endswith('musl') else 'manylinux'}"
    tags = (installed.read_text("WHEEL") or "").splitlines()
    return bool(installed.files) and any(t.startswith(start) and t.endswith(machine) for t in tags)


def _copy(installed: metadata.Distribution, folder: Path) -> None:
    for file in installed.files or ():
        if file.parts[0] != ".." and file.suffix != ".pyc":
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file.locate(), folder / file)


def _published_files(installed: metadata.Distribution) -> Iterator[tuple[str, str]]:
    """The wheel's own, with their hashes: the same whichever tool installed it, and wherever."""
    for file in installed.files or ():
        top = file.parts[0]
        if file.hash and file.suffix != ".pyc" and top not in ("..", "bin"):
            yield from [] if top.endswith(".dist-info") else [(str(file), file.hash.value)]
