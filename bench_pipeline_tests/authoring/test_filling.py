"""`corpus fill`."""

import pytest

from bench_pipeline_tests.support.corpora import corpus, native_problem, problems_of, with_suites
from bench_pipeline_tests.support.needs import need_language
from bench_pipeline_tests.support.projects import read_jsonl, write_jsonl

KEPT = '{"args": [3],   "expected": 3}'


@pytest.fixture
def clamp(tmp_path):
    with_suites(tmp_path, {"id": "own", "path": "own"})
    folder = native_problem(tmp_path / "own", "clamp")
    (folder / "cases.jsonl").write_text(f'{KEPT}\n\n{{"args": [50]}}\n{{"args": [-4]}}')
    return folder


def test_only_lines_with_no_value_change(tmp_path, clamp):
    write_jsonl(clamp / "examples.jsonl", [{"args": [11]}, {"args": [1], "expected": 7}])
    assert "Filled 3 cases" in corpus(tmp_path, "fill").stderr
    assert (clamp / "cases.jsonl").read_text().splitlines() == [
        KEPT,
        "",
        '{"args": [50], "expected": 10}',
        '{"args": [-4], "expected": -4}',
    ]
    assert [each.expected for each in problems_of(tmp_path)["clamp"].examples] == [10, 7]
    assert "Nothing to fill" in corpus(tmp_path, "fill", "clamp").stderr


def test_a_program_gets_its_output(tmp_path):
    with_suites(tmp_path, {"id": "own", "path": "own"})
    corpus_folder = tmp_path / "own"
    corpus(tmp_path, "add", "total", "--stdio")
    folder = corpus_folder / "total"
    (folder / "reference.py").write_text(
        "import sys\nprint(sum(map(int, open(0).read().split())), 'é')\nsys.exit(0)\n"
    )
    write_jsonl(folder / "cases.jsonl", [{"stdin": "1 2\n"}, {"stdin": ""}])
    corpus(tmp_path, "fill", "total")
    assert [each["stdout"] for each in read_jsonl(folder / "cases.jsonl")] == ["3 é\n", "0 é\n"]


def test_a_reference_in_another_language_serves(tmp_path, clamp):
    need_language("javascript")
    (clamp / "reference.py").unlink()
    code = "function clamp(n) { if (n == %d) throw new Error('no'); return Math.min(n, 10); }"
    (clamp / "reference.js").write_text(code % -4)
    assert "line 4: reference.js gives no value" in corpus(tmp_path, "fill", status=2).stderr
    (clamp / "reference.js").write_text(code % 0)
    corpus(tmp_path, "fill")
    assert [each.expected for each in problems_of(tmp_path)["clamp"].tests.cases] == [3, 10, -4]


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("reference.py", "def clamp(n):\n    return 1 // (n + 4)\n", "line 4: reference.py gives"),
        ("reference.py", "def clamp(n):\n    return str(n)\n", "'50' is not of type int"),
        ("reference.py", "import os\ndef clamp(n):\n    os.abort()\n", "line 3: reference.py"),
        ("reference.py", "def clamp(n:\n", "SyntaxError"),
        ("reference.py", "def other(n):\n    return n\n", "does not define `clamp`"),
        ("rules.py", "def allow(n):\n    return True\n", "'allows' is not defined"),
        ("rules.py", "def allows(n):\n    return n >= 0\n", "line 4: rules.py refuses"),
        ("examples.jsonl", '{"args": ["a"]}', "line 1: 'a' is not of type int"),
        ("examples.jsonl", '{"args": [1], "expect": 1}', "has only its input"),
    ],
)
def test_a_bad_line_leaves_every_file_as_it_was(tmp_path, clamp, name, text, said):
    (clamp / name).write_text(text)
    before = (clamp / "cases.jsonl").read_text()
    assert said in corpus(tmp_path, "fill", status=2).stderr
    assert (clamp / "cases.jsonl").read_text() == before


def test_a_frozen_problem_gets_an_erratum(tmp_path, clamp):
    corpus(tmp_path, "fill")
    assert not problems_of(tmp_path)["clamp"].errata
    corpus(tmp_path, "freeze", "v1")
    with (clamp / "cases.jsonl").open("a") as file:
        file.write('{"args": [10]}\n')
    assert "erratum" in corpus(tmp_path, "fill").stderr
    assert [each.kind for each in problems_of(tmp_path)["clamp"].errata] == ["corrected"]


def test_an_unknown_problem_is_named(tmp_path, clamp):
    assert "Did you mean 'clamp'" in corpus(tmp_path, "fill", "clomp", status=2).stderr
