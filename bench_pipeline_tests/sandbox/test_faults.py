"""Sandboxes that die, and runs that are interrupted."""

import os
import signal
import subprocess
import sys
import uuid
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import docker
import pytest

from bench_pipeline.config.sandbox import Sandbox
from bench_pipeline.errors import BenchError
from bench_pipeline.sandbox import containers, processes
from bench_pipeline.sandbox.contract import SandboxError
from bench_pipeline.verification import workers
from bench_pipeline.verification.backends import working_backend
from bench_pipeline_tests.support.grading import (
    PYTHON,
    grader_for,
    processes_named,
    renaming,
    verdict,
)
from bench_pipeline_tests.support.needs import ISOLATED, need_sandbox
from bench_pipeline_tests.support.projects import GOOD, start_cli, task, wait_until, write_jsonl


def ancestors(pid):
    while pid > 1:
        yield pid
        pid = int(Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[1])


def container_of(pid):
    family = set(ancestors(pid))
    running = docker.from_env().containers.list(
        filters={"label": "bench-pipeline.owner"}, ignore_removed=True
    )
    return next(each for each in running if each.attrs["State"]["Pid"] in family)


def exists(container):
    return bool(docker.from_env().api.containers(all=True, filters={"id": container}))


@pytest.mark.parametrize("sandbox", ISOLATED)
def test_a_sandbox_that_dies_under_an_answer_is_replaced(sandbox):
    name = uuid.uuid4().hex[:12]
    code = renaming(name) + "import time\ntime.sleep(2)\n" + GOOD
    with grader_for(sandbox) as grader, ThreadPoolExecutor() as threads:
        graded = threads.submit(verdict, grader, code, cpu_s=10)
        (answer,) = wait_until(lambda: processes_named(name))
        if sandbox == "docker":
            container_of(answer).kill()
        else:
            os.kill(list(ancestors(answer))[2], signal.SIGKILL)  # the warden's parent
        wait_until(lambda: set(processes_named(name)) - {answer})
        assert graded.result().outcome == "pass"


def test_a_lasting_fault_is_an_infra_error_and_is_not_cached(tmp_path, monkeypatch):
    def full_disk(self, package, room):
        raise SandboxError("no space left on device")

    monkeypatch.setattr(workers, "RETRY_PAUSES_S", (0, 0))
    with grader_for("local", cache=tmp_path / "cache") as grader:
        grader._workers._idle.popitem()[0].close()
        with monkeypatch.context() as broken:
            broken.setattr(processes.LocalBackend, "start", full_disk)
            lost = verdict(grader, GOOD)
        assert (lost.outcome, lost.passed, lost.detail) == (
            "infra_error",
            None,
            "no space left on device",
        )
        assert verdict(grader, GOOD).outcome == "pass"


@pytest.mark.parametrize("sandbox", [*ISOLATED, "none"])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_nothing_stays_after_an_interruption(tmp_path, sandbox, number):
    name = uuid.uuid4().hex[:12]
    code = renaming(name) + "import os, time\nif os.fork() == 0: time.sleep(600)\nwhile True: pass"
    tasks = write_jsonl(tmp_path / "tasks.jsonl", [task("a")])
    answers = write_jsonl(tmp_path / "answers.jsonl", [{"task_id": "a", "solution": code}])
    (scratch := tmp_path / "scratch").mkdir()
    with grader_for(need_sandbox(sandbox)) as bystander:
        run = start_cli(
            *("grade", tasks, answers, "--sandbox", sandbox, "--timeout", 600),
            env=os.environ | {"TMPDIR": str(scratch)},
        )
        wait_until(lambda: len(processes_named(name)) == 2)
        container = sandbox == "docker" and container_of(processes_named(name)[0]).id
        run.send_signal(number)
        assert run.wait(60) != 0
        wait_until(lambda: not processes_named(name) and not list(scratch.iterdir()), 60)
        wait_until(lambda: not (container and exists(container)), 60)
        guests = set(bystander._workers._guests)
        assert verdict(bystander, GOOD).outcome == "pass"
        assert bystander._workers._guests == guests


def test_a_container_that_was_never_started_is_removed_after_a_kill():
    need_sandbox("docker")
    script = """
import os, docker.models.containers as sdk
from bench_pipeline_tests.support.grading import grader_for, need_sandbox
sdk.Container.start = lambda self: (print(self.id, flush=True), os.kill(os.getpid(), 9))
need_sandbox("docker")
"""
    container = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True
    ).stdout.strip()
    assert len(container) == 64
    wait_until(lambda: not exists(container), 60)


def test_auto_falls_back_to_docker_then_to_landlock_and_then_refuses(tmp_path, monkeypatch):
    def forbidden(self, package):
        raise SandboxError("unshare: Operation not permitted")

    need_sandbox("docker")
    monkeypatch.setattr(processes.LocalBackend, "start", forbidden)
    backend, guest = working_backend(PYTHON, Sandbox())
    guest.close()
    assert isinstance(backend, containers.DockerBackend)

    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/absent")
    need_sandbox("landlock")
    backend, guest = working_backend(PYTHON, Sandbox())
    guest.close()
    assert isinstance(backend, processes.LandlockBackend)

    monkeypatch.setattr(processes.landlock, "abi", lambda: 0)
    with pytest.raises(
        BenchError, match=r"(?s)user namespaces.*start Docker.*Landlock.*--sandbox none"
    ):
        working_backend(PYTHON, Sandbox())
