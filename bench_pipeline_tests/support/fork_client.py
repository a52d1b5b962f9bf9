"""Stands in for the `bench-pipeline` script, and has fork_server.py start the real process.

That process gets this one's arguments, variables, folder and open files. This one passes signals on
to it, and ends as it does.
"""

# ruff: noqa: PTH109, PTH110, PTH208 (pathlib would double the time that this takes to start)

import json
import os
import signal
import socket
import sys

PASSED_ON = {signal.SIGINT, signal.SIGTERM, signal.SIGHUP}


def main(address):
    signal.pthread_sigmask(signal.SIG_BLOCK, PASSED_ON)  # until there is a process to have them
    # The listing has its own descriptor too, which is closed by now.
    inherited = [int(n) for n in os.listdir("/dev/fd") if os.path.exists(f"/dev/fd/{n}")]
    lifeline, _held_until_death = os.pipe()
    with socket.socket(socket.AF_UNIX) as server:
        server.connect(address)
        socket.send_fds(server, [b"."], [lifeline, *sorted(inherited)])
        server.sendall(json.dumps([sys.argv, dict(os.environ), os.getcwd()]).encode() + b"\n")
        told = server.makefile()
        pid = int(told.readline())
        for each in PASSED_ON:
            signal.signal(each, lambda number, frame: os.kill(pid, number))
        signal.pthread_sigmask(signal.SIG_UNBLOCK, PASSED_ON)
        status = int(told.readline())
    if status < 0:
        if -status in PASSED_ON:
            signal.signal(-status, signal.SIG_DFL)
        os.kill(os.getpid(), -status)
    sys.exit(status)
