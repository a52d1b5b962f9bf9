"""What a first-time user's slips are answered with."""

import pytest

from bench_pipeline_tests.support.projects import HEADER, cli, recorded, write_jsonl


@pytest.fixture
def project(tmp_path):
    (tmp_path / "suite/triple").mkdir(parents=True)
    settings = HEADER.partition("path =")[0] + 'path = "suite"\n'
    (tmp_path / "bench.toml").write_text(settings + recorded(tmp_path, "x", [("triple", "")]))
    return tmp_path


@pytest.mark.parametrize("group", [(), ("corpus",), ("route",), ("warehouse",), ("sandbox",)])
def test_a_list_of_commands_cuts_no_summary_short(tmp_path, group):
    listed = cli(*group, "--help", cwd=tmp_path).stdout.partition("Show this message")[2]
    assert listed.count("\n") > 3 and "..." not in listed


def test_a_command_in_a_subfolder_names_the_project(project):
    said = cli("corpus", "list", cwd=project / "suite/triple", status=2).stderr
    assert f"The project is in {project}." in said


def test_a_suite_that_lacks_its_format_is_told_so(project):
    write_jsonl(project / "suite/tasks.jsonl", [{"base_commit": "0" * 40}])
    assert "set the suite's format" in cli("corpus", "list", cwd=project, status=2).stderr


@pytest.mark.parametrize(
    ("kind", "case"),
    [('signature = "triple(n: int) -> int"', {"args": [1]}), ("stdio = true", {"stdin": "1"})],
)
def test_a_case_with_only_inputs_points_to_fill(project, kind, case):
    problem = project / "suite/triple"
    (problem / "problem.toml").write_text(f'{kind}\nprovenance = "model-written"')
    (problem / "statement.md").write_text("Three times `n`.")
    write_jsonl(problem / "cases.jsonl", [case])
    assert "corpus fill" in cli("corpus", "list", cwd=project, status=2).stderr


@pytest.mark.parametrize("entries", ["a", "ab"])
def test_a_range_of_ranks_is_explained_only_where_there_is_one(tmp_path, entries):
    rows = [{"entry": each, "problem_id": "p", "passed": True} for each in entries]
    write_jsonl(tmp_path / "results.jsonl", rows)
    printed = cli("rank", "results.jsonl", cwd=tmp_path).stdout
    assert ("A range of ranks" in printed) == (entries == "ab")


def test_trying_a_draft_says_that_it_is_one(project):
    problem = project / "suite/triple"
    (problem / "problem.toml").write_text('stdio = true\nprovenance = "model-written"')
    (problem / "statement.md").write_text("Three times `n`.")
    write_jsonl(problem / "cases.jsonl", [{"stdin": "1", "stdout": "3"}])
    cli("corpus", "add", "new", "--stdio", cwd=project)
    assert "new is a draft" in cli("try", "--problem", "new", cwd=project, status=2).stderr
