"""From the packages that a suite names to the exact versions that it gets."""

import json
import re
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import date, timedelta
from functools import lru_cache
from importlib import metadata
from pathlib import Path

from bench_pipeline.config.suites import Requirement, checked_requirement
from bench_pipeline.config.values import Table
from bench_pipeline.digests import file_digest
from bench_pipeline.environments.installer import uv_pip
from bench_pipeline.environments.isolated import MADE, uv_pip_isolated
from bench_pipeline.errors import InputError
from bench_pipeline.files import read_toml
from bench_pipeline.files.atomic import locked, replacing
from bench_pipeline.sandbox.toolchain import cache_folder

LOCK_FILE = "packages.lock"
_HEADER = "# The versions for each list of `packages`. Commit it. Delete a table to renew it.\n"

# Its old releases were deleted, and only the last was put back.
_UNDATED = ("atomicwrites",)

_DELAYS, _LAST_DELAY = (timedelta(0), timedelta(30)), timedelta(365)

# Each is `name==version`, and may end in a marker that says on which platforms.
Pins = tuple[str, ...]


class _Lock(Table):
    named: tuple[str, ...]
    # For a repository's packages, which are those of one Python on one day.
    python: str | None = None
    as_of: date | None = None
    locked: tuple[Requirement, ...] = ()

    @property
    def key(self) -> object:
        return self.named, self.python, self.as_of

    def __str__(self) -> str:
        pins = "".join(f"    {json.dumps(pin)},\n" for pin in self.locked)
        keys = [f"named = {json.dumps(self.named)}"]
        keys += [f'python = "{self.python}"'] * bool(self.python)
        keys += [f"as_of = {self.as_of}"] * bool(self.as_of)
        return "\n".join(["\n[[packages]]", *keys, f"locked = [\n{pins}]\n"])


class _LockFile(Table):
    packages: tuple[_Lock, ...] = ()


def default_pins() -> Pins:
    """The NumPy that is installed with us, which needs no network."""
    return (f"numpy=={metadata.version('numpy')}",)


def locked_pins(packages: Sequence[str], folder: Path) -> Pins:
    def resolve(locks: Sequence[_Lock]) -> Pins:
        earlier = [each.locked for each in locks if not each.python]
        return _resolved(wanted.named, earlier[-1] if earlier else ())

    wanted = _Lock(named=tuple(sorted(set(packages))))
    return _from_lock(wanted, folder, resolve)


def dated_pins(
    packages: Sequence[str],
    python: str,
    as_of: date | None,
    folder: Path | None,
    program: Callable[[], Path],
) -> Pins:
    """The newest versions that there were on that day, but for those that are named exactly."""
    wanted = _Lock(named=tuple(sorted(set(packages))), python=python, as_of=as_of)
    return _from_lock(wanted, folder or cache_folder(), lambda _: _dated(wanted, program()))


def _from_lock(wanted: _Lock, folder: Path, resolve: Callable[[Sequence[_Lock]], Pins]) -> Pins:
    """From the folder's lock, which gains the list if it is new. Earlier lists stay in it, because
    earlier nights were graded with them."""
    if not wanted.named:
        return ()
    path = folder / LOCK_FILE
    with locked(cache_folder() / "locking"):
        locks = _locks_in(path, file_digest(path)) if path.exists() else ()
        if not (lock := next((each for each in locks if each.key == wanted.key), None)):
            lock = wanted.model_copy(update={"locked": resolve(locks)})
            with replacing(path) as draft:
                draft.write_text(_HEADER + "".join(map(str, [*locks, lock])), "utf-8")
    return lock.locked


@lru_cache(maxsize=4)
def _locks_in(path: Path, content_digest: str) -> tuple[_Lock, ...]:
    return read_toml(_LockFile, path).packages


def flagged_pins(packages: Sequence[str], project: Path | None) -> Pins:
    """With no project, the lock is in the cache folder."""
    return locked_pins(_checked(packages, "--package"), project or cache_folder())


def recorded_pins(packages: str | None) -> Pins:
    """From a platform's column, which may be in a stranger's bundle."""
    return _checked(str(packages or "").split(), "the recorded packages")


def _checked(packages: Sequence[str], place: str) -> Pins:
    try:
        return tuple(map(checked_requirement, packages))
    except ValueError as error:
        raise InputError(f"{place}: {error}") from None


def _resolved(named: Sequence[str], preferred: Pins) -> Pins:
    with tempfile.TemporaryDirectory() as folder:
        # uv keeps the versions that it finds in its output, so adding a package moves no other.
        output = Path(folder, "locked.txt")
        output.write_text("\n".join(preferred or default_pins()), "utf-8")
        options = ["--universal", "--no-header", "--no-annotate", "--python", sys.executable]
        uv_pip(["compile", "-", "-o", str(output), *options], [*named, "numpy"], Path(folder))
        return _pins_in(output)


def _dated(wanted: _Lock, python: Path) -> Pins:
    """A commit may need a release that came out a little after it."""
    for delay in _DELAYS if wanted.as_of else ():
        with suppress(InputError):
            return _as_of(wanted, python, wanted.as_of and wanted.as_of + delay)
    return _as_of(wanted, python, wanted.as_of and wanted.as_of + _LAST_DELAY)


def _as_of(wanted: _Lock, python: Path, day: date | None) -> Pins:
    arguments = ["compile", "-", "--no-header", "--no-annotate"]
    if day:
        arguments += ["--exclude-newer", f"{day}T23:59:59Z"]
        exact = [found[1] for each in wanted.named if (found := re.match(r"([\w.-]+)==", each))]
        arguments += [f"--exclude-newer-package={name}=false" for name in (*exact, *_UNDATED)]
    with tempfile.TemporaryDirectory() as name:
        output = Path(name, "locked.txt")
        try:
            uv_pip([*arguments, "-o", output, "--python", python], wanted.named, output.parent)
        except InputError:
            arguments += ["-o", f"{MADE}/{output.name}"]
            uv_pip_isolated(arguments, wanted.named, python, output.parent)
        return _checked(_pins_in(output), "what uv resolved")


def _pins_in(output: Path) -> Pins:
    lines = output.read_text("utf-8").splitlines()
    return tuple(line for line in lines if line[:1].isalnum())  # and no index's address
