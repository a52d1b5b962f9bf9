"""An entry whose settings could not hold is refused before any call."""

import pytest

from bench_pipeline.errors import InputError
from bench_pipeline.generation.entry_checks import check_entry
from bench_pipeline.project import Project
from bench_pipeline_tests.generation.nights import entry
from bench_pipeline_tests.support.projects import make_project


@pytest.mark.parametrize(
    ("effort", "too_few", "enough"), [("high", 4096, 30_000), ("low", 1000, 4096)]
)
def test_an_effort_needs_room_in_max_tokens(tmp_path, server, effort, too_few, enough):
    def check(max_tokens):
        claude = {"provider": "anthropic", "model": "claude-haiku-4-5", "base_url": server.url}
        table = entry(reasoning_effort=effort, max_tokens=max_tokens, **claude)
        project = Project.load(make_project(tmp_path, "a", table))
        check_entry(project, project.entry("x"))

    check(enough)
    with pytest.raises(InputError, match="line 14: entry 'x': `max_tokens` leaves no room"):
        check(too_few)
    assert server.requests == []
