"""The walls of the `local` back end, built from Linux namespaces by the guest itself."""

import fcntl
import os
import signal
import socket
import struct
from typing import Any

from bench_pipeline.sandbox.guest import linux

NOBODY = 65534

_NEW_MOUNTS, _NEW_CGROUP, _NEW_HOSTNAME, _NEW_IPC = 0x20000, 0x2000000, 0x4000000, 0x8000000
_NEW_USERS, _NEW_PIDS, _NEW_NETWORK = 0x10000000, 0x20000000, 0x40000000
_READ_ONLY, _NO_SUID, _NO_DEVICES, _NO_EXEC = 1, 2, 4, 8
_REMOUNT, _BIND, _RECURSIVE, _PRIVATE = 0x20, 0x1000, 0x4000, 0x40000
_DETACH = 2
_DEVICES = ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"]
_STREAMS = {"fd": "", "stdin": "/0", "stdout": "/1", "stderr": "/2"}
_STAGE = "/tmp"


def enter(root: dict[str, Any]) -> None:
    """Return as process 1 of a world that holds only the files in `root`, and no network."""
    _enter_user_namespace()
    linux.call(
        "unshare", _NEW_MOUNTS | _NEW_PIDS | _NEW_NETWORK | _NEW_IPC | _NEW_HOSTNAME | _NEW_CGROUP
    )
    if first := os.fork():
        os.close(0)
        os.close(1)
        os.waitpid(first, 0)
        os._exit(0)
    linux.call("sethostname", "sandbox", len("sandbox"))
    _change_root(root)


def raise_loopback() -> None:
    """The new world's own, which reaches nothing of the host's."""
    set_flags, is_up = 0x8914, 1
    with socket.socket() as any_socket:
        fcntl.ioctl(any_socket, set_flags, struct.pack("16sH22x", b"lo", is_up))


def end_with_launcher() -> None:
    linux.prctl(linux.PR_SET_PDEATHSIG, signal.SIGKILL)


def enter_cell(scratch: list[str], options: str) -> None:
    """Return as process 1 of an inner world, from which the judge cannot be seen or named."""
    linux.call("unshare", _NEW_MOUNTS | _NEW_PIDS)
    if os.fork():
        os._exit(0)
    linux.call("mount", "proc", "/proc", "proc", _NO_SUID | _NO_DEVICES | _NO_EXEC, "subset=pid")
    for folder in scratch:
        linux.call("mount", "tmpfs", folder, "tmpfs", _NO_SUID | _NO_DEVICES, options)


def _enter_user_namespace() -> None:
    # Root keeps its own id only to mount its files; process limits do not bind root.
    is_root = os.geteuid() == 0
    maps = {
        name: f"0 0 1\n{NOBODY} {NOBODY} 1" if is_root else f"{NOBODY} {own} 1"
        for name, own in (("uid_map", os.geteuid()), ("gid_map", os.getegid()))
    }
    if not is_root:
        maps = {"setgroups": "deny", **maps}
    entered, announce = os.pipe()
    if (mapper := os.fork()) == 0:  # only a process outside the namespace may map two ids
        os.close(announce)
        for name, text in maps.items() if os.read(entered, 1) else ():
            with open(f"/proc/{os.getppid()}/{name}", "w") as file:
                file.write(text)
        os._exit(0)
    linux.call("unshare", _NEW_USERS)
    os.write(announce, b".")
    os.close(announce)
    os.close(entered)
    if os.waitpid(mapper, 0)[1]:
        raise OSError("user ids cannot be mapped into a new user namespace")


def _change_root(root: dict[str, Any]) -> None:
    linux.call("mount", None, "/", None, _RECURSIVE | _PRIVATE, None)
    # Opened first, because the stage may cover them.
    sources = {inside: os.open(host, os.O_PATH) for inside, host in root["mounts"].items()}
    linux.call("mount", "tmpfs", _STAGE, "tmpfs", _NO_SUID, "mode=755")
    os.umask(0o022)
    for inside, descriptor in sources.items():
        _bind(f"/proc/self/fd/{descriptor}", inside)
        _make_read_only(_STAGE + inside)
        os.close(descriptor)
    for hidden in root["hidden"]:
        linux.call("mount", "tmpfs", _STAGE + hidden, "tmpfs", _READ_ONLY, "mode=755")
    for device in _DEVICES:
        # Mapping the real /dev/zero would give shared memory that no limit counts.
        _bind("/dev/full" if device == "/dev/zero" else device, device)
    streams = {f"/dev/{name}": f"/proc/self/fd{end}" for name, end in _STREAMS.items()}
    for link, target in (root["links"] | streams).items():
        os.makedirs(os.path.dirname(_STAGE + link), exist_ok=True)
        os.symlink(target, _STAGE + link)
    for folder in ("/proc", "/tmp", "/dev/shm"):
        os.mkdir(_STAGE + folder)
    linux.call("mount", "proc", _STAGE + "/proc", "proc", _NO_SUID | _NO_DEVICES | _NO_EXEC, None)
    os.chdir(_STAGE)
    linux.call("pivot_root", ".", ".")
    linux.call("umount2", ".", _DETACH)
    os.chdir("/")
    _make_read_only("/")


def _bind(source: str, inside: str) -> None:
    target = _STAGE + inside
    os.makedirs(target if os.path.isdir(source) else os.path.dirname(target), exist_ok=True)
    if not os.path.exists(target):
        os.mknod(target)
    linux.call("mount", source, target, None, _BIND, None)


def _make_read_only(path: str) -> None:
    # The kernel refuses a remount that would lift a restriction set outside the namespace.
    inherited = os.statvfs(path).f_flag & _NO_EXEC
    flags = _REMOUNT | _BIND | _READ_ONLY | _NO_SUID | _NO_DEVICES | inherited
    linux.call("mount", None, path, None, flags, None)
