import gzip

import pytest

from bench_pipeline.errors import InputError
from bench_pipeline.generation.recorded import read_recording
from bench_pipeline_tests.support.projects import write_jsonl

LINE = '{"task_id": "a", "solution": "x"}\n'


def test_forms_samples_usage_and_ids(tmp_path):
    records = [
        {"task_id": "a", "completion": "c", "other": 1},
        {"task_id": "z", "solution": "s"},
        {"task_id": 7, "solution": "s", "completion": None, "cost_usd": 0.5},
        {"task_id": "a", "response": None},
        {"task_id": "a", "response": "cut \ud83d"},
    ]
    recording = read_recording(write_jsonl(tmp_path / "a.jsonl", records), ["a", "b", "c", "7"])
    assert [(*answer[:4], answer.cost_usd) for answer in recording.answers] == [
        ("a", 0, "completion", "c", None),
        ("7", 0, "solution", "s", 0.5),
        ("a", 1, "response", "", None),
        ("a", 2, "response", "cut ?", None),
    ]
    assert (recording.missing, recording.unknown) == (["b", "c"], ["z"])


def test_a_bom_crlf_blank_lines_and_gzip_change_nothing(tmp_path):
    (tmp_path / "a").write_text(LINE * 2)
    (tmp_path / "a.gz").write_bytes(
        gzip.compress(f"\ufeff{LINE}\n{LINE}\n".replace("\n", "\r\n").encode())
    )
    assert (
        read_recording(tmp_path / "a.gz", ["a"]).answers
        == read_recording(tmp_path / "a", ["a"]).answers
    )


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a", (LINE + LINE[:20]).encode(), "line 2: this is not valid JSON"),
        ("a", b"[1]", "line 1: this is not a JSON object"),
        ("a", b'{"solution": "x"}', "line 1: 'task_id' is missing"),
        ("a", b'{"task_id": "a", "code": "x"}', "line 1: it holds no answer. Add 'completion'"),
        ("a", b'{"task_id": "a", "solution": "x", "cost_usd": -1}', "line 1: 'cost_usd' is -1"),
        ("a", b'{"task_id": "q", "solution": "x"}', "its ids are like 'q'"),
        ("a", b"", "it is empty"),
        ("a", b"\xe9" + LINE.encode(), "Save it as UTF-8"),
        ("a", b"[" * 100_000, "too deeply nested"),
        ("a.gz", gzip.compress(LINE.encode())[:-9], "not a whole gzip file"),
        ("a.gz", gzip.compress(b" " * 9_000_000), "line 1: the line has over 8,000,000"),
    ],
    ids=range(11),
)
def test_a_broken_file_is_named(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_recording(tmp_path / name, ["a"])


def test_a_folder_of_answers(tmp_path):
    for name in ("041-nth-prime.vox", "041.log", "041-notes.md"):
        (tmp_path / name).write_text(name)
    (tmp_path / "b.json.gz").write_bytes(gzip.compress(b'{"name": "b", "completions": ["1", "2"]}'))
    answers = read_recording(tmp_path, ["041", "b"], extension="vox").answers
    assert [each[:4] for each in answers] == [
        ("041", 0, "solution", "041-nth-prime.vox"),
        ("b", 0, "completion", "1"),
        ("b", 1, "completion", "2"),
    ]
    (tmp_path / "041.vox").write_text("")
    with pytest.raises(InputError, match="answers 041 too"):
        read_recording(tmp_path, ["041"], extension="vox")


def test_outside_a_subset_only_ids_that_the_suite_lacks_are_reported(tmp_path):
    path = write_jsonl(tmp_path / "a.jsonl", [{"task_id": name, "solution": ""} for name in "abz"])
    assert read_recording(path, ["a"], others=["b"]).unknown == ["z"]


def test_the_digest_of_answers_is_the_one_that_registrations_hold(tmp_path):
    used = {"input_tokens": 1, "output_tokens": 2, "latency_s": 3.5, "cost_usd": 0.25}
    records = [
        {"task_id": "b", "completion": "é"},
        {"task_id": "a", "response": "x", "finish_reason": "stop", "confidence": 0.75} | used,
    ]
    recording = read_recording(write_jsonl(tmp_path / "a.jsonl", records), ["a", "b"])
    assert recording.digest == "bea5cfa1a202d0201fc8ff6d602f7e9cb7cc711b28f9f8d8b938bc0d8f8da3f7"
