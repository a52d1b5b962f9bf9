"""A real scheduler and real worker processes, on loopback."""

import os
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from bench_pipeline.config.sandbox import Cluster, Sandbox
from bench_pipeline.errors import BenchError
from bench_pipeline.tasks.kind import Job
from bench_pipeline.verification.grader import open_grader
from bench_pipeline_tests.support.grading import PYTHON, TRIPLE, grader_for
from bench_pipeline_tests.support.needs import need_program, need_sandbox
from bench_pipeline_tests.support.projects import BAD, GOOD, make_project, recorded, run_stages
from bench_pipeline_tests.support.servers import free_port

distributed = pytest.importorskip("distributed")


@contextmanager
def cluster(folder, environments, certificate=None):
    """Workers get an empty folder and a bare environment: no project, warehouse or key."""
    port, scheme = free_port(), "tls" if certificate else "tcp"
    address = f"{scheme}://127.0.0.1:{port}"
    common = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    security = None
    if certificate:
        common += ["--protocol", "tls", "--tls-ca-file", certificate, "--tls-cert", certificate]
        security = distributed.Security(tls_ca_file=certificate, tls_client_cert=certificate)
    (empty := folder / "elsewhere").mkdir()
    with ExitStack() as stack:

        def start(*arguments, **variables):
            bare = {name: os.environ[name] for name in ("PATH", "HOME")} | variables
            command = [Path(sys.executable).with_name("dask"), *arguments, *common]
            process = subprocess.Popen(command, cwd=empty, env=bare, stderr=subprocess.DEVNULL)
            stack.callback(process.wait)
            stack.callback(process.kill)
            return process

        start("scheduler", "--port", str(port))
        workers = [
            start("worker", address, "--nthreads", "1", "--no-nanny", **each)
            for each in environments
        ]
        with distributed.Client(
            address, timeout=120, security=security, set_as_default=False
        ) as client:
            client.wait_for_workers(len(workers), timeout=120)
        yield address, workers


def test_a_worker_killed_mid_run_loses_and_doubles_nothing(tmp_path):
    slow = "import time\ntime.sleep(0.03)\n"
    jobs = [Job(TRIPLE, f"{slow}{[GOOD, BAD, 'def ('][n % 3]}# {n}", 3) for n in range(240)]
    with grader_for("local", workers=4) as alone:
        expected = [(each.outcome, each.detail) for each in alone.grade(jobs)]
    done = []
    with cluster(tmp_path, [{}, {}]) as (address, workers):

        def kill_one(finished, total):
            done.append(finished)
            if finished:
                workers[0].kill()

        with open_grader(
            PYTHON, Sandbox(backend="local", workers=4), Cluster(scheduler=address)
        ) as grader:
            verdicts = grader.grade(jobs, kill_one)
        assert (workers[0].poll(), workers[1].poll()) == (-9, None)
    assert [(each.outcome, each.detail) for each in verdicts] == expected
    assert done == sorted(set(done)) and done[1] < done[-1] == 240


def test_a_worker_with_another_toolchain_is_refused(tmp_path):
    need_sandbox("local")
    other = Path("/usr/bin/python3")
    if not other.exists() or other.resolve() == Path(sys.executable).resolve():
        pytest.skip("this host has no second Python")
    with (
        cluster(tmp_path, [{}, {"BENCH_PIPELINE_PYTHON": str(other)}]) as (address, _),
        open_grader(PYTHON, Sandbox(backend="local"), Cluster(scheduler=address)) as grader,
        pytest.raises(BenchError, match=r"refused:\n  tcp://127.0.0.1:\d+: .*\nStop them"),
    ):
        grader.grade([Job(TRIPLE, GOOD, 3)])


def test_a_night_is_graded_over_tls(tmp_path):
    pem = str(tmp_path / "cluster.pem")
    request = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "1", "-subj", "/CN=bench"]
    subprocess.run(
        [need_program("openssl"), *request, "-keyout", pem, "-out", pem],
        check=True,
        capture_output=True,
    )
    with cluster(tmp_path, [{}], pem) as (address, _):
        table = f'[cluster]\nscheduler = "{address}"\ntls_ca_file = "cluster.pem"\ntls_cert_file = "cluster.pem"\n'
        make_project(tmp_path, "ab", recorded(tmp_path, "x", [("a", GOOD), ("b", BAD)]), table)
        assert run_stages(tmp_path)["x"]["pass_at_1"] == 0.5
        security = distributed.Security(tls_ca_file=pem, tls_client_cert=pem)
        with distributed.Client(address, security=security, set_as_default=False) as client:
            assert (
                sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) > 4
            )
