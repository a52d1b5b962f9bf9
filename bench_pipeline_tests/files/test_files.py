"""Files as people really save them, and things that are not files."""

import json
import os
import threading
import tomllib
import unicodedata
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from bench_pipeline import languages
from bench_pipeline.config.suites import Suite
from bench_pipeline.corpus.formats.loading import recognise
from bench_pipeline.corpus.splits.rotation import upkeep_warnings
from bench_pipeline.errors import InputError
from bench_pipeline.files import opening, read_jsonl, toml_line
from bench_pipeline.generation.recorded import read_recording
from bench_pipeline.importers.sources import result_rows
from bench_pipeline.languages.registry import Languages
from bench_pipeline.project import Project
from bench_pipeline_tests.support.corpora import (
    load_suite,
    native_problem,
    problems_of,
    vox_corpus,
    with_suites,
)
from bench_pipeline_tests.support.projects import DAY, HEADER, task, write_jsonl


def load(path):
    return load_suite(Suite(id="s", path=path, format=recognise(path)))


def results(path):
    return [row[2:5] for row in result_rows([path], None, print)]


READERS = {
    "p.jsonl": load,
    "a.jsonl": lambda path: read_recording(path, ["a"]),
    **dict.fromkeys(["r.csv", "r.json", "r.parquet", "r.eval"], results),
}
NOT_FILES = {
    "pipe with nothing to read": os.mkfifo,
    "device": lambda path: path.symlink_to("/dev/zero"),
    "symbolic links": lambda path: path.symlink_to(path),
    "which is gone": lambda path: path.symlink_to("elsewhere"),
}


@pytest.mark.parametrize("name", READERS)
@pytest.mark.parametrize("message", NOT_FILES)
def test_what_is_not_a_file_is_named(tmp_path, monkeypatch, name, message):
    monkeypatch.setattr(opening, "_WRITER_WAIT_S", 0)
    NOT_FILES[message](tmp_path / name)
    with pytest.raises(InputError, match=f"{name}: .*{message}"):
        READERS[name](tmp_path / name)


def test_answers_may_come_through_a_pipe(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    answers = [{"task_id": "a", "solution": "x" * 100_000}] * 20
    threading.Thread(target=write_jsonl, args=[pipe, answers], daemon=True).start()
    assert [each.sample for each in read_recording(pipe, ["a"]).answers] == [*range(20)]


@pytest.mark.parametrize("indent", [None, 2])
def test_an_array_reads_like_lines_whatever_its_name(tmp_path, indent):
    tasks = [task("a"), task("b")]
    (array := tmp_path / "array.jsonl").write_text(json.dumps(tasks, indent=indent))
    assert load(array) == load(write_jsonl(tmp_path / "lines.jsonl", tasks))


def test_a_second_array_is_not_dropped(tmp_path):
    (path := tmp_path / "a.json").write_text(f"{json.dumps([task('a')])}\n" * 2)
    with pytest.raises(InputError, match="line 1: more follows the end of the array"):
        load(path)


def test_ids_that_passed_through_a_data_frame_still_match(tmp_path):
    tasks = write_jsonl(tmp_path / "p.jsonl", [task(12.0), task(" b ")])
    answers = [{"task_id": name, "solution": "", "cost_usd": float("nan")} for name in (12, "b")]
    ids = [each.id for each in load(tasks)]
    recording = read_recording(write_jsonl(tmp_path / "a.jsonl", answers), ids)
    assert [(each.problem_id, each.cost_usd) for each in recording.answers] == [
        ("12", None),
        ("b", None),
    ]


def test_an_accent_is_one_spelling_however_it_is_stored(tmp_path):
    names = [unicodedata.normalize(form, "Noë") for form in ("NFC", "NFD")] + ["\ud83d"]
    rows = [{"entry": name, "problem_id": "p", "passed": True} for name in names]
    assert [row[0] for row in results(write_jsonl(tmp_path / "r.jsonl", rows))] == [
        "Noë",
        "Noë",
        "?",
    ]


def test_keys_that_differ_only_in_case_do_not_overwrite_each_other(tmp_path):
    row = {"entry": "e", "problem_id": "p", "passed": True, "Passed": False}
    with pytest.raises(InputError, match="two columns are named passed"):
        results(write_jsonl(tmp_path / "r.jsonl", [row]))


@pytest.mark.parametrize(
    "options", [{}, {"use_dictionary": False, "column_encoding": {"entry": "DELTA_BYTE_ARRAY"}}]
)
def test_parquet_is_measured_whatever_its_encoding_and_nesting(tmp_path, options):
    row = {"entry": "e", "problem_id": "p", "passed": True, "notes": [{"a": "b"}], "none": None}
    table = pa.Table.from_pylist([row] * 3).append_column(
        "kind", pa.array([1] * 3).dictionary_encode()
    )
    pq.write_table(table, tmp_path / "r.parquet", row_group_size=2, **options)
    assert results(tmp_path / "r.parquet") == [("e", "p", 1.0)] * 3


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("seed =\N{NO-BREAK SPACE}1", "no-break space"),
        ("name = \N{LEFT DOUBLE QUOTATION MARK}a", "left double quotation mark"),
        ("```toml", "grave accent"),
    ],
)
def test_a_character_pasted_into_toml_is_named(tmp_path, line, message):
    (tmp_path / "bench.toml").write_text(f"\n{line}\n{HEADER}", "utf-8")
    with pytest.raises(InputError, match=f"line 2: .*retype the {message}"):
        Project.load(tmp_path)


@pytest.fixture
def problem(tmp_path):
    with_suites(tmp_path, {"id": "s", "path": "suite"})
    return native_problem(tmp_path / "suite", "a")


@pytest.mark.parametrize(
    ("name", "fix"),
    [
        ("example.jsonl", "Rename it to examples.jsonl"),
        ("Checker.py", "Rename it to checker.py"),
        ("starter.py.txt", "Rename it to starter.py"),
        ("reference.RS", "Rename it to reference.rs"),
        ("notes.docx", "Start its name with _"),
    ],
)
def test_a_file_of_a_problem_that_is_not_read_is_a_warning(tmp_path, problem, name, fix):
    for each in (name, "reference.js", "_generate.py", ".DS_Store"):
        (problem / each).touch()
    project = Project.load(tmp_path)
    (warning,) = upkeep_warnings([project.corpus(project.config.suites[0])], DAY)
    assert f"{name} in a is not read. {fix}" in warning


def test_a_misnamed_file_that_is_needed_is_pointed_out(tmp_path, problem):
    (problem / "cases.jsonl").rename(problem / "Cases.json")
    with pytest.raises(InputError, match=r"rename 'Cases\.json'"):
        problems_of(tmp_path)


@pytest.mark.parametrize("name", ["a/checker.py", "a/examples.jsonl", "b", "history.jsonl"])
def test_a_broken_link_is_not_taken_for_an_absent_file(tmp_path, problem, name):
    (problem.parent / name).symlink_to("elsewhere")
    with pytest.raises(InputError, match=f"suite/{name}"):
        problems_of(tmp_path)


def test_a_suite_that_is_a_loop_of_links_is_named(tmp_path):
    with_suites(tmp_path, {"id": "s", "path": "loop"})
    (tmp_path / "loop").symlink_to("loop")
    with pytest.raises(InputError, match="loop: there is no such folder"):
        problems_of(tmp_path)


DOUBLING = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("fixtures: &a [*a]", "not valid YAML"),
        ("fixtures: " + "[" * 600, "too deeply nested"),
        (DOUBLING + "fixtures: [{id: *a60}]", "'id' is"),
    ],
    ids=["cyclic", "deep", "doubling"],
)
def test_a_manifest_that_has_no_end_is_refused(tmp_path, text, message):
    folder = vox_corpus(tmp_path / "vox", {})
    (folder / "manifest.v1.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        load(folder)


def test_a_pattern_that_overflows_is_a_mistake_in_the_profile(tmp_path):
    shipped = Path(languages.__file__).parent / "profiles/javascript/profile.toml"
    (tmp_path / "own").mkdir()
    rule = '[[rule]]\nname = "r"\ncategory = "surface"\ncode = "a{99999999999999999999}"\n'
    (tmp_path / "own/profile.toml").write_text(f"{shipped.read_text()}\n{rule}")
    with pytest.raises(InputError, match="not a regular expression"):
        Languages({}, tmp_path)["own"]


MANY_FORMS = """\
[[suite]]  # it's the first
[a.suite.x]
key = 1
[[entry]]
note = '''
[[entry]]
model = "in a string"'''
pairs = [
  ["suite"]
]
[[entry.part]]
[[entry]]
agent.timeout_s = 1
agent.command = "a \\" ["
[[entry.part]]
[ language . "c.99" ]
'image' = \"""a\\\""" ""\"""
last = 1
"""


@pytest.mark.parametrize(
    ("keys", "line"),
    [
        (["a", "suite", "x", "key"], 3),
        (["a", "suite", "x", "absent"], 2),
        (["entry", 0, "model"], 4),
        (["entry", 1, "agent", "command"], 14),
        (["entry", 1, "agent", "absent"], 13),
        (["entry", 1, "part", 0], 15),
        (["entry", 2], None),
        (["language", "c.99", "image"], 17),
        (["language", "c.99", "last"], 18),
    ],
)
def test_a_key_is_found_on_its_line_however_toml_spells_it(keys, line):
    assert len(tomllib.loads(MANY_FORMS)["entry"]) == 2
    assert toml_line(MANY_FORMS, keys) == line


def test_a_joined_file_may_start_with_a_blank_line(tmp_path):
    (path := tmp_path / "a.jsonl").write_bytes(b'\xef\xbb\xbf\r\n{"a": 1}\r\n' * 2)
    assert [*read_jsonl(path)] == [(2, {"a": 1}), (4, {"a": 1})]
