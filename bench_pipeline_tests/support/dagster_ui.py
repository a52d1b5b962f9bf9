"""`bench-pipeline ui`, with Dagster's real daemon."""

import os
import signal
import socket
from contextlib import contextmanager, suppress
from pathlib import Path

import dagster as dg

from bench_pipeline_tests.support.needs import CHECKOUT
from bench_pipeline_tests.support.projects import (
    start_cli,
    wait_until,
)
from bench_pipeline_tests.support.servers import free_port


def with_quick_runs():
    """The variables with which Dagster's services load dagster_site/sitecustomize.py."""
    folders = Path(__file__).with_name("dagster_site"), CHECKOUT
    return os.environ | {"PYTHONPATH": ":".join(map(str, folders))}


@contextmanager
def dagster_ui(folder, schedule):
    config = folder / "bench.toml"
    config.write_text(
        config.read_text().replace("start_date", f'schedule = "{schedule}"\nstart_date')
    )
    port = free_port()
    with (folder / "ui.log").open("w") as log:
        process = start_cli(
            *("ui", "--project", folder, "--port", port),
            stdout=log,
            stderr=log,
            process_group=0,
            env=with_quick_runs(),
        )
    try:
        with socket.socket() as probe:
            wait_until(
                lambda: process.poll() is not None or probe.connect_ex(("127.0.0.1", port)) == 0,
                240,
            )
        assert process.poll() is None, (folder / "ui.log").read_text()
        with dg.DagsterInstance.from_config(str(folder / ".dagster")) as instance:
            yield f"http://127.0.0.1:{port}", instance
    finally:
        process.send_signal(signal.SIGINT)
        with suppress(Exception):
            process.wait(30)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)


def wait_for_publication(instance, n_nights=1):
    published = dg.RunsFilter(job_name="publish", statuses=[dg.DagsterRunStatus.SUCCESS])
    wait_until(
        lambda: (
            len({run.tags["dagster/partition"] for run in instance.get_runs(published)}) >= n_nights
        ),
        900,
        1,
    )
