"""A sweep's own id, on the command line."""

import json

import pytest

from bench_pipeline_tests.support.projects import BAD, GOOD, cli, make_project, recorded, sql

SWEEP = """\
[[entry]]
id = "tuned"
model = "m"
answers = { tiny = "step-{{step}}.jsonl" }
base = "base"
sweep = { step = [1, 2] }
"""


def answer(folder, code):
    for name in ("step-1", "step-2"):
        recorded(folder, name, [("a", code)])
    return recorded(folder, "base", [("a", code)])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sweep")
    cli("run", cwd=make_project(folder, "a", answer(folder, BAD), SWEEP))
    return folder


def test_run_takes_every_checkpoint_and_no_other_entry(folder):
    answer(folder, GOOD)
    cli("run", "--entry", "tuned", cwd=folder)
    rows = sql(folder, "SELECT entry, pass_at_1 FROM latest_leaderboard")
    assert dict(map(dict.values, rows)) == {"tuned-1": 1, "tuned-2": 1, "base": 0}


def test_try_takes_every_checkpoint_and_no_other_entry(folder):
    trials = json.loads(cli("try", "--entry", "tuned", "--json", cwd=folder).stdout)
    assert [each["entry"] for each in trials] == ["tuned-1", "tuned-2"]


@pytest.mark.parametrize(
    "command", ["diff base tuned", "warehouse discard --entry tuned --reason Wrong."]
)
def test_a_command_that_takes_one_entry_lists_the_checkpoints(folder, command):
    refusal = cli(*command.split(), cwd=folder, status=2).stderr
    assert "'tuned' is a sweep. Name one of its checkpoints: tuned-1, tuned-2." in refusal
