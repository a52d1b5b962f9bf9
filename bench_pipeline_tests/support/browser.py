"""A page in a real Chromium."""

from contextlib import contextmanager

from bench_pipeline_tests.support.needs import need_program


@contextmanager
def browser_page():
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


def expect(locator):
    """Playwright's, with time for a busy machine."""
    from playwright.sync_api import expect as expectation

    expectation.set_options(timeout=60_000)
    return expectation(locator)
