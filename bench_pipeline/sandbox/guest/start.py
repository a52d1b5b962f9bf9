"""Splits a guest into its two sides before either has seen a test or an answer.

The judge keeps the channel to the host. The warden forks one process for each answer, and learns
nothing but limits, so that no answer inherits a test or another answer in its memory.
"""

import os
import socket
import sys
from importlib import import_module
from typing import Any

from bench_pipeline.sandbox.guest import linux, namespaces, seccomp
from bench_pipeline.sandbox.guest.warden import Warden


def start(settings: dict[str, Any]) -> None:
    linux.reset_signals()
    if settings["sandbox"] == "local":
        namespaces.enter(settings["root"])
        _adopt_paths(settings["relocated"])
    os.environ.clear()
    os.environ.update(settings["environment"])
    # Last, and with no .pth file, so that none of their code runs until it is imported.
    sys.path += settings["packages"]
    judge_end, warden_end = socket.socketpair()
    if os.fork() == 0:
        judge_end.close()
        _run_warden(warden_end, settings)
    warden_end.close()
    _run_judge(judge_end, settings)


def _adopt_paths(relocated: dict[str, str]) -> None:
    """Follow an interpreter that has another path inside the sandbox than it started with."""

    def moved(path: str) -> str:
        for old, new in relocated.items():
            if path.startswith(old):
                return new + path.removeprefix(old)
        return path

    sys.executable = moved(os.path.realpath(sys.executable))
    for paths in [sys.path, *(vars(each).get("__path__", []) for each in sys.modules.values())]:
        paths[:] = map(moved, paths)


def _run_warden(control: socket.socket, settings: dict[str, Any]) -> None:
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(nothing, 1)
    os.close(nothing)
    os.setsid()  # or an answer could join the judge's process group, and signal it
    sandbox = settings["sandbox"]
    if sandbox == "local":
        namespaces.enter_cell(settings["scratch"], settings["scratch_options"])
    linux.prctl(linux.PR_SET_CHILD_SUBREAPER, 1)
    if sandbox != "none":
        linux.become(settings["warden_uid"], settings["answer_uid"])
        seccomp.install()
    run_answer = import_module(f"{settings['package']}.answer").run
    Warden(control, run_answer, settings["scratch"], is_isolated=sandbox != "none").serve()
    os._exit(0)


def _run_judge(control: socket.socket, settings: dict[str, Any]) -> None:
    if settings["sandbox"] != "none":
        linux.become(settings["judge_uid"], settings["judge_uid"])
    if settings["sandbox"] == "local":
        namespaces.end_with_launcher()
    if not control.recv(1):
        os._exit(1)  # the warden has said why on standard error
    from bench_pipeline.sandbox.guest.relay import relay

    relay(import_module(f"{settings['package']}.judge").serve, control)
    os._exit(0)
