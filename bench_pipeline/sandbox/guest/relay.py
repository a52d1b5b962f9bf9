"""The guest's end of the channel to the host: each request is served by a new process."""

import json
import os
import resource
import select
import signal
import socket
import sys
import traceback
from collections.abc import Callable
from typing import Any

Serve = Callable[[Any, socket.socket], Any]

_HEARTBEAT_S = 5
_JUDGE_MEMORY_BYTES = 4 << 30


def relay(serve: Serve, warden: socket.socket) -> None:
    """Serve requests until the host goes away or a request's process dies."""
    _reply(b"{}")
    while line := sys.stdin.buffer.readline():
        results, sink = os.pipe()
        if (worker := os.fork()) == 0:
            _serve_one(serve, line, warden, sink)
        os.close(sink)
        result = _collect(results)
        os.close(results)
        if result is None:
            os.kill(worker, signal.SIGKILL)
            return
        if status := os.waitstatus_to_exitcode(os.waitpid(worker, 0)[1]):
            cause = signal.Signals(-status).name if status < 0 else result.decode()
            _reply(json.dumps({"judge_died": cause}).encode())
            return
        _reply(result)


def _serve_one(serve: Serve, line: bytes, warden: socket.socket, sink: int) -> None:
    nothing = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):  # a test may print
        os.dup2(nothing, stream)
    try:
        resource.setrlimit(resource.RLIMIT_AS, (_JUDGE_MEMORY_BYTES, _JUDGE_MEMORY_BYTES))
        result, status = json.dumps(serve(json.loads(line), warden)), 0
    except BaseException as error:
        result, status = traceback.format_exception_only(error)[-1].strip(), 1
    with open(sink, "w", errors="replace") as pipe:
        pipe.write(result)
    os._exit(status)


def _collect(results: int) -> bytes | None:
    """What the request's process wrote, or None if the host went away first."""
    chunks = []
    while True:
        ready = select.select([0, results], [], [], _HEARTBEAT_S)[0]
        if 0 in ready:
            return None
        if not ready:
            _reply(b"")
        elif chunk := os.read(results, 1 << 16):
            chunks.append(chunk)
        else:
            return b"".join(chunks)


def _reply(line: bytes) -> None:
    sys.stdout.buffer.write(line + b"\n")
    sys.stdout.buffer.flush()
