"""Semaphores for `multiprocessing` that need no /dev/shm, which under `landlock` is the host's."""

import os
import select
import sys
import time
from _thread import get_ident
from contextlib import suppress

_RECURSIVE = 0


class SemLock:
    """What `_multiprocessing.SemLock` is to processes that fork."""

    SEM_VALUE_MAX = 2**31 - 1

    def __init__(self, kind: int, value: int, maxvalue: int, name: str, unlink: bool) -> None:
        self.kind, self.maxvalue, self.name = kind, maxvalue, None
        self.handle = os.eventfd(value, os.EFD_SEMAPHORE | os.EFD_NONBLOCK)
        self._held, self._holder = 0, 0

    def __del__(self) -> None:
        with suppress(Exception):
            os.close(self.handle)

    def acquire(self, block: bool = True, timeout: float | None = None) -> bool:
        deadline = time.monotonic() + (0 if not block else 1e6 if timeout is None else timeout)
        while not (self.kind == _RECURSIVE and self._is_mine()):
            with suppress(BlockingIOError):
                os.eventfd_read(self.handle)
                break
            if not self._is_free(deadline - time.monotonic()):
                return False
        self._held, self._holder = self._held + 1, get_ident()
        return True

    def release(self) -> None:
        self._held -= 1
        if self.kind != _RECURSIVE or not self._held:
            os.eventfd_write(self.handle, 1)

    __enter__ = acquire

    def __exit__(self, *_: object) -> None:
        self.release()

    def _is_free(self, within_s: float) -> bool:
        return bool(select.select([self.handle], [], [], max(within_s, 0))[0])

    def _is_zero(self) -> bool:
        return not self._is_free(0)

    def _get_value(self) -> int:
        """Only the first process may read /proc. On macOS too, this is not to be had."""
        try:
            with open(f"/proc/self/fdinfo/{self.handle}") as file:
                return int(file.read().partition("eventfd-count:")[2].split()[0], 16)
        except OSError:
            raise NotImplementedError from None

    def _count(self) -> int:
        return self._held

    def _is_mine(self) -> bool:
        return self._held > 0 and self._holder == get_ident()

    def _after_fork(self) -> None:
        self._held = 0


def install() -> None:
    with suppress(ImportError):
        __import__("_multiprocessing")
        sys.modules["_multiprocessing"].SemLock = SemLock  # type: ignore[attr-defined]
