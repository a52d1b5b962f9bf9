"""With no namespaces, an answer is a process of the user's like any other. So the calls that could
reach the user's other processes and files stop here, and go on only if they are aimed at its own.
"""

import errno
import fcntl
import os
import select
import signal
import struct
import time
from collections.abc import Iterator
from contextlib import ExitStack, suppress

from bench_pipeline.sandbox.guest import linux, seccomp
from bench_pipeline.sandbox.guest.family import descendants, is_descendant
from bench_pipeline.sandbox.guest.scratch import empty

# From the kernel's seccomp.h: an id, the caller and its call; an id, a result, an error and flags.
_NOTICE, _REPLY = struct.Struct("QIIiIQ6Q"), struct.Struct("QqiI")
_RECEIVE, _SEND = 0xC0502100, 0xC0182101
_GO_ON = 1
_HERE, _NO_FOLLOW, _MOST_PATH = -100, 0x100, 4096
_N_THREADS = 17  # in the fields of /proc/PID/stat
_LOOK_EVERY_S = 0.05


class Steward:
    def __init__(
        self, listener: int, warden: int, scratch: str, most: dict[str, int], alarm: int
    ) -> None:
        """A byte on `alarm` tells the warden that the scratch folder is too full."""
        self._listener, self._warden, self._alarm = listener, warden, alarm
        self._scratch, self._most = scratch, most
        self._calls = seccomp.supervised_calls()

    def serve(self) -> None:
        poll = select.poll()
        poll.register(self._listener, select.POLLIN)
        looked = time.monotonic()
        while not os.waitpid(self._warden, os.WNOHANG)[0]:
            for _, events in poll.poll(_LOOK_EVERY_S * 1000):
                if events & select.POLLIN:
                    with suppress(FileNotFoundError):  # the caller was killed meanwhile
                        self._decide()
            if time.monotonic() - looked >= _LOOK_EVERY_S:
                self._watch_disk()
                looked = time.monotonic()
        # The warden has done this, unless it was killed.
        while left := [pid for pid, fields in descendants(os.getpid()) if fields[0] != b"Z"]:
            for pid in left:
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
        with suppress(OSError):
            empty(self._scratch)
            os.rmdir(self._scratch)

    def _decide(self) -> None:
        fcntl.ioctl(self._listener, _RECEIVE, notice := bytearray(_NOTICE.size))
        key, caller, _, number, _, _, *arguments = _NOTICE.unpack(notice)
        try:
            goes_on = caller == self._warden or self._allows(self._calls[number], caller, arguments)
            reply = _REPLY.pack(key, 0, 0, _GO_ON * goes_on)
        except (OSError, ValueError, OverflowError, struct.error) as error:
            reply = _REPLY.pack(key, 0, -(getattr(error, "errno", 0) or errno.EINVAL), 0)
        fcntl.ioctl(self._listener, _SEND, bytearray(reply))

    def _allows(self, call: str, caller: int, arguments: list[int]) -> bool:
        """False if it has been done here instead. Raises if it is refused."""
        first = _as_int(arguments[0])
        match call:
            case "kill" | "tgkill":
                target = abs(first) if first else os.getpgid(caller)
                if not is_descendant(target, self._warden):
                    raise OSError(errno.EPERM if _exists(target) else errno.ESRCH, call)
                return True
            case "clone" | "fork" | "vfork":
                n_threads = sum(int(each[_N_THREADS]) for _, each in descendants(self._warden))
                if n_threads >= self._most["processes"]:
                    raise OSError(errno.EAGAIN, call)
                return True
        # A path is in the caller's memory, where it could be changed after it is checked.
        with ExitStack() as stack:
            memory = stack.enter_context(open(f"/proc/{caller}/mem", "rb", buffering=0)).fileno()
            folder, path, value, flags = {
                "chmod": (_HERE, arguments[0], arguments[1], 0),
                "fchmod": (first, 0, arguments[1], 0),
                "fchmodat": (first, arguments[1], arguments[2], 0),
                "utimensat": (first, *arguments[1:4]),
            }[call]
            name = os.pread(memory, _MOST_PATH, path).partition(b"\0")[0] if path else b""
            stack.callback(os.close, place := _opened(caller, folder, name, flags & _NO_FOLLOW))
            own = f"/proc/self/fd/{place}"
            if not f"{os.readlink(own)}/".startswith(f"{self._scratch}/"):
                raise OSError(errno.EPERM, call)
            if call == "utimensat":
                linux.call(call, _HERE, own, os.pread(memory, 32, value) if value else None, 0)
            else:
                os.chmod(own, value & 0o1777)
        return False

    def _watch_disk(self) -> None:
        size = 0
        with suppress(OSError):  # it changes while it is counted, and is counted again soon
            for count, blocks in enumerate(_blocks(self._scratch), start=1):
                size += blocks * 512
                if count > self._most["files"] or size > self._most["bytes"]:
                    os.write(self._alarm, b"!")
                    return


def _blocks(top: str) -> Iterator[int]:
    folders = [top]
    for folder in folders:
        with suppress(OSError):
            if os.access(folder, os.W_OK | os.X_OK) and not os.access(folder, os.R_OK):
                yield 1 << 60  # it can be filled, and cannot be counted
            # With no trace, for the warden takes a new access time for an answer's doing.
            opened = os.open(folder, os.O_DIRECTORY | os.O_NOFOLLOW | os.O_NOATIME)
            try:
                for entry in os.scandir(opened):
                    folders += [f"{folder}/{entry.name}"] * entry.is_dir(follow_symlinks=False)
                    yield entry.stat(follow_symlinks=False).st_blocks
            finally:
                os.close(opened)


def _opened(caller: int, folder: int, name: bytes, no_follow: int) -> int:
    start = f"/proc/{caller}/{'cwd' if folder == _HERE else f'fd/{folder}'}".encode()
    name = name.replace(b"/proc/self/", b"/proc/%d/" % caller)
    path = os.path.join(start, name) if name else start
    return os.open(path, os.O_PATH | (os.O_NOFOLLOW if no_follow and name else 0))


def _as_int(argument: int) -> int:
    return int.from_bytes(argument.to_bytes(8, "little")[:4], "little", signed=True)


def _exists(pid: int) -> bool:
    return os.path.exists(f"/proc/{pid}")
