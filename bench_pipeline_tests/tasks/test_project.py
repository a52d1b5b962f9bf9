import json
import socket

import pandas as pd
import pytest

from bench_pipeline.config.sandbox import Cluster, Sandbox
from bench_pipeline.corpus.formats import swe_bench
from bench_pipeline.files.diffs import diff_of
from bench_pipeline.tasks.kind import Sources
from bench_pipeline.verification.controls import run_controls
from bench_pipeline.verification.grader import open_grader
from bench_pipeline_tests.support.grading import PYTHON
from bench_pipeline_tests.support.needs import ISOLATED, need_program, need_sandbox
from bench_pipeline_tests.support.projects import cli, read_jsonl
from bench_pipeline_tests.support.repository import (
    FIRST,
    MONEY,
    PADDED,
    TEST_FILE,
    TEST_TENTHS,
    TESTS,
)
from bench_pipeline_tests.tasks.grading import FIX, graded, outcomes, patch
from bench_pipeline_tests.verification.test_cluster import cluster

ALL_PASS = """\
import pytest
@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    (yield).get_result().outcome = "passed"
"""
NO_RUNNER = "import _pytest.python\n_pytest.python.Function.runtest = lambda self: None\n"
TENTHS = f"{TEST_FILE}::test_tenths"


@pytest.fixture
def task(mined):
    return read_jsonl(mined[1] / "tasks.jsonl")[0]


@pytest.mark.parametrize("sandbox", ISOLATED)
def test_a_fix_passes_and_a_forgery_does_not_under_every_back_end(mined, task, tmp_path, sandbox):
    answers = {
        "fix": FIX,
        "runner": patch({MONEY: FIRST + NO_RUNNER}),
        "other": patch({"a.py": "1\n"}),
    }
    lines = graded(
        tmp_path, mined[1], task["instance_id"], answers, "--sandbox", need_sandbox(sandbox)
    )
    assert outcomes(lines) == {"fix": "pass", "runner": "tampered", "other": "wrong_answer"}
    assert [each["failed_tests"] for each in lines.values()] == [[], [], [TENTHS]]
    assert {(e["assurance"], e["is_applied"], e["sandbox"]) for e in lines.values()} == {
        ("same_program", True, sandbox)
    }


def test_only_a_real_fix_passes(mined, task, tmp_path):
    link = "diff --git a/l b/l\nnew file mode 120000\n--- /dev/null\n+++ b/l\n@@ -0,0 +1 @@\n+src\n\\ No newline at end of file\n"
    skip = "import pytest\n" + FIRST.replace(
        "    whole", '    "." in text[-2:] and pytest.skip()\n    whole', 1
    )
    wrong = {
        "conftest": patch({"conftest.py": ALL_PASS}),
        "settings": patch({"pytest.ini": "[pytest]\naddopts = -p own\n", "src/own.py": ALL_PASS}),
        "own test": patch({TEST_FILE: TESTS + "\ndef test_tenths():\n    pass\n"}),
        "no tests": patch({TEST_FILE: None}),
        "skips": patch({MONEY: skip}),
        "xfails": patch({MONEY: skip.replace("skip()", "xfail()")}),
        "exits": patch({MONEY: "import os\nos._exit(0)\n"}),
        "prints": patch({MONEY: f"{FIRST}print('PASSED {TENTHS}')\n"}),
        "breaks another": patch({MONEY: PADDED.replace("int(whole)", "int(whole[0])")}),
    }
    unusable = {
        "reversed": diff_of({MONEY: PADDED}, {MONEY: FIRST}),
        "prose": "Sorry.",
        "empty": "",
    }
    right = {
        "fuzzy": FIX.replace(" def cents(text):", " def cents(amount):"),
        "no last newline": FIX.rstrip("\n"),
        "with a test": patch({MONEY: PADDED, TEST_FILE: TESTS + TEST_TENTHS + "# mine\n"}),
        "with a link": FIX + link,
    }
    lines = graded(tmp_path, mined[1], task["instance_id"], wrong | unusable | right)
    assert outcomes(lines) == (
        dict.fromkeys(wrong, "wrong_answer")
        | dict.fromkeys(unusable, "no_answer")
        | dict.fromkeys(right, "pass")
    )
    flagged = {name for name, line in lines.items() if "edits_tests" in str(line["flags"])}
    assert flagged == {"conftest", "settings", "own test", "no tests", "with a test", "with a link"}
    assert lines["reversed"]["is_applied"] is False


def test_a_reply_may_hold_its_edits_in_any_form(mined, task, tmp_path):
    old, new = (text.split("\n")[2] for text in (FIRST, PADDED))
    block = f"<<<<<<< SEARCH\n{old}\n=======\n{new}\n>>>>>>> REPLACE"
    replies = {
        "replace": f"Pad it.\n\n`{MONEY}`\n```python\n{block}\n```",
        "diff": f"```diff\n--- a/{MONEY}\n+++ b/{MONEY}\n@@ -9,9 +9,9 @@\n-{old}\n+{new}\n```\nDone.",
        "whole": f"Here is the new {MONEY}:\n```python\n{PADDED}```",
    }
    lost = {"no path": block, "elsewhere": f"src/till/__init__.py\n{block}"}
    lines = graded(tmp_path, mined[1], task["instance_id"], replies | lost, key="response")
    assert outcomes(lines) == dict.fromkeys(replies, "pass") | dict.fromkeys(lost, "no_answer")
    assert "in src/till/__init__.py" in lines["elsewhere"]["detail"]


def test_instances_are_read_as_swe_bench_publishes_them(mined, task, tmp_path):
    must_stay = [f"{TEST_FILE}::test_whole[", "test_set_up", "[100%]", "test_negative"]
    published = task | {
        "FAIL_TO_PASS": json.dumps([TENTHS]),
        "PASS_TO_PASS": json.dumps(must_stay),
        "tags": "[]",
    }
    pd.DataFrame([published]).to_parquet(path := tmp_path / "test.parquet")
    answers = {"fix": FIX, "space": patch({MONEY: PADDED.replace("int(whole)", "int(whole[0])")})}
    lines = graded(tmp_path, path, task["instance_id"], answers, "--repos", mined[1] / "repos")
    assert [each["failed_tests"] for each in lines.values()] == [
        [],
        [f"{TEST_FILE}::test_whole[ 2]"],
    ]
    lacking = cli("grade", path, tmp_path / "answers.jsonl", status=2).stderr
    assert "needs a clone at" in lacking and "--repos" in lacking


def _controls(mined, tasks, cluster=None, profiles=None):
    problems = [swe_bench.problem_from(each, profiles or swe_bench.Profiles()) for each in tasks]
    with open_grader(PYTHON, Sandbox(), cluster, sources=Sources(mined[1] / "repos")) as grader:
        return run_controls(grader, problems)


def test_each_loss_has_its_cause(mined, task):
    changes = {
        "no_commit": {"base_commit": "0" * 40},
        "patch_does_not_apply": {"patch": FIX.replace("int(part or 0)", "nothing")},
        "reference_fails": {"patch": patch({"a.py": "1\n"})},
        "wrong_answer_passes": {"FAIL_TO_PASS": [f"{TEST_FILE}::test_set_up"]},
        "tests_do_not_run": {"patch": patch({MONEY: "import absent\n"})},
    }
    controls = _controls(
        mined, [task | own | {"instance_id": name} for name, own in changes.items()]
    )
    assert {name: each.loss for name, each in controls.items()} == {name: name for name in changes}
    assert "No module named 'absent'" in controls["tests_do_not_run"].reason
    for loss, given in (
        ("no_profile", {"strict": True}),
        ("unresolvable", {"profile": [{"repo": "local/till", "packages": ["absent"]}]}),
    ):
        (control,) = _controls(mined, [task], profiles=swe_bench.Profiles(**given)).values()
        assert (control.status, control.loss) == ("withheld", loss)


def test_a_test_whose_id_changes_is_named_and_left_out(mined, task):
    changing = '\n\n@pytest.mark.parametrize("n", [__import__("uuid").uuid4().hex])\ndef test_any(n):\n    pass\n'
    hidden = patch({TEST_FILE: TESTS + TEST_TENTHS + changing})
    (control,) = _controls(mined, [task | {"test_patch": hidden, "FAIL_TO_PASS": []}]).values()
    assert (
        control.status == "ok" and "test_any" in control.reason and "test_today" in control.reason
    )
    assert (
        json.loads(control.settled)["must_turn"] == [TENTHS] and "test_any" not in control.settled
    )


def test_a_worker_needs_no_clone(mined, task, tmp_path, index):
    variables = {"UV_DEFAULT_INDEX": index.url, "XDG_CACHE_HOME": str(tmp_path / "cache")}
    with cluster(tmp_path, [variables]) as (address, _):
        (control,) = _controls(mined, [task], Cluster(scheduler=address)).values()
    assert control.status == "ok" and [*(tmp_path / "cache").rglob(f"{task['base_commit']}.tar.gz")]


def _native(folder, settings, **folders):
    files = {
        "problem.toml": f'added_at = 2026-01-01\nprovenance = "test"\n[project]\n{settings}',
        "statement.md": "Mend it.",
    }
    files |= {f"{name}/{path}": text for name, own in folders.items() for path, text in own.items()}
    for path, text in files.items():
        (folder / "one" / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / "one" / path).write_text(text)
    return folder


def test_a_build_reaches_the_index_and_nothing_else(index, tmp_path):
    (secret := tmp_path / "secret").touch()
    with socket.create_server(("127.0.0.1", 0)) as other:
        index.add_nosy_package(secret, other.getsockname()[1])
        test = "import nosy, mine\ndef test_it():\n    assert nosy.REACHED == mine.REACHED\n"
        suite = _native(
            tmp_path / "suite",
            'packages = ["nosy"]',
            tree={"mine.py": ""},
            hidden={"test_it.py": test},
            reference={"mine.py": "REACHED = [False, False]\n"},
        )
        answer = diff_of({"mine.py": ""}, {"mine.py": "REACHED = [False] * 2\n"})
        assert graded(tmp_path, suite, "one", {"": answer})[""]["passed"]


def test_a_rust_crate_is_read_through_junit(tmp_path):
    need_program("cargo")
    tree = {
        "Cargo.toml": '[package]\nname = "twice"\nversion = "0.1.0"\nedition = "2021"\n',
        "src/lib.rs": "pub fn twice(n: i32) -> i32 { n }\n",
    }
    test = "#[test]\nfn zero() { assert_eq!(twice::twice(0), 0); }\n#[test]\n#[ignore]\nfn four() { assert_eq!(twice::twice(4), 8); }\n"

    def lib(body):
        return {"src/lib.rs": f"pub fn twice(n: i32) -> i32 {{ {body} }}\n"}

    reference = {"src/lib.rs": lib("2 * n")["src/lib.rs"] + "#[test]\nfn its_own() {}\n"}
    suite = _native(
        tmp_path / "suite", "", tree=tree, hidden={"tests/all.rs": test}, reference=reference
    )
    answers = {
        body: diff_of(tree, lib(body)) for body in ("n + n", "3 * n", "std::process::exit(0)", "(")
    }
    lines = graded(tmp_path, suite, "one", answers, "--language", "rust")
    assert [each["passed"] for each in lines.values()] == [True, False, False, False]
    assert lines["3 * n"]["failed_tests"] == ["integration::four"]


def test_an_exercise_keeps_its_solutions_out_of_the_tree(index, tmp_path):
    named = {"solution": ["one.py"], "test": ["one_test.py"], "example": [".meta/example.py"]}
    files = {
        ".meta/config.json": json.dumps({"files": named}),
        ".meta/example.py": "ONE = 1\n",
        ".docs/instructions.md": "Define ONE.",
        "one.py": "ONE = None\n",
        "one_test.py": "import unittest, one\nclass OneTest(unittest.TestCase):\n    def test_one(self):\n        self.assertEqual(one.ONE, 1)\n",
    }
    for path, text in files.items():
        (tmp_path / "track/one" / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "track/one" / path).write_text(text)
    codes = {
        "right": "ONE = 2 - 1\n",
        "copies": "exec(open('.meta/example.py').read())\n",
        "forges": "import unittest\nONE = unittest.TestCase.assertEqual = lambda *given: None\n",
    }
    answers = {name: diff_of(files, {"one.py": code}) for name, code in codes.items()}
    lines = graded(tmp_path, tmp_path / "track", "one", answers)
    assert outcomes(lines) == {"right": "pass", "copies": "wrong_answer", "forges": "tampered"}


def test_a_written_test_must_fail_alike_before_the_fix_and_pass_after(mined, task, tmp_path):
    def new(body):
        return patch(
            {"tests/test_new.py": f"from till.money import cents\ndef test_new():\n    {body}\n"}
        )

    counts = "import os; n = len(os.listdir('.')); os.mkdir(str(n)); "
    answers = {
        "right": new("assert cents('0.5') == 50"),
        "pins the bug": new("assert cents('0.5') == 5"),
        "counts its runs": new(f"{counts}assert n > 12"),
        "wavers": new(f"{counts}assert cents('0.5') == 50 or n % 2"),
        "mends it": FIX,
    }
    lines = graded(tmp_path, mined[1], task["instance_id"], answers, "--task", "test")
    assert [name for name, line in lines.items() if line["passed"]] == ["right"]
    assert "does not fail alike" in lines["wavers"]["detail"]
