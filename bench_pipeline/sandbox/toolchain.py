"""A toolchain on this host, and the least set of files that lets it run in a sandbox."""

import atexit
import json
import os
import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from bench_pipeline.digests import digest, file_digest
from bench_pipeline.sandbox.packages import Packages

# /tmp is an answer's scratch folder, so a toolchain found there gets another path inside.
RELOCATED = {"/tmp/": "/host-tmp/"}
_SYSTEM_LIBRARIES = ("/lib", "/usr/lib")
_LIBRARY = re.compile(r"^\t(?:\S+ => )?(/.*) \(0x", re.MULTILINE)


def inside(path: Path | str) -> str:
    for old, new in RELOCATED.items():
        if str(path).startswith(old):
            return new + str(path).removeprefix(old)
    return str(path)


@dataclass(frozen=True)
class Toolchain:
    """What a language needs. Python is always part of it, because the judge is written in it."""

    version: str
    python: Path
    # Files and folders; the shared libraries that they link to are found and added.
    paths: tuple[Path, ...]
    # Folders below `paths` that stay out.
    hidden: tuple[Path, ...] = ()
    programs: tuple[Path, ...] = ()
    packages: Packages | None = None

    def having(self, packages: Packages | None) -> "Toolchain":
        linked = packages.libraries if packages else ()
        return replace(self, paths=(*self.paths, *linked), packages=packages)

    def variables(self, place: Callable[[Path], str] = inside) -> dict[str, str]:
        """How the programs are found. The first is the language's own."""
        folders = (place(program.parent) for program in (*self.programs, self.python))
        own = {"TOOLCHAIN": place(self.programs[0])} if self.programs else {}
        return {"PATH": ":".join(dict.fromkeys(folders))} | own


@dataclass
class RootFiles:
    """A toolchain's real files and folders, and the symbolic links that lead to them."""

    mounts: list[Path] = field(default_factory=list)
    links: dict[Path, Path] = field(default_factory=dict)
    hidden: tuple[Path, ...] = ()
    library_path: str = ""
    content_digest: str = ""

    @classmethod
    def of(cls, toolchain: Toolchain) -> "RootFiles":
        """Looking at every file takes longer than grading a small entry, so it holds a minute."""
        return cls._as_of(toolchain, int(time.monotonic() // 60))

    @classmethod
    @lru_cache(maxsize=16)
    def _as_of(cls, toolchain: Toolchain, minute: int) -> "RootFiles":
        root = cls(hidden=toolchain.hidden)
        root.add([toolchain.python, *toolchain.programs, *toolchain.paths])
        own_files = list(root._contents())
        libraries = _remembered("libraries", own_files, linked_libraries).splitlines()
        root.add([Path(library) for library in libraries])
        folders = (inside(Path(library).parent.resolve()) for library in libraries)
        # The system's go last: where they are shown whole, they may hold another libpython.
        ordered = sorted(
            dict.fromkeys(folders), key=lambda each: each.startswith(_SYSTEM_LIBRARIES)
        )
        root.library_path = ":".join(ordered)
        root.content_digest = _remembered("contents", list(root._contents()), _content_digest)
        return root

    def showing(self, paths: Sequence[str]) -> "RootFiles":
        if not paths:
            return self
        wider = replace(self)
        wider.links = dict(self.links)
        wider.add([*map(Path, paths)])
        return wider

    def walk(self, with_bytecode: bool = True) -> Iterator[Path]:
        """Every file and link in the mounts, in a fixed order."""
        for mount in self.mounts:
            if not mount.is_dir():
                yield mount
            for parent, folders, files in os.walk(mount):
                here = Path(parent)
                folders[:] = sorted(
                    name
                    for name in folders
                    if here / name not in self.hidden and (with_bytecode or name != "__pycache__")
                )
                linked_folders = [name for name in folders if (here / name).is_symlink()]
                yield from (here / name for name in sorted(files + linked_folders))

    def layout(self) -> dict[str, Any]:
        """As `namespaces.enter` takes it."""
        return {
            "mounts": {inside(path): str(path) for path in self.mounts},
            "links": {inside(link): inside(target) for link, target in self.links.items()},
            "hidden": [inside(path) for path in self.hidden],
        }

    def _contents(self) -> Iterator[Path]:
        return (path for path in self.walk(with_bytecode=False) if path.is_file())

    def add(self, paths: list[Path]) -> None:
        found = {*self.mounts, *map(self._follow, paths)}
        self.mounts = sorted(path for path in found if found.isdisjoint(path.parents))
        self.links = {
            link: target for link, target in self.links.items() if found.isdisjoint(link.parents)
        }

    def _follow(self, path: Path) -> Path:
        """Resolve a path, and note each link on the way."""
        real = Path("/")
        for part in path.parts[1:]:
            real = real.parent if part == ".." else real / part
            if real.is_symlink():
                self.links[real] = real.resolve()
                real = self._follow(real.parent / real.readlink())
        return real


def linked_libraries(files: list[Path]) -> str:
    binaries = [file for file in files if ".so" in file.name or os.access(file, os.X_OK)]
    elf = [file for file in binaries if _starts_with(file, b"\x7fELF")]
    listing = subprocess.run(["ldd", *elf], capture_output=True, text=True, check=False).stdout
    libraries = set(_LIBRARY.findall(listing))
    # glibc loads this one by name when a thread exits.
    libraries |= {
        str(path) for each in libraries for path in Path(each).parent.glob("libgcc_s.so.1")
    }
    return "\n".join(sorted(libraries))


def _starts_with(path: Path, prefix: bytes) -> bool:
    with path.open("rb") as file:
        return file.read(len(prefix)) == prefix


def _content_digest(files: list[Path]) -> str:
    return digest([[str(path), file_digest(path)] for path in files])


def cache_folder() -> Path:
    """The user's; or, for one with no home to write in, one that lasts as long as this process."""
    with suppress(OSError, RuntimeError):
        folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "bench-pipeline")
        folder.mkdir(parents=True, exist_ok=True)
        if os.access(folder, os.W_OK):
            return folder.resolve()
    return _passing_folder()


@cache
def _passing_folder() -> Path:
    folder = tempfile.mkdtemp(prefix="bench-pipeline-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


def _remembered(kind: str, files: list[Path], compute: Callable[[list[Path]], str]) -> str:
    """`compute(files)`, kept in the user's cache for as long as none of the files changes."""
    stamps = [(str(file), s.st_size, s.st_ctime_ns) for file in files for s in [file.stat()]]
    note = cache_folder() / f"{kind}-{digest(stamps)}.json"
    with suppress(OSError, ValueError):
        return str(json.loads(note.read_text("utf-8")))
    value = compute(files)
    with suppress(OSError):
        note.write_text(json.dumps(value), "utf-8")
    return value
