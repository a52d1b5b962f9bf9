"""Real sandboxes that outlive a test. Starting one costs more than most tests do with it."""

from collections import defaultdict

from bench_pipeline.sandbox.contract import SMALL_ROOM
from bench_pipeline.sandbox.processes import LocalBackend


class WarmSandboxes:
    def __init__(self):
        self._idle = defaultdict(list)
        self._start = LocalBackend.start

    def lend(self, backend, package, room=SMALL_ROOM):
        if room != SMALL_ROOM:
            return self._start(backend, package, room)
        idle = self._idle[backend.platform, backend._toolchain, package]
        try:
            return _Loan(idle.pop(), idle)
        except IndexError:
            return _Loan(self._start(backend, package), idle)

    def close(self):
        for guests in self._idle.values():
            for guest in guests:
                guest.close()


class _Loan:
    def __init__(self, guest, idle):
        self._guest, self._idle = guest, idle
        self._is_fit, self._is_over = True, False

    def ask(self, request):
        self._is_fit = False
        reply = self._guest.ask(request)
        self._is_fit = "judge_died" not in reply and not reply.get("is_spent")
        return reply

    def close(self):
        if self._is_over:
            return
        self._is_over = True
        if self._is_fit:
            self._idle.append(self._guest)
        else:
            self._guest.close()
