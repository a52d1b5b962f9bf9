"""The `docker` back end: one warm container for each worker."""

import secrets
import subprocess
import sys
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any

import docker
from docker.errors import DockerException
from docker.types import LogConfig, Mount
from docker.utils.socket import STDOUT, SocketError, frames_iter

from bench_pipeline.sandbox import contract, images, packages, reaper
from bench_pipeline.sandbox.contract import SMALL_ROOM, Backend, Guest, Platform, Room, SandboxError
from bench_pipeline.sandbox.packages import Interpreter, Packages
from bench_pipeline.sandbox.toolchain import Toolchain, inside

_MACHINES = {name: machine for machine, name in images.ARCHITECTURES.items()}
# Above the limits on an answer, so that those act first and the judge survives.
_OWN_PROCESSES = 192
_JUDGE_MEMORY_MB = 4096


@contextmanager
def _docker_errors(doing: str) -> Iterator[None]:
    try:
        yield
    except (DockerException, OSError) as error:
        raise SandboxError(f"Docker could not {doing}: {error}") from error


def connect() -> docker.DockerClient:
    try:
        return docker.from_env(timeout=120)
    except DockerException as error:
        raise SandboxError("Docker is not running, or this user cannot reach it") from error


@cache
def _owner() -> tuple[str, "subprocess.Popen[bytes]"]:
    """The label of this process's containers, and the process that removes any it leaves."""
    owner = uuid.uuid4().hex
    watcher = subprocess.Popen(
        [sys.executable, "-P", reaper.__file__, owner],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        bufsize=0,
        start_new_session=True,
    )
    return owner, watcher


def _tell_reaper(news: bytes) -> None:
    with suppress(OSError):
        _owner()[1].stdin.write(news)  # type: ignore[union-attr]


class ContainerGuest(Guest):
    def __init__(self, client: docker.DockerClient, options: dict[str, Any]) -> None:
        self._id: str | None = None
        self._client = client
        _tell_reaper(reaper.CREATING)
        with _docker_errors("start a container"):
            labels = {reaper.OWNER_LABEL: _owner()[0]}
            container = client.containers.create(labels=labels, **options)
            self._id = container.id
            try:
                streams = {"stdin": 1, "stdout": 1, "stderr": 1, "stream": 1}
                self._stream: Any = container.attach_socket(params=streams)
                container.start()
            except BaseException:
                self.close()
                raise
        super().__init__()

    def _write(self, data: bytes) -> None:
        # Over a Unix socket the SDK hands back a read-only wrapper; over TLS, the socket.
        getattr(self._stream, "_sock", self._stream).sendall(data)

    def _read(self) -> Iterator[bytes]:
        with suppress(SocketError), self._stream:
            for stream, chunk in frames_iter(self._stream, tty=False):
                if stream == STDOUT:
                    yield chunk
                else:
                    self._complaints += chunk

    def close(self) -> None:
        container, self._id = self._id, None
        if container:
            with suppress(DockerException, OSError):  # the reaper has it from here
                self._client.api.remove_container(container, force=True)
                _tell_reaper(reaper.REMOVED)


class DockerBackend(Backend):
    def __init__(self, image: Toolchain | str, version_command: Sequence[str], memory_mb: int):
        """`image` is a name, or a host toolchain to build one from."""
        self._client = connect()
        self._is_of_the_host = not isinstance(image, str)
        self._memory_mb = memory_mb + _JUDGE_MEMORY_MB
        if isinstance(image, str):
            with _docker_errors(f"find or pull the image {image}"):
                found = images.named_image(self._client, image)
        else:
            with _docker_errors("build the image"):
                found = images.host_image(self._client, image)
        self.image_name = found.tags[0] if found.tags else str(found.id)
        self._image_id = str(found.id)
        self._python = found.labels.get(images.PYTHON_LABEL, "python3")
        variables = dict(each.split("=", 1) for each in found.attrs["Config"].get("Env") or [])
        self._environment = variables | contract.GUEST_ENVIRONMENT
        version = found.labels.get(images.VERSION_LABEL) or self._first_line(version_command)
        machine = _MACHINES.get(found.attrs["Architecture"], found.attrs["Architecture"])
        self.platform = Platform("docker", self._image_id, version, found.attrs["Os"], machine)
        self._folders: list[str] = []

    def interpreter(self) -> Interpreter:
        return Interpreter.in_image(self._first_line([self._python, "-s", "-c", packages.DESCRIBE]))

    def show(self, ours: Packages | None, python: Interpreter) -> None:
        """Let Python import these packages, and after them the image's own."""
        if ours:
            with _docker_errors(f"add packages to {self.image_name}"):
                labels = {reaper.OWNER_LABEL: _owner()[0]}
                _tell_reaper(reaper.CREATING)
                self._image_id = images.with_packages(
                    self._client, self._image_id, self._python, ours, labels
                )
                _tell_reaper(reaper.REMOVED)
        self._folders = [*[packages.INSIDE] * bool(ours), *python.own_folders]
        self.platform = self.platform.having(ours, python.own_packages)

    def _first_line(self, command: Sequence[str]) -> str:
        with _docker_errors(f"run `{command[0]}` in {self.image_name}"):
            output = self._client.containers.run(
                self._image_id, entrypoint=list(command), network_mode="none", remove=True
            )
        return output.decode(errors="replace").strip().partition("\n")[0]

    def start(self, package: str, room: Room = SMALL_ROOM) -> Guest:
        # The kernel counts processes by user id across containers, so each has ids of its own.
        answer_uid = 1000 + 3 * secrets.randbelow(21000)
        scratch = f"exec,{room.scratch_options(answer_uid)}"
        shown = room.shown(with_system=self._is_of_the_host)
        options = {
            "image": self._image_id,
            "entrypoint": [self._python, *contract.PYTHON_ARGUMENTS],
            "environment": contract.START_ENVIRONMENT,
            "hostname": "sandbox",
            "working_dir": "/",
            "user": "0:0",
            "stdin_open": True,  # and not detached: the input closes when we go away
            "auto_remove": True,
            "init": False,
            "network_mode": "none",
            # Or Docker copies in the host's resolv.conf.
            "network_disabled": not room.has_loopback,
            "mounts": [Mount(inside(each), each, "bind", read_only=True) for each in shown],
            "devices": ["/dev/full:/dev/zero"],  # the real one can be mapped past the memory limit
            "ipc_mode": "none",
            "read_only": True,
            "tmpfs": dict.fromkeys(contract.SCRATCH_FOLDERS, scratch)
            | {"/dev/mqueue": "ro", "/sys": "ro"},
            "cap_drop": ["ALL"],
            "cap_add": ["SETUID", "SETGID"],  # used once, to leave root
            "security_opt": ["no-new-privileges"],
            "pids_limit": room.processes + _OWN_PROCESSES,
            "mem_limit": f"{self._memory_mb + 2 * room.scratch_mb}m",
            "log_config": LogConfig(type="none"),  # tests and answers pass through its streams
        }
        guest = ContainerGuest(self._client, options)
        settings = {
            "sandbox": "docker",
            **packages.importing(self._folders, room.variables(self._environment, inside)),
            "scratch": contract.SCRATCH_FOLDERS,
            **room.settings,
            "answer_uid": answer_uid,
            "warden_uid": answer_uid + 1,
            "judge_uid": answer_uid + 2,
        }
        guest.boot(package, settings)
        return guest
