import gc
import os
import sys
from contextlib import closing
from functools import cache as once

import pytest
import typer.main
from hypothesis import HealthCheck, settings

from bench_pipeline.sandbox.processes import LocalBackend
from bench_pipeline.verification import cache
from bench_pipeline_tests.support import memos, needs, sampling
from bench_pipeline_tests.support.browser import browser_page
from bench_pipeline_tests.support.grading import grader_for
from bench_pipeline_tests.support.needs import ISOLATED
from bench_pipeline_tests.support.servers import ModelServer
from bench_pipeline_tests.support.speed import Speed
from bench_pipeline_tests.support.warm_sandboxes import WarmSandboxes

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# Without bytecode, each process that a test starts would compile Dagster and pandas again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False

memos.remember()
# Typer would read every command's signature again for each call of `cli`.
typer.main.get_command = once(typer.main.get_command)

# These start, break and count sandboxes, so each must be new.
_OWN_SANDBOXES = {"languages", "sandbox", "tasks", "verification"}


def pytest_addoption(parser):
    parser.addoption("--fast", action="store_true", help="Leave out the slow tests.")
    parser.addoption("--whole", action="store_true", help="Use whole data sets, not samples.")
    parser.addoption("--measure", action="store_true", help="Bring slow.txt up to date.")


def pytest_configure(config):
    config.pluginmanager.register(Speed(config))
    needs.is_fast_run = config.option.fast
    sampling.is_whole = config.option.whole


def pytest_collection_finish():
    gc.freeze()  # or every full collection would walk all that the tests import


@pytest.fixture(scope="session")
def warm_sandboxes():
    with closing(WarmSandboxes()) as sandboxes:
        yield sandboxes


@pytest.fixture(scope="module", autouse=True)
def lend_sandboxes(request, warm_sandboxes):
    with pytest.MonkeyPatch.context() as patch:
        if request.path.parent.name not in _OWN_SANDBOXES:
            patch.setattr(LocalBackend, "start", lambda *given: warm_sandboxes.lend(*given))
        yield


@pytest.fixture(scope="module", autouse=True)
def own_verdicts(tmp_path_factory):
    """Or `grade` would find the verdicts of an earlier run of the tests in the user's cache."""
    folder = tmp_path_factory.mktemp("verdicts")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(cache, "cache_folder", lambda: folder)
        yield


@pytest.fixture(scope="module", params=ISOLATED)
def grader(request):
    """One warm sandbox of each back end, so that consecutive answers really share it."""
    with grader_for(request.param, memory_mb=256) as opened:
        yield opened


@pytest.fixture
def server():
    started = ModelServer()
    yield started
    started.close()


@pytest.fixture
def page():
    with browser_page() as opened:
        yield opened
