"""Imports what a night needs once, and forks a real `bench-pipeline` for each fork_client.py.

Its standard input is the listening socket.
"""

import ctypes
import fcntl
import json
import os
import select
import signal
import socket
import sys
import tempfile
import time
from importlib import import_module

from bench_pipeline.cli.main import main

_PR_SET_PDEATHSIG = 1


def serve(listener):
    """Returns only in a process that is ready to run a command."""
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while True:
        client, _ = listener.accept()
        if os.fork() == 0:
            break
        client.close()
    listener.detach()
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    _, descriptors, _, _ = socket.recv_fds(client, 1, 64)
    arguments, variables, folder = json.loads(client.makefile().readline())
    if pid := os.fork():
        # This one keeps the client's files, and so its locks, until the command has quite ended.
        try:
            client.sendall(b"%d\n" % pid)
        finally:
            status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
            try:
                client.sendall(b"%d\n" % status)
            finally:
                os._exit(0)
    client.close()
    lifeline, *inherited = descriptors
    _die_with(lifeline)
    for own, theirs in enumerate(inherited[:3]):
        os.dup2(theirs, own)
    for each in inherited:
        os.close(each)
    _take_on(arguments, variables, folder)


def _die_with(lifeline):
    """SIGKILL cannot be passed on, so the kernel sends it when the client's end of a pipe closes."""
    os.set_inheritable(lifeline, False)
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
    if select.select([lifeline], [], [], 0)[0]:
        os._exit(1)


def _take_on(arguments, variables, folder):
    sys.argv = arguments
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(variables)
    time.tzset()
    tempfile.tempdir = None
    signal.signal(signal.SIGINT, signal.default_int_handler)
    sys.stdin = os.fdopen(0, closefd=False)
    sys.stdout = os.fdopen(1, "w", closefd=False)
    sys.stderr = os.fdopen(2, "w", 1, errors="backslashreplace", closefd=False)


if __name__ == "__main__":
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    import_module("bench_pipeline_tests.support.preloaded")
    serve(socket.socket(fileno=0))
    sys.exit(main())
