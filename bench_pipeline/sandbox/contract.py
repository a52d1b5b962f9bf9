"""What every back end provides: a running guest to exchange messages with."""

import json
import os
import queue
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, fields, replace
from functools import cache
from importlib import resources
from typing import TYPE_CHECKING, Any, TypedDict

from bench_pipeline.digests import digest
from bench_pipeline.errors import BenchError
from bench_pipeline.sandbox.packages import Packages

if TYPE_CHECKING:
    from bench_pipeline.tables.verification import ControlRow

SCRATCH_FOLDERS = ["/tmp", "/dev/shm"]
SYSTEM_PATH = ["/usr/local/bin", "/usr/bin", "/bin"]
# Not all of /usr, where projects and their packages are kept too.
_SYSTEM = (
    *("/bin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache"),
    *(f"/usr/{name}" for name in ("bin", "lib", "lib64", "libexec", "include", "share")),
    *("/usr/local/bin", "/usr/local/libexec"),
)
# A working guest sends a blank line every few seconds.
SILENCE_LIMIT_S = 60

# The guest's code arrives on its standard input, so an image needs nothing of ours.
PYTHON_ARGUMENTS = ["-S", "-s", "-B", "-c", "import sys; exec(sys.stdin.buffer.readline())"]
GUEST_ENVIRONMENT = {
    "HOME": "/tmp",
    "LC_ALL": "C.UTF-8",
    "MALLOC_ARENA_MAX": "1",  # each arena would take 64 MB of an answer's address space
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "TZ": "UTC",
}
# Only for starting the guest. Otherwise every answer would look up the same symbols again.
START_ENVIRONMENT = GUEST_ENVIRONMENT | {"LD_BIND_NOW": "1"}


@dataclass(frozen=True)
class Room:
    """What a sandbox gives an answer beside the toolchain. By default it is for one function."""

    # Paths of the host's that it may read, each with a variable that says where it is inside.
    places: tuple[tuple[str, str], ...] = ()
    has_system_programs: bool = False
    scratch_mb: int = 128
    scratch_files: int = 4096
    processes: int = 64
    open_files: int = 256
    # A network of its own with nothing else on it, where the back end can make one.
    has_loopback: bool = False

    def shown(self, with_system: bool = True) -> list[str]:
        system = _SYSTEM if self.has_system_programs and with_system else ()
        return [*filter(os.path.exists, system), *(path for _, path in self.places)]

    def variables(self, given: dict[str, str], place: Callable[[str], str]) -> dict[str, str]:
        found = given | {name: place(path) for name, path in self.places}
        if self.has_system_programs:
            found["PATH"] = ":".join(filter(None, [found.get("PATH"), *SYSTEM_PATH]))
        return found

    def scratch_options(self, uid: int) -> str:
        size = f"size={self.scratch_mb}m,nr_inodes={self.scratch_files}"
        return f"{size},mode=700,uid={uid},gid={uid}"

    @property
    def settings(self) -> dict[str, Any]:
        """As the guest takes them."""
        most = {
            "bytes": self.scratch_mb << 20,
            "files": self.scratch_files,
            "processes": self.processes,
            "open_files": self.open_files,
        }
        return {"most": most, "has_loopback": self.has_loopback}


SMALL_ROOM = Room()


class SandboxError(BenchError):
    """The sandbox failed. This is never the fault of the answer inside it."""


class PlatformColumns(TypedDict):
    """A platform, as the tables that name one hold it."""

    sandbox: str
    image_id: str | None
    toolchain_version: str
    os: str
    arch: str
    packages: str | None
    packages_digest: str | None
    is_isolated: bool


@dataclass(frozen=True)
class Platform:
    """Where a verdict was reached."""

    sandbox: str
    image_id: str | None
    toolchain_version: str
    os: str
    arch: str
    packages: str | None = None
    packages_digest: str | None = None

    def having(self, packages: Packages | None, own: Sequence[str] = ()) -> "Platform":
        """`own` are an image's, which ours come before."""
        pins = [*own, *(packages.installed if packages else ())]
        listed = " ".join(sorted({pin.partition("==")[0]: pin for pin in pins}.values()))
        return replace(
            self, packages=listed or None, packages_digest=packages.digest if packages else None
        )

    @property
    def is_isolated(self) -> bool:
        return self.sandbox != "none"

    @property
    def digest(self) -> str:
        return digest(asdict(self))

    def columns(self) -> PlatformColumns:
        return PlatformColumns(
            sandbox=self.sandbox,
            image_id=self.image_id,
            toolchain_version=self.toolchain_version,
            os=self.os,
            arch=self.arch,
            packages=self.packages,
            packages_digest=self.packages_digest,
            is_isolated=self.is_isolated,
        )

    @classmethod
    def of(cls, row: "ControlRow") -> "Platform":
        return cls(*(getattr(row, each.name) for each in fields(cls)))

    def __str__(self) -> str:
        image = f", image {self.image_id.removeprefix('sha256:')[:12]}" if self.image_id else ""
        place = f"{self.toolchain_version} on {self.os}/{self.arch}, {self.sandbox}{image}"
        if len(pins := (self.packages or "").split()) > 3:
            pins = [f"{len(pins)} packages {(self.packages_digest or '')[:12]}".strip()]
        return ", ".join([place, *pins])


class Guest(ABC):
    """One warm sandbox, spoken to in lines of JSON. It ends when its input closes."""

    def __init__(self) -> None:
        self._lines: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._complaints = bytearray()
        threading.Thread(target=self._listen, daemon=True).start()

    @abstractmethod
    def _write(self, data: bytes) -> None: ...

    @abstractmethod
    def _read(self) -> Iterator[bytes]:
        """Yield standard output until it ends, and add standard error to `_complaints`."""

    @abstractmethod
    def close(self) -> None:
        """End the guest and everything in it. Safe to call twice, and from another thread."""

    def boot(self, package: str, settings: dict[str, Any]) -> None:
        """Start `package.judge.serve`, with `package.answer.run` as the untrusted side."""
        sources = _sources("bench_pipeline.sandbox.guest") | _sources(package)
        scope = {"SOURCES": sources, "SETTINGS": settings | {"package": package}}
        loader = sources["bench_pipeline.sandbox.guest.loader"]
        try:
            self._send_line(f"exec({loader!a}, {scope!a})")
            self._receive()
        except BaseException:
            self.close()
            raise

    def ask(self, request: dict[str, Any]) -> Any:
        self._send_line(json.dumps(request))
        return self._receive()

    def _send_line(self, line: str) -> None:
        try:
            self._write(line.encode() + b"\n")
        except (OSError, ValueError) as error:
            raise SandboxError(f"the sandbox stopped listening: {error}") from error

    def _receive(self) -> Any:
        line: bytes | None = b""
        while line == b"":
            try:
                line = self._lines.get(timeout=SILENCE_LIMIT_S)
            except queue.Empty:
                raise SandboxError(f"the sandbox was silent for {SILENCE_LIMIT_S} s") from None
        if line is None:
            last_words = self._complaints.decode(errors="replace").strip().rpartition("\n")[2]
            raise SandboxError(f"the sandbox ended: {last_words or 'it gave no reason'}")
        return json.loads(line)

    def _listen(self) -> None:
        partial = b""
        try:
            for chunk in self._read():
                *lines, partial = (partial + chunk).split(b"\n")
                for line in lines:
                    self._lines.put(line)
        except (OSError, ValueError) as error:
            self._complaints += str(error).encode()
        finally:
            self._lines.put(None)


class Backend(ABC):
    """A way to make sandboxes that hold one toolchain."""

    platform: Platform

    @abstractmethod
    def start(self, package: str, room: Room = SMALL_ROOM) -> Guest:
        """A booted guest that runs `package`. Raises SandboxError."""


@cache
def _sources(package: str) -> dict[str, str]:
    return {
        f"{package}.{file.name.removesuffix('.py')}": file.read_text("utf-8")
        for file in sorted(resources.files(package).iterdir(), key=lambda file: file.name)
        if file.name.endswith(".py") and file.name != "__init__.py"
    }


def guest_code_digest(package: str) -> str:
    return digest([_sources("bench_pipeline.sandbox.guest"), _sources(package)])
