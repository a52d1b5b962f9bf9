"""From the packages that a suite names to the exact versions that it gets."""

import json
import sys
import tempfile
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path

from bench_pipeline.config.suites import Requirement, checked_requirement
from bench_pipeline.config.values import Table
from bench_pipeline.environments.installer import uv_pip
from bench_pipeline.errors import InputError
from bench_pipeline.files import read_toml
from bench_pipeline.files.atomic import locked, replacing
from bench_pipeline.sandbox.toolchain import cache_folder

LOCK_FILE = "packages.lock"
_HEADER = "# The versions for each list of `packages`. Commit it. Delete a table to renew it.\n"

# Each is `name==version`, and may end in a marker that says on which platforms.
Pins = tuple[str, ...]


class _Lock(Table):
    named: tuple[str, ...]
    locked: tuple[Requirement, ...]

    def __str__(self) -> str:
        pins = "".join(f"    {json.dumps(pin)},\n" for pin in self.locked)
        return f"\n[[packages]]\nnamed = {json.dumps(self.named)}\nlocked = [\n{pins}]\n"


class _LockFile(Table):
    packages: tuple[_Lock, ...] = ()


def default_pins() -> Pins:
    """The NumPy that is installed with us, which needs no network."""
    return (f"numpy=={metadata.version('numpy')}",)


def locked_pins(packages: Sequence[str], folder: Path) -> Pins:
    """From the folder's lock, which gains the list if it is new. Earlier lists stay in it, because
    earlier nights were graded with them."""
    named, path = tuple(sorted(set(packages))), folder / LOCK_FILE
    if not named:
        return ()
    with locked(cache_folder() / "locking"):
        locks = read_toml(_LockFile, path).packages if path.exists() else ()
        if not (lock := next((each for each in locks if each.named == named), None)):
            lock = _Lock(named=named, locked=_resolved(named, locks[-1].locked if locks else ()))
            with replacing(path) as draft:
                draft.write_text(_HEADER + "".join(map(str, [*locks, lock])), "utf-8")
    return lock.locked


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
        lines = output.read_text("utf-8").splitlines()
    return tuple(line for line in lines if line[:1].isalnum())  # and no index's address
