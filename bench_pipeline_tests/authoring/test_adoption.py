"""`corpus adopt`."""

import shutil

import pytest

from bench_pipeline_tests.support.corpora import CLAMP, corpus, native_problem, with_suites
from bench_pipeline_tests.support.projects import DAY, make_project, run_stages, write_jsonl

LOOSE = "def clamp(n):\n    return 10 if n > 20 else n\n"
ANSWERS = {
    "bare": ["def clamp(n):\n    return n\n", LOOSE, CLAMP],
    "empty": [CLAMP],
    "failed": ["def clamp(n):\n    return 3\n"],
    "flagged": [f"import socket\ndef unused():\n    socket.socket()\n{CLAMP}"],
    "kept": [LOOSE],
}


@pytest.fixture(scope="module")
def night(tmp_path_factory):
    folder = tmp_path_factory.mktemp("night")
    for name in ANSWERS:
        reference = native_problem(folder / "own", name) / "reference.py"
        if name != "kept":
            reference.unlink()
    lines = [{"task_id": name, "solution": e} for name, own in ANSWERS.items() for e in own]
    write_jsonl(folder / "e.jsonl", lines)
    run_stages(with_suites(folder, {"id": "own", "path": "own"}))
    (folder / "own/empty/reference.py").touch()
    return folder


@pytest.fixture
def project(night, tmp_path):
    return shutil.copytree(night, tmp_path / "project")


def references(project):
    return {path.parent.name: path.read_text() for path in project.glob("own/*/reference.py")}


def test_a_passing_answer_is_adopted_with_its_origin_and_no_reference_is_replaced(project):
    before = references(project)
    assert "Would adopt 1 reference." in corpus(project, "adopt", "--dry-run").stderr
    assert references(project) == before

    said = corpus(project, "adopt").stderr
    assert "no reference for failed, flagged, because no stored answer passed" in said
    adopted = (after := references(project)).pop("bare")
    assert after == before == {"empty": "", "kept": CLAMP}
    assert adopted.startswith(LOOSE)
    assert f"# Model-written: sample 1 of the entry e (model m) on the suite own, {DAY}" in adopted


@pytest.mark.parametrize("file", ["cases.jsonl", "examples.jsonl"])
def test_an_answer_must_pass_the_problem_as_it_is_now(project, file):
    write_jsonl(project / "own/bare" / file, [{"args": [15], "expected": 10}])
    corpus(project, "adopt")
    assert references(project)["bare"].startswith(CLAMP)


def test_mistaken_names_and_foreign_suites_are_refused(project, tmp_path):
    assert "no entry 'x'" in corpus(project, "adopt", "--entry", "x", status=2).stderr
    (foreign := tmp_path / "foreign").mkdir()
    entry = '[[entry]]\nid = "e"\nmodel = "m"\nanswers = { tiny = "e.jsonl" }\n'
    make_project(foreign, ["a"], entry)
    assert "only a native suite" in corpus(foreign, "adopt", status=2).stderr
