"""A real S3 server on loopback: SeaweedFS."""

import json
import socket
import subprocess
from contextlib import ExitStack, contextmanager, suppress

import pytest
from pyarrow import fs

from bench_pipeline_tests.support.needs import need_program
from bench_pipeline_tests.support.projects import wait_until

_KEY, _SECRET = "test-key", "test-secret"


def _free_ports(n):
    with ExitStack() as stack:
        bound = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(n)]
        return [each.getsockname()[1] for each in bound]


@contextmanager
def s3_bucket(folder):
    """Yields its URL, with the settings that reach it in the environment."""
    parts = ("master", "volume", "filer", "s3")
    flags = [f"-{part}.port{kind}" for part in parts for kind in ("", ".grpc")]
    ports = dict(zip(flags, _free_ports(len(flags)), strict=True))
    credentials = [{"accessKey": _KEY, "secretKey": _SECRET}]
    identity = {"name": "test", "credentials": credentials, "actions": ["Admin", "Read", "Write"]}
    (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
    command = [need_program("weed"), "server", "-s3", "-s3.config=s3.json", "-dir=."]
    command += ["-ip=127.0.0.1", "-master.telemetry=false", "-s3.port.iceberg=0"]
    command += ["-master.electionTimeout=1s"]  # or it would wait ten to elect itself
    command += ["-master.volumeSizeLimitMB=64", *(f"{flag}={n}" for flag, n in ports.items())]
    endpoint = f"http://127.0.0.1:{ports['-s3.port']}"
    with (
        pytest.MonkeyPatch.context() as patch,
        (folder / "log").open("w") as log,
        subprocess.Popen(command, cwd=folder, stdout=log, stderr=log) as server,
    ):
        for name, value in {
            "ENDPOINT_URL": endpoint,
            "ACCESS_KEY_ID": _KEY,
            "SECRET_ACCESS_KEY": _SECRET,
            "DEFAULT_REGION": "us-east-1",
            "EC2_METADATA_DISABLED": "true",
        }.items():
            patch.setenv(f"AWS_{name}", value)
        try:
            wait_until(lambda: _has_made_bucket(endpoint), pause_s=0.5)
            yield "s3://backups"
        finally:
            server.kill()


def _has_made_bucket(endpoint):
    with suppress(OSError):
        fs.S3FileSystem(endpoint_override=endpoint, allow_bucket_creation=True).create_dir(
            "backups"
        )
        return True
    return False
