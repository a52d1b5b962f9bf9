import pytest
from hypothesis import HealthCheck, settings

from bench_pipeline_tests.support.grading import grader_for
from bench_pipeline_tests.support.needs import ISOLATED, need_program
from bench_pipeline_tests.support.servers import ModelServer

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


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
    from playwright.sync_api import sync_playwright

    # Nothing but loopback resolves, so no page can call out.
    offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=need_program("chromium"), args=[offline]
        )
        opened = browser.new_page(viewport={"width": 1400, "height": 900})
        opened.set_default_timeout(120_000)
        yield opened
        browser.close()
