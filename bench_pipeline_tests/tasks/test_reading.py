"""What is worked out from text alone: a project's files, and a reply."""

import pytest

from bench_pipeline.corpus.problems import Problem, ProjectTests, ProofTests
from bench_pipeline.files.diffs import diff_of
from bench_pipeline.languages.registry import Languages
from bench_pipeline.tasks.project.declarations import declared_in
from bench_pipeline.tasks.project.paths import tests_among as among
from bench_pipeline.tasks.project.replies import diff_in
from bench_pipeline.tasks.project.trees import Tree
from bench_pipeline.tasks.proof.modules import continued
from bench_pipeline.tasks.registry import Tasks

OLD = "def one():\n    return 0\n\n\ndef two():\n    return 2\n\n\ndef three():\n    return 3\n"
NEW = OLD.replace("0", "1")
TREE = Tree("", files={"src/a/b.py": OLD, "src/a/my data.txt": "0\n", "tests/test_b.py": ""})
EDIT = "<<<<<<< SEARCH\n    return 0\n=======\n    return 1\n>>>>>>> REPLACE\n"


def meant(reply):
    return diff_in(reply, TREE, lambda path: path.startswith("tests/"))


@pytest.mark.parametrize(
    "reply",
    [
        f"src/a/b.py\nIt is off by one.\n{EDIT}",
        f"a/b.py\n{EDIT}",
        f"src/a/b.py\n{EDIT}Also a.two:\n<<<<<<< SEARCH\n    return 2\n=======\n    return 2\n>>>>>>> REPLACE",
        f"src/a/b.py\n{EDIT}tests/test_b.py\n{EDIT}",
        "1. In `src/a/b.py`:\n" + "".join(f"   {line}\n" for line in EDIT.splitlines()),
        f"src/a/b.py\n```python\n{NEW}```\nTo check src/a/b.py, run:\n```bash\npytest\n```",
        f"```python\n# src/a/b.py\n{NEW}```",
        "*** Begin Patch\n*** Update File: src/a/b.py\n@@ def one():\n-    return 0\n+    return 1\n*** End Patch",
        "--- a/src/a/b.py\n+++ b/src/a/b.py\n@@\n-    return 0\n+    return 1\n\n- Mended it",
    ],
)
def test_the_change_that_a_reply_means(reply):
    assert meant(reply) == diff_of(TREE.files, {"src/a/b.py": NEW})


def test_paths_and_parts_of_files():
    replace = "<<<<<<< SEARCH\n{}=======\n{}>>>>>>> REPLACE\n".format
    spaced, empty = replace("0\n", "1\n"), replace("", "")
    reply = f"**src/a/my data.txt**\n{spaced}src/c/__init__.py\n{empty}"
    assert meant(reply) == diff_of(
        TREE.files, {"src/a/my data.txt": "1\n", "src/c/__init__.py": ""}
    )
    assert "only a part" in meant("In src/a/b.py:\n```python\ndef one():\n    return 1\n```").reason
    assert "no such file" in meant(f"lib/b.py\n{EDIT}").reason


def test_a_model_is_shown_the_source_that_matches_and_no_test_or_fix(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    files = {f"src/a/{n}.py": f"other_{n} = 0\n" for n in range(12)}
    files |= {"src/a/z.py": "def cents(): ...\n", "tests/test_z.py": "old_test = cents\n"}
    hidden = diff_of({}, {"tests/test_new.py": "hidden_test = cents\n"})
    problem = Problem(
        id="a",
        language="python",
        entry_point="",
        statement="cents is wrong.",
        tests=ProjectTests(files=files, hidden=hidden, profile=None),
        reference=diff_of(files, {"src/a/z.py": "the_fix = 1\n"}),
    )
    task, (*shown, request) = (
        Tasks(Languages({})["python"]).kind_of(problem).posed(problem, "whole")
    )
    assert len(shown) == 10 and "def cents" in shown[0] and "SEARCH" in request
    assert not any(each in str([task, shown]) for each in ("old_test", "hidden_test", "the_fix"))


def test_a_folder_is_of_tests_if_it_holds_some():
    is_test = among(["app/test/test_a.py", "web/test/client.py"]).search
    paths = ["app/test/util.py", "shop/tests.py", "web/test/client.py", "app/contests.py"]
    assert [bool(is_test(each)) for each in paths] == [True, True, False, False]


@pytest.mark.parametrize(
    "files",
    [
        {
            "pyproject.toml": '[project]\nname = "a"\ndependencies = ["b>=1"]\n[project.optional-dependencies]\n'
            'dev = ["c"]\n[project.scripts]\ngo = "a.cli:main"\n[tool.setuptools.packages.find]\nwhere = ["lib"]\n'
        },
        {
            "setup.cfg": "[metadata]\nname = a\n[options]\npackage_dir =\n    =lib\ninstall_requires =\n    b>=1\n"
            "[options.extras_require]\ntest = c\n[options.entry_points]\nconsole_scripts =\n    go = a.cli:main\n"
        },
        {
            "setup.py": 'NEEDS = ["b>=1"]\nsetup(name="a", install_requires=NEEDS, package_dir={"": "lib"},\n'
            '    entry_points={"console_scripts": ["go=a.cli:main"]},\n)\n',
            "requirements-dev.txt": "-e .\nc  # for tests\n",
        },
    ],
)
def test_a_project_is_read_and_not_run(files):
    found = declared_in(Tree("", files=files))
    assert (found.name, found.dependencies, found.for_tests) == ("a", ["b>=1"], ["c"])
    assert (found.root, found.scripts) == ("lib", {"go": "a.cli:main"})


@pytest.mark.parametrize("end", [":=", ":= by"])
@pytest.mark.parametrize("proof", ["  intro h\n  omega", "intro h\n  omega", "\nintro h\nomega"])
def test_tactics_stay_in_one_block(end, proof):
    prompt = f"theorem t : p {end}"
    tests = ProofTests(header="", statement=prompt)
    problem = Problem(id="t", language="lean", entry_point="", prompt=prompt, tests=tests)
    assert continued(problem, proof) == "theorem t : p := by\n  intro h\n  omega"
