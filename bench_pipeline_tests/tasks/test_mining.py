"""From a repository to a leaderboard."""

import json
import shutil

import dagster as dg
import pytest

from bench_pipeline.authoring.statements import NEEDS_UNGIVEN_NAME, faults_of
from bench_pipeline.files.diffs import diff_of
from bench_pipeline.orchestration.build import build_definitions
from bench_pipeline.project import Project
from bench_pipeline_tests.generation.agents.models import aiders_edit, is_done, preset_entry, runs
from bench_pipeline_tests.generation.nights import in_turn
from bench_pipeline_tests.support.projects import cli, live, read_jsonl, run_stages
from bench_pipeline_tests.support.repository import FAIR, FIRST, MONEY, TEST_FILE, till
from bench_pipeline_tests.support.servers import completion


def project(folder, tasks, *tables, settings=""):
    suite = f'[[suite]]\nid = "mined"\npath = "{tasks}"\nformat = "swe-bench"\n{settings}\n'
    header = '[benchmark]\nname = "Test"\nstart_date = 2026-05-01\n'
    (folder / "bench.toml").write_text("\n".join([header, suite, *tables]))
    return folder


def test_a_task_is_a_commit_whose_tests_turn(mined):
    repository, folder, printed = mined
    assert {each["commit"]: each["fail_to_pass"] for each in printed["tasks"]} == {
        repository.commits[name]: [f"{TEST_FILE}::test_{name}"] for name in ("tenths", "shares")
    }
    assert (printed["n_commits"], printed["n_candidates"]) == (4, 3)
    assert printed["losses"] == {"wrong_answer_passes": 1}
    tenths, shares = read_jsonl(folder / "tasks.jsonl")
    assert tenths["problem_statement"] == "cents reads 1.5 as 105\n\nFixes #7"
    assert (tenths["tags"], shares["tags"]) == ([], ["gives-fix-away"])
    assert len(tenths["PASS_TO_PASS"]) == 5 and "test_today" not in str(tenths["PASS_TO_PASS"])


def test_tests_may_need_only_the_names_that_the_statement_gives():
    fix = diff_of({}, {"a.py": "def split_bill():\n    pass\n"})
    tests = diff_of({}, {"test_a.py": "assert a.split_bill()\n"})
    assert [*faults_of("Split bills.", fix, tests)] == [NEEDS_UNGIVEN_NAME]
    assert not [*faults_of("Add `split_bill`.", fix, tests)]


def test_mining_goes_on_where_it_stopped_and_statements_can_be_had_elsewhere(
    mined, tmp_path, server
):
    repository = till(tmp_path / "till")
    (tmp_path / "issues.csv").write_text("Number;Title;Body\n7;Tenths are wrong;Try 1.5\n")
    project(tmp_path, "tasks", live("writer", server))
    server.reply = lambda request: completion("Shares do not add up.")

    def mine(*options):
        arguments = ["corpus", "mine", "till", "--out", "tasks", "--json", *options]
        return json.loads(cli(*arguments, cwd=tmp_path).stdout)

    assert [each["commit"] for each in mine("--limit", 2)["tasks"]] == [
        repository.commits["shares"]
    ]
    assert mine()["n_tried_now"] == 1
    assert mine("--issues", "issues.csv", "--rewrite", "writer")["n_tried_now"] == 0
    assert mine("--rewrite", "writer")["n_tried_now"] == 0 and len(server.requests) == 1
    tenths, shares = read_jsonl(tmp_path / "tasks/tasks.jsonl")
    assert tenths["problem_statement"] == "Tenths are wrong\n\nTry 1.5"
    assert (shares["problem_statement"], shares["tags"]) == ("Shares do not add up.", [])
    assert "model-written, by m-writer" in shares["provenance"]
    assert "as_of = 2025-01-02" in (tmp_path / "packages.lock").read_text()


def test_mining_is_an_asset_and_a_repository_stays_on_one_side(mined, tmp_path, server):
    shutil.copytree(mined[1], tmp_path / "tasks", symlinks=True)
    kept = (tmp_path / "tasks/tasks.jsonl").read_text().splitlines(keepends=True)[:1]
    (tmp_path / "tasks/tasks.jsonl").write_text("".join(kept))
    settings = f'mine = "{mined[0].folder}"\nheld_out = 0.5'
    loaded = Project.load(project(tmp_path, "tasks", live("x", server), settings=settings))
    definitions = build_definitions(loaded)
    dg.Definitions.validate_loadable(definitions)
    assert definitions.resolve_job_def("mine").execute_in_process().success
    problems = loaded.problems(loaded.config.suites[0])
    assert [(each.family, str(each.added_at)) for each in problems] == [
        ("local/till", "2025-01-02"),
        ("local/till", "2025-01-05"),
    ]


def test_the_probe_shows_the_funnel(mined, tmp_path, server):
    shutil.copytree(mined[1], tmp_path / "tasks", symlinks=True)
    task = read_jsonl(tmp_path / "tasks/tasks.jsonl")[0]
    with (tmp_path / "tasks/tasks.jsonl").open("a") as file:
        print(json.dumps(task | {"instance_id": "lost", "base_commit": "0" * 40}), file=file)
    project(tmp_path, "tasks", live("x", server))
    (suite,) = json.loads(cli("probe", "--json", cwd=tmp_path).stdout)["suites"]
    funnel = [
        suite[f"n_{step}"] for step in ("eligible", "checked_out", "installed", "reached_judge")
    ]
    assert (funnel, suite["losses"], server.requests) == ([3, 2, 2, 2], {"no_commit": 1}, [])


def test_a_model_fixes_the_tasks_from_the_files_that_it_is_shown(mined, tmp_path, server):
    server.reply = lambda request: completion(f"{MONEY}\n```python\n{FAIR}```")
    score = run_stages(project(tmp_path, mined[1], live("x", server)), until="site")["x"]
    assert (score["n_passed"], score["compile_rate"]) == (2, 1)
    (prompt,) = (each for each in server.prompts if "1.5 as 105" in each)
    assert FIRST.strip() in prompt and "ljust" not in prompt and "test_tenths" not in prompt
    assert "Scope: tasks from one repository" in (tmp_path / "site/leaderboard.json").read_text()


def first_task_for(preset, folder, tasks, server):
    only = f'problems = ["{read_jsonl(tasks / "tasks.jsonl")[0]["instance_id"]}"]'
    return project(folder, tasks, preset_entry(preset, server), settings=only)


def test_aider_fixes_a_task(mined, tmp_path, server):
    old, new = (
        "    return int(whole) * 100 + " + e for e in ("int(part or 0)", 'int((part + "00")[:2])')
    )
    server.reply = in_turn(aiders_edit(MONEY, old, new))
    score = run_stages(first_task_for("aider", tmp_path, mined[1], server))["x"]
    assert score["n_passed"] == 1, score["status_reason"]


@pytest.mark.parametrize("preset", ["codex", "claude-code", "mini-swe-agent"])
def test_an_agent_fixes_a_task_and_its_verdict_is_replayed(mined, tmp_path, server, preset):
    repository, tasks, _ = mined
    look = (
        f"git rev-list --all --count; grep -c tenths {TEST_FILE}; ls {repository.folder}; pytest -q"
    )
    mend = f"sed -i 's/int(part or 0)/int((part + \"00\")[:2])/' {MONEY}; git commit -qam x; rm -r .git"
    server.reply = in_turn(runs(preset, look), runs(preset, mend), is_done(preset))
    run_stages(first_task_for(preset, tmp_path, tasks, server), until="site")
    seen = json.dumps(server.requests[1]).replace("\\\\", "\\")
    assert "1\\n0\\n" in seen and "No such file" in seen and "5 passed" in seen
    (row,) = json.loads((tmp_path / "site/leaderboard.json").read_text())["rows"]
    assert (row["entry"], row["n_passed"]) == ("x", 1)
    cli("bundle", "--draft", "--out", "bundle", cwd=tmp_path)
    (answer,) = read_jsonl(tmp_path / "bundle/answers.jsonl")
    assert answer["text"].count("diff --git") == 1 and '+ "00"' in answer["text"]
    if preset == "codex":  # a replay sees only the diff, whichever agent made it
        (elsewhere := tmp_path / "elsewhere").mkdir()
        audited = cli("audit", "../bundle", "--replay", "--repos", tasks / "repos", cwd=elsewhere)
        assert "Replayed 1 of 1 answer" in audited.stdout
