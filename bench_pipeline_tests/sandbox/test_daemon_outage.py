"""A Docker daemon that goes away and comes back, played by a relay in front of the real one."""

import os
import select
import socket
import threading
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from bench_pipeline_tests.support.grading import grader_for, processes_named, renaming, verdict
from bench_pipeline_tests.support.needs import need_sandbox
from bench_pipeline_tests.support.projects import GOOD, wait_until


class Relay:
    def __init__(self, path, daemon):
        self.is_up = True
        self._daemon = daemon
        self.listener = socket.create_server(path, family=socket.AF_UNIX)
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        with suppress(OSError):
            while True:
                threading.Thread(
                    target=self._carry, args=[self.listener.accept()[0]], daemon=True
                ).start()

    def _carry(self, client):
        with client, socket.socket(socket.AF_UNIX) as daemon, suppress(OSError):
            daemon.connect(self._daemon)
            while self.is_up:
                for source in select.select([client, daemon], [], [], 0.05)[0]:
                    if not (data := source.recv(1 << 16)):
                        return
                    (daemon if source is client else client).sendall(data)


def test_an_answer_outlasts_the_daemon_going_away(tmp_path, monkeypatch):
    need_sandbox("docker")
    address = os.environ.get("DOCKER_HOST", "unix:///var/run/docker.sock")
    if not address.startswith("unix://"):
        pytest.skip("the relay needs Docker on a Unix socket")
    with grader_for("docker"):  # the reaper starts here, with the daemon's own address
        relay = Relay(str(tmp_path / "d"), address.removeprefix("unix://"))
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/d")
    name = uuid.uuid4().hex[:12]
    with relay.listener, grader_for("docker") as grader, ThreadPoolExecutor() as threads:
        graded = threads.submit(
            verdict, grader, renaming(name) + "import time\ntime.sleep(2)\n" + GOOD, cpu_s=10
        )
        (first,) = wait_until(lambda: processes_named(name))
        relay.is_up = False
        time.sleep(1.5)
        relay.is_up = True
        wait_until(lambda: set(processes_named(name)) - {first})
        assert graded.result().outcome == "pass"
