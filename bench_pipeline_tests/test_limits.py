import json
import re
import resource
from contextlib import contextmanager
from pathlib import Path

import pytest
import scipy.stats  # noqa: F401 (it reserves memory for each core, which must precede the cap)

from bench_pipeline import files, limits
from bench_pipeline.cli.main import app
from bench_pipeline.errors import InputError
from bench_pipeline.limits import FileLimits
from bench_pipeline_tests.support.oversized import CASES, limit_named

# Merely reading this much takes seconds, so here they are lower. benchmarks/refusals.py has them whole.
LOWERED = {"GZIP", "ALL_PACKED_TESTS", "PACKED_TESTS", "ANSWERS.size", "RESULTS.size"}


@contextmanager
def memory_capped(more_bytes):
    held = int(re.search(r"VmData:\s*(\d+)", Path("/proc/self/status").read_text())[1]) * 1024
    before = resource.getrlimit(resource.RLIMIT_DATA)
    resource.setrlimit(resource.RLIMIT_DATA, (held + more_bytes, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, before)


@pytest.mark.parametrize("name", CASES)
def test_input_past_a_limit_is_refused_under_a_memory_cap(tmp_path, monkeypatch, name):
    limit_name, build = CASES[name]
    if limit_name in LOWERED:
        kind, lower = limit_name.partition(".")[0], limit_named(limit_name)._replace(most=10**7)
        whole = getattr(limits, kind)._replace(size=lower) if "." in limit_name else lower
        monkeypatch.setattr(limits, kind, whole)
    limit = limit_named(limit_name)
    arguments = [*map(str, build(tmp_path, limit.most))]
    with memory_capped(800_000_000), pytest.raises(InputError) as refusal:
        app(arguments, standalone_mode=False)
    assert str(refusal.value).startswith(str(tmp_path))
    assert f"over {limit.most:,} {limit.unit}, the limit for {limit.subject}. {limit.fix}" in str(
        refusal.value
    )


def test_every_limit_has_a_case():
    assert {name for name, _ in CASES.values()} == set(limits.every_limit())


@pytest.mark.parametrize("end", ["\n", "\r"])
def test_a_file_at_its_limits_is_read_and_one_more_is_not(tmp_path, end):
    path, line = tmp_path / "a", '{"a": 123}'
    path.write_text(end.join([line] * 3))
    assert len([*files.read_jsonl(path, FileLimits.of("it", 32, 3, 10, ""))]) == 3
    for lower, message in (
        ((31, 3, 10), "31 bytes"),
        ((32, 2, 10), "2 lines"),
        ((32, 3, 9), "9 bytes"),
    ):
        with pytest.raises(InputError, match=message):
            next(files.read_jsonl(path, FileLimits.of("it", *lower, "")))


def test_the_deepest_value_and_the_longest_number_are_read():
    deepest = "[" * limits.NESTING.most + "0" + "]" * limits.NESTING.most
    for text in (deepest, "9" * limits.JSON_DIGITS.most):
        assert json.dumps(files.parse_json(text, Path("a"))) == text


@pytest.mark.parametrize("chunk", [1, 2, 3, 7, 100])
def test_commas_within_text_are_not_values(monkeypatch, chunk):
    value = ['",[{', "\\", '\\",,,', "\\\\", ",,,"]
    monkeypatch.setattr(files.json_values, "CHUNK", chunk)
    monkeypatch.setattr(limits, "JSON_VALUES", limits.JSON_VALUES._replace(most=len(value)))
    assert files.parse_json(json.dumps(value), Path("a")) == value
    with pytest.raises(InputError, match="commas"):
        files.parse_json(json.dumps([*value, 0]), Path("a"))
