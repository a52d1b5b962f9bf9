"""Process 1 of a workspace: it builds the walls, runs the program and reports what it left.

It imports all that it needs first, because the host's files are gone once it is inside.
"""

import encodings.idna  # noqa: F401
import json
import os
import resource
import select
import signal
import socket
import stat
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from bench_pipeline.sandbox.guest import linux, namespaces
from bench_pipeline.sandbox.workspace import loopback
from bench_pipeline.sandbox.workspace.changes import changes_in

DISK_MB = 1024
MEMORY_MB = 4096
MOST_PROCESSES = 1024
MOST_RESULT_BYTES = 16 << 20
_NO_SUID_OR_DEVICES = 6
_POLL_S = 0.05


def main(lifeline_descriptor: int) -> None:
    order = json.load(sys.stdin.buffer)
    lifeline = socket.socket(fileno=lifeline_descriptor)
    linux.reset_signals()
    _build_walls(order, lifeline)
    linux.become(namespaces.NOBODY, namespaces.NOBODY)
    resource.setrlimit(resource.RLIMIT_NPROC, (MOST_PROCESSES, MOST_PROCESSES))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # Each lives in the scratch folder, so the limit on its size bounds them too.
    with tempfile.TemporaryFile(dir="/tmp") as output, tempfile.TemporaryFile(dir="/tmp") as errors:
        status, limit = _watch(_start(order, output, errors), order["timeout_s"], lifeline)
        read = ((path, _read(path, order["most_result_bytes"])) for path in order["results"])
        files = {path: text for path, text in read if text is not None}
        changes = changes_in(Path(order["folder"]), order["tree"]) if order["tree"] else {}
        finished = {"status": status, "limit": limit, "files": files, "changes": changes}
        json.dump(finished | {"output": _tail(output), "errors": _tail(errors)}, sys.stdout)
    sys.stdout.flush()
    os._exit(0)


def _build_walls(order: dict[str, Any], lifeline: socket.socket) -> None:
    root = order["view"]["root"]
    addresses = loopback.local_addresses([host for host, _ in order["network"]])
    nobody = namespaces.NOBODY
    settings = {
        "hosts": "".join(
            f"{ip} {name}\n" for name, ip in (addresses | {"sandbox": "127.0.0.1"}).items()
        ),
        "nsswitch.conf": "hosts: files\npasswd: files\ngroup: files\n",
        "passwd": f"agent:x:{nobody}:{nobody}::{order['environment']['HOME']}:/bin/sh\n",
        "group": f"agent:x:{nobody}:\n",
    }
    links = {
        f"/etc/{name}": f"/tmp/.etc/{name}"
        for name in settings
        if f"/etc/{name}" not in root["mounts"]
    }
    namespaces.enter(root | {"links": root["links"] | ({} if "/etc" in root["mounts"] else links)})
    for folder in ("/tmp", "/dev/shm"):
        options = f"size={DISK_MB}m,nr_inodes=100000,mode=700,uid={nobody},gid={nobody}"
        linux.call("mount", "tmpfs", folder, "tmpfs", _NO_SUID_OR_DEVICES, options)
    listeners = loopback.listen(order["network"], addresses)
    socket.send_fds(lifeline, [b"."], [listener.fileno() for listener in listeners])
    for listener in listeners:
        listener.close()
    order["files"] |= {f"/tmp/.etc/{name}": text for name, text in settings.items()}


def _start(order: dict[str, Any], output: IO[bytes], errors: IO[bytes]) -> subprocess.Popen[bytes]:
    for folder in (order["folder"], order["environment"]["HOME"]):
        with suppress(OSError):
            Path(folder).mkdir()
    for name, text in order["files"].items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_bytes(text.encode(errors="replace"))
    # What was mounted from the host's /tmp has another path here, but scripts name the old one.
    for moved in Path("/host-tmp").glob("*"):
        with suppress(FileExistsError):
            Path("/tmp", moved.name).symlink_to(moved)
    with Path(order["input_file"] or os.devnull).open("rb") as given:
        return subprocess.Popen(
            [word.encode(errors="replace") for word in order["command"]],
            stdin=given,
            stdout=output,
            stderr=errors,
            cwd=order["folder"],
            env=order["environment"],
            start_new_session=True,
        )


def _watch(
    program: subprocess.Popen[bytes], timeout_s: float, lifeline: socket.socket
) -> tuple[int, str | None]:
    deadline, limit, status = time.monotonic() + timeout_s, None, None
    while status is None and not limit:
        if select.select([lifeline], [], [], _POLL_S)[0]:
            os._exit(1)  # the host has gone, and the kernel ends the rest with process 1
        with suppress(ChildProcessError):
            while (ended := os.waitpid(-1, os.WNOHANG))[0]:  # orphans too
                status = os.waitstatus_to_exitcode(ended[1]) if ended[0] == program.pid else status
        if status is None and time.monotonic() > deadline:
            limit = "time"
        elif status is None and _memory_bytes() > MEMORY_MB << 20:
            limit = "memory"
    with suppress(ProcessLookupError):
        os.kill(-1, signal.SIGKILL)  # from process 1 of a namespace, this is all others in it
    with suppress(ChildProcessError):
        while True:
            os.wait()
    return -signal.SIGKILL if status is None else status, limit


def _memory_bytes() -> int:
    pages = 0
    for path in Path("/proc").glob("[0-9]*"):
        with suppress(OSError, IndexError):
            pages += int((path / "statm").read_bytes().split()[1])
    return pages * resource.getpagesize()


def _read(path: str, most_bytes: int) -> str | None:
    """Only a plain file: the program may have left a pipe, or a link to our own memory."""
    with suppress(OSError):
        real = Path(os.path.realpath(path))
        if real.is_relative_to("/tmp") and stat.S_ISREG(real.stat().st_mode):
            with real.open("rb") as file:
                return file.read(most_bytes).decode(errors="replace")
    return None


def _tail(file: IO[bytes]) -> str:
    """Agents report their usage last."""
    file.seek(max(0, file.seek(0, os.SEEK_END) - MOST_RESULT_BYTES))
    return file.read().decode(errors="replace")
