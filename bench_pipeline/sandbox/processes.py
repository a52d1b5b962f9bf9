"""The back ends whose guest is a child process: `local`, `landlock` and `none`."""

import os
import platform
import subprocess
import sys
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from bench_pipeline.sandbox import contract, packages
from bench_pipeline.sandbox.contract import SMALL_ROOM, Backend, Guest, Platform, Room, SandboxError
from bench_pipeline.sandbox.guest import landlock
from bench_pipeline.sandbox.guest.namespaces import NOBODY
from bench_pipeline.sandbox.toolchain import RELOCATED, RootFiles, Toolchain, inside

_HOSTS = str(Path(__file__).with_name("hosts"))


class ProcessGuest(Guest):
    def __init__(self, python: Path) -> None:
        try:
            self._process = subprocess.Popen(
                [python, *contract.PYTHON_ARGUMENTS],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env=contract.START_ENVIRONMENT,
                cwd="/",
                start_new_session=True,  # no terminal to reach, and Ctrl-C is ours to handle
            )
        except OSError as error:
            raise SandboxError(f"the sandbox did not start: {error}") from error
        super().__init__()

    def _write(self, data: bytes) -> None:
        assert self._process.stdin
        self._process.stdin.write(data)
        self._process.stdin.flush()

    def _read(self) -> Iterator[bytes]:
        assert self._process.stdout and self._process.stderr
        with self._process.stdout as output, self._process.stderr as errors:
            while chunk := os.read(output.fileno(), 1 << 16):
                yield chunk
            self._complaints += errors.read()

    def close(self) -> None:
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()
        try:
            self._process.wait(timeout=5)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()


class LocalBackend(Backend):
    """Linux namespaces around the host's own toolchain, mounted read-only."""

    def __init__(self, toolchain: Toolchain) -> None:
        _require_linux("local")
        self._toolchain = toolchain
        self._root = RootFiles.of(toolchain)
        image_id = f"sha256:{self._root.content_digest}"
        self.platform = _platform("local", image_id, toolchain)

    def start(self, package: str, room: Room = SMALL_ROOM) -> Guest:
        root, toolchain = self._root.showing(room.shown()).layout(), self._toolchain
        shown = {packages.INSIDE: str(toolchain.packages.folder)} if toolchain.packages else {}
        root["mounts"] |= shown | ({"/etc/hosts": _HOSTS} if room.has_loopback else {})
        variables = toolchain.variables() | {"LD_LIBRARY_PATH": self._root.library_path}
        variables = room.variables(variables, inside)
        settings: dict[str, Any] = {
            "sandbox": "local",
            "root": root,
            "relocated": RELOCATED,
            **packages.importing([*shown], contract.GUEST_ENVIRONMENT | variables),
            "scratch": contract.SCRATCH_FOLDERS,
            "scratch_options": room.scratch_options(NOBODY),
            **room.settings,
            **dict.fromkeys(["judge_uid", "warden_uid", "answer_uid"], NOBODY),
        }
        guest = ProcessGuest(self._toolchain.python.resolve())
        guest.boot(package, settings)
        return guest


class UnisolatedBackend(Backend):
    """The same judge and limits with no walls: an answer can do whatever the user can."""

    def __init__(self, toolchain: Toolchain) -> None:
        _require_linux("none")
        self._toolchain = toolchain
        self.platform = _platform("none", None, toolchain)

    def start(self, package: str, room: Room = SMALL_ROOM) -> Guest:
        return _on_the_host(self._toolchain, package, room, {"sandbox": "none"})


class LandlockBackend(Backend):
    """The host's toolchain where it is, with Landlock and seccomp for walls."""

    def __init__(self, toolchain: Toolchain) -> None:
        _require_linux("landlock")
        if landlock.abi() < landlock.LEAST_ABI:
            raise SandboxError("this kernel's Landlock is missing, switched off or too old")
        self._toolchain = toolchain
        self._root = RootFiles.of(toolchain)
        self.platform = _platform("landlock", f"sha256:{self._root.content_digest}", toolchain)

    def start(self, package: str, room: Room = SMALL_ROOM) -> Guest:
        own = [each.folder for each in [self._toolchain.packages] if each]
        paths = [*self._root.showing(room.shown()).mounts, *own, *Path("/etc").glob("ld.so.cache")]
        settings = {
            "sandbox": "landlock",
            "readable": [*map(str, paths)],
            "hidden": [*map(str, self._root.hidden)],
        }
        return _on_the_host(self._toolchain, package, room, settings)


def _on_the_host(toolchain: Toolchain, package: str, room: Room, settings: dict[str, Any]) -> Guest:
    # The guest makes and removes the folder, so that it goes even if we are killed.
    scratch = str(Path(tempfile.gettempdir()).resolve() / f"bench-pipeline-{uuid.uuid4().hex}")
    environment = contract.GUEST_ENVIRONMENT | room.variables(toolchain.variables(str), str)
    if settings["sandbox"] == "none":
        environment["PATH"] += os.pathsep + os.environ.get("PATH", os.defpath)
    else:  # OpenSSL does without a file that is absent, but not one that it may not read
        environment |= {"OPENSSL_CONF": os.devnull, "TMP_IS_CLOSED": "1"}
    environment |= {"HOME": scratch, "TMPDIR": scratch}
    guest = ProcessGuest(toolchain.python)
    folders = [str(each.folder) for each in [toolchain.packages] if each]
    guest.boot(
        package,
        settings
        | room.settings
        | {"scratch": [scratch]}
        | packages.importing(folders, environment),
    )
    return guest


def _platform(name: str, image_id: str | None, toolchain: Toolchain) -> Platform:
    bare = Platform(name, image_id, toolchain.version, "linux", platform.machine())
    return bare.having(toolchain.packages)


def _require_linux(name: str) -> None:
    if sys.platform != "linux":
        raise SandboxError(f"`{name}` needs Linux")
