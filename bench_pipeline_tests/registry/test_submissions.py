import json
import shutil
from datetime import UTC, datetime

import pytest

from bench_pipeline.errors import InputError
from bench_pipeline.night.commands.registering import register, withdraw
from bench_pipeline.night.submissions import check_submission, require_admitted
from bench_pipeline.orchestration.build import build_definitions
from bench_pipeline.project import Project
from bench_pipeline_tests.support.projects import (
    BAD,
    GOOD,
    cli,
    make_project,
    recorded,
    run_stages,
    write_jsonl,
)
from bench_pipeline_tests.support.registered import board_of, edit

TODAY = datetime.now(UTC).date()
POLICY = '[submissions]\nmax_variants = 2\nmax_samples = 2\nproviders = ["openai"]\nbudget_usd = 3'
KEYS = {
    "id": '"theirs"',
    "model": '"org/coder@0123abcd"',
    "submitted_by": '"Example Lab"',
    "training_cutoff": "2025-01-01",
}


@pytest.fixture
def folder(tmp_path):
    make_project(tmp_path, "ab", recorded(tmp_path, "x", [("a", GOOD), ("b", BAD)]), POLICY)
    (tmp_path / "submissions").mkdir()
    claims = [
        {"task_id": name, "solution": BAD, "passed": True, "outcome": "pass"} for name in "ab"
    ]
    write_jsonl(tmp_path / "submissions/theirs.jsonl", claims)
    return tmp_path


def submit(folder, name="theirs", **changes):
    path = folder / f"submissions/{name}.toml"
    path.write_text(
        "".join(
            f"{k} = {v}\n"
            for k, v in (KEYS | {"answers": f'{{ tiny = "{name}.jsonl" }}'} | changes).items()
            if v is not None
        )
    )
    return path


def check(folder, path):
    return check_submission(Project.load(folder), path)


def test_a_merged_submission_is_an_entry_and_is_graded_by_us(folder):
    submit(folder)
    assert "meets the policy" in cli("submission", "submissions/theirs.toml", cwd=folder).stderr
    register(Project.load(folder))
    assert run_stages(folder)["theirs"]["pass_at_1"] == 0
    assert board_of(folder).registrations[1].submitted_by == "Example Lab"


def test_a_live_submission_gets_the_operators_budget_and_address(folder):
    entry = check(folder, submit(folder, answers=None, provider='"OpenAI"', model='"gpt-4-0613"'))
    assert (entry.budget_usd, entry.base_url, entry.api_key_env) == (3, None, None)


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ({"agent": '{ command = ["true"] }'}, "line 6: a submission cannot set `agent`"),
        ({"harness": '"command"'}, "cannot set `harness`"),
        ({"api_key_env": '"SOME_KEY"'}, "cannot set `api_key_env`"),
        ({"base_url": '"http://127.0.0.1:9/v1"'}, "cannot set `base_url`"),
        ({"context": '["../tasks.jsonl"]'}, "cannot set `context`"),
        ({"command": '"true"'}, "unknown key 'command'"),
        ({"answers": '{ tiny = "../x.jsonl" }'}, "not a plain file in the submission's own folder"),
        ({"answers": '{ tiny = "." }'}, "not a plain file"),
        ({"answers": '{ tyni = "theirs.jsonl" }'}, "no suite 'tyni'"),
        ({"answers": None}, "either `answers` or `provider`"),
        ({"answers": None, "provider": '"anthropic"'}, "does not call anthropic for others"),
        ({"answers": None, "provider": '"openai"', "samples": 3}, "allows 2 samples"),
        ({"model": '"coder"'}, "line 2: 'coder' does not pin a version"),
        ({"model": '"coder-1024"'}, "does not pin"),
        ({"model": '"coder-latest-2026-01-01"'}, "does not pin"),
        ({"model": '"../files-2026-01-01"'}, "letters, digits"),
        ({"training_cutoff": None}, "'training_cutoff' is missing"),
        ({"training_cutoff": "2999-01-01"}, "has not come yet"),
        ({"submitted_by": '" "'}, "submitted_by"),
        ({"id": '"x"'}, "'x' is taken"),
        ({"note": f'"{"x" * 1_000_000}"'}, "over 1,000,000 bytes"),
    ],
)
def test_the_policy(folder, changes, fault):
    with pytest.raises(InputError, match=fault):
        check(folder, submit(folder, **changes))


def test_a_link_cannot_bring_in_another_file(folder):
    (folder / "submissions/link.jsonl").symlink_to(folder / "x.jsonl")
    with pytest.raises(InputError, match="not a plain file"):
        check(folder, submit(folder, answers='{ tiny = "link.jsonl" }'))


@pytest.mark.parametrize(
    ("ids", "fault"), [("a", "no answer for 1 problem: b"), ("aab", "1 to 2 samples")]
)
def test_answers_cannot_be_picked(folder, ids, fault):
    write_jsonl(
        folder / "submissions/theirs.jsonl", [{"task_id": n, "solution": GOOD} for n in ids]
    )
    with pytest.raises(InputError, match=fault):
        check(folder, submit(folder))


def test_a_night_grades_no_merged_submission_that_falls_short(folder):
    write_jsonl(folder / "submissions/theirs.jsonl", [{"task_id": "a", "solution": GOOD}])
    submit(folder)
    result = cli("run", "--project", folder, "--format", "json", status=1)
    rates = {row["entry"]: row["pass_at_1"] for row in json.loads(result.stdout)["rows"]}
    assert rates == {"x": 0.5, "theirs": None} and "no answer for 1 problem" in result.stderr


def test_a_registered_submission_is_still_run_under_a_stricter_policy(folder):
    answers = [{"task_id": name, "solution": GOOD} for name in "aabb"]
    write_jsonl(folder / "submissions/theirs.jsonl", answers)
    submit(folder)
    register(Project.load(folder))
    edit(folder, "max_samples = 2", "max_samples = 1")
    project = Project.load(folder)
    require_admitted(project, project.entry("theirs"))
    write_jsonl(folder / "submissions/theirs.jsonl", [each | {"solution": BAD} for each in answers])
    with pytest.raises(InputError, match="at most 1"):
        require_admitted(project, project.entry("theirs"))


def test_withdrawn_variants_count_towards_the_limit(folder):
    first = submit(folder)
    register(Project.load(folder))
    withdraw(Project.load(folder), "theirs", "It lost.")
    first.unlink()
    for name in ("two", "three"):
        shutil.copy(folder / "submissions/theirs.jsonl", folder / f"submissions/{name}.jsonl")
    with pytest.raises(InputError, match="could be another submission's"):
        check(folder, submit(folder, "two", answers='{ tiny = "theirs.jsonl" }'))
    check(
        folder, submit(folder, "two", id='"two"', model='"org/coder@1111111"', submitted_by='"B"')
    )
    third = submit(
        folder, "three", id='"three"', model='"org/Coder-2026-01-02"', submitted_by='"C"'
    )
    with pytest.raises(InputError, match="2 other variants"):
        check(folder, third)
    registered = cli("register", cwd=folder)
    assert "2 other variants" in registered.stderr and "three" not in registered.stdout


@pytest.mark.parametrize("broken", ["theirs.toml", "theirs.jsonl"])
def test_a_malformed_submission_is_refused_alone(folder, broken):
    submit(folder)
    shutil.copy(folder / "x.jsonl", folder / "submissions/tuned.jsonl")
    submit(folder, "tuned", id='"tuned"', model='"org/other@1111111"', base='"theirs"')
    edit(folder, "[submissions]", '[registration]\ncomparisons = [["x", "theirs"]]\n[submissions]')
    cli("register", cwd=folder)
    (folder / "submissions" / broken).write_text("id = {")

    assert broken in cli("submission", "submissions/theirs.toml", cwd=folder, status=2).stderr
    for command in ("probe", "register", "run"):
        said = cli(command, cwd=folder).stderr
        assert "a submission is refused" in said and broken in said
    rows = {row.entry: (row.status, row.pass_at_1) for row in board_of(folder, TODAY).scores}
    assert rows == {"x": ("complete", 0.5), "tuned": ("complete", 0.5), "theirs": ("missing", None)}
    assert build_definitions(Project.load(folder)).schedules


def test_a_newcomer_cannot_take_a_submissions_id(folder):
    submit(folder)
    shutil.copy(folder / "x.jsonl", folder / "submissions/early.jsonl")
    path = submit(folder, "early", submitted_by='"B"')
    assert "'theirs' is taken" in cli("submission", path, cwd=folder, status=2).stderr
    assert Project.load(folder).entry("theirs").submitted_by == "Example Lab"
