"""The suite that a router goes by, and the entries that it may pick."""

from bench_pipeline.config.entries import Entry
from bench_pipeline.config.file import Config
from bench_pipeline.config.suites import Suite
from bench_pipeline.errors import InputError, suggestion


def suite_of(config: Config, name: str | None) -> Suite:
    suites = {suite.id: suite for suite in config.suites}
    if name is not None and name not in suites:
        raise InputError(f"there is no suite {name!r}. {suggestion(name, suites)}")
    return config.suites[0] if name is None else suites[name]


def candidates(config: Config, suite: Suite) -> list[Entry]:
    """A router entry is not among them: it was trained on the others' verdicts."""
    return [each for each in config.entries if not each.router and suite in config.suites_of(each)]
