"""The wardens that live among the user's other processes, and have a folder of the host's."""

import os
import resource
import signal
from contextlib import suppress
from typing import Any

from bench_pipeline.sandbox.guest import landlock, linux
from bench_pipeline.sandbox.guest.family import descendants
from bench_pipeline.sandbox.guest.warden import Warden

_USES_OF_A_RULESET = 256


class HostWarden(Warden):
    """That of `none`."""

    def serve(self) -> None:
        os.mkdir(self._scratch[0], 0o700)
        super().serve()
        self._empty_scratch()
        os.rmdir(self._scratch[0])

    def _enter_walls(self) -> None:
        pass

    def _reap(self) -> None:
        if self._answer and self._status is None:  # most often it is the only one
            os.kill(self._answer, signal.SIGKILL)
            os.waitid(os.P_PID, self._answer, os.WEXITED | os.WNOWAIT)
        while self._wait(os.WNOHANG):
            for pid, _ in descendants(os.getpid()):
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)

    def _mark_of(self, folder: str) -> int:
        """The host's disk changes anyway."""
        return int(linux.has_entries(folder))


class LandlockWarden(HostWarden):
    def __init__(self, *arguments: Any, walls: landlock.Walls, alarm: int) -> None:
        super().__init__(*arguments)
        self._walls, self._alarm = walls, alarm
        self._ruleset = self._n_uses = 0
        self._was_full = False

    def _spawn(self, pipes: list[int], cpu_s: int, address_space: int) -> None:
        # Each answer adds a rule for its own part of /proc, which the kernel keeps.
        if self._n_uses % _USES_OF_A_RULESET == 0:
            if self._ruleset:
                os.close(self._ruleset)
            self._ruleset = self._walls.ruleset(self._scratch)
        self._n_uses += 1
        self._is_full()
        self._was_full = False
        super()._spawn(pipes, cpu_s, address_space)

    def _enter_walls(self) -> None:
        os.close(self._alarm)
        resource.setrlimit(resource.RLIMIT_FSIZE, (self._most["bytes"],) * 2)
        landlock.enter(self._ruleset)

    def _is_full(self) -> bool:
        with suppress(BlockingIOError):
            self._was_full |= bool(os.read(self._alarm, 1 << 16))
        return self._was_full
