import os
import socket
from contextlib import closing

import pytest

from bench_pipeline.night.commands.releasing import night_release
from bench_pipeline.releases import service
from bench_pipeline.warehouse.store import Warehouse
from bench_pipeline_tests.releases.nights import registered_project
from bench_pipeline_tests.releases.services import TOKEN, Heritage, Hub, Zenodo

_VARIABLES = {
    "HF_ENDPOINT": "HF_TOKEN",
    "ZENODO_URL": "ZENODO_TOKEN",
    "ZENODO_SANDBOX_URL": "ZENODO_SANDBOX_TOKEN",
    "SWH_URL": "SWH_TOKEN",
}


@pytest.fixture(autouse=True)
def no_real_service(monkeypatch):
    """Each address is one that is refused unless a stand-in takes it, in child processes too."""
    for address, token in _VARIABLES.items():
        monkeypatch.setenv(address, "none in tests")
        monkeypatch.delenv(token, raising=False)
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    resolve = socket.getaddrinfo

    def only_loopback(host, *rest, **options):
        if host != "127.0.0.1":
            pytest.fail(f"a test looked up {host}")
        return resolve(host, *rest, **options)

    monkeypatch.setattr(socket, "getaddrinfo", only_loopback)


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The seconds that would have been slept."""
    slept = []
    monkeypatch.setattr(service, "sleep", slept.append)
    return slept


def _serving(kind, address, monkeypatch):
    with closing(kind()) as server:
        monkeypatch.setenv(address, server.url)
        monkeypatch.setenv(_VARIABLES[address], TOKEN)
        yield server


@pytest.fixture
def zenodo(monkeypatch):
    yield from _serving(Zenodo, "ZENODO_SANDBOX_URL", monkeypatch)


@pytest.fixture
def real_zenodo(monkeypatch):
    yield from _serving(Zenodo, "ZENODO_URL", monkeypatch)


@pytest.fixture
def heritage(monkeypatch):
    yield from _serving(Heritage, "SWH_URL", monkeypatch)


@pytest.fixture
def hub(monkeypatch):
    yield from _serving(Hub, "HF_ENDPOINT", monkeypatch)


@pytest.fixture(scope="package")
def project(tmp_path_factory):
    return registered_project(tmp_path_factory.mktemp("project"))


@pytest.fixture(scope="package")
def release(project):
    return night_release(project, None)


@pytest.fixture
def warehouse(tmp_path):
    return Warehouse(tmp_path / "receipts")
