"""Near-duplicates, and overlap with other text."""

import gzip
import json
from itertools import combinations

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bench_pipeline.authoring.overlap import files_under, scan
from bench_pipeline.authoring.similarity import near_duplicates, similar_sets
from bench_pipeline.config.suites import Suite
from bench_pipeline.corpus.formats.loading import recognise
from bench_pipeline.corpus.problems import Case, CaseTests
from bench_pipeline.errors import InputError
from bench_pipeline_tests.support.corpora import load_suite
from bench_pipeline_tests.support.needs import CHECKOUT, public_data
from bench_pipeline_tests.support.projects import quietly


def load(path):
    return load_suite(Suite(id="s", path=path, format=recognise(path)))


@pytest.fixture(scope="module")
def starter():
    return {each.id: each for each in load(CHECKOUT / "corpus/starter")}


@given(st.lists(st.sets(st.integers(0, 11)), max_size=12), st.sampled_from([0.3, 0.6, 0.8, 1]))
def test_the_index_finds_what_trying_every_pair_does(sets, threshold):
    near = {
        (first, second)
        for (first, a), (second, b) in combinations(enumerate(sets), 2)
        if a and len(a & b) / len(a | b) >= threshold
    }
    assert {found[:2] for found in similar_sets(sets, threshold)} == near


def test_the_starter_has_no_near_duplicates(starter):
    assert near_duplicates([*starter.values()]) == {}


def test_each_kind_of_disguise_is_seen_through(starter):
    original = starter["count-shelves"]
    blank = original.changed(
        statement="Something else.",
        reference=None,
        tests=CaseTests(cases=[Case(args=[], expected=0)]),
    )
    renamed = "# By someone else.\n" + original.reference
    for old, new in (("shelves", "rows"), ("used", "taken"), ("width", "size")):
        renamed = renamed.replace(old, new)
    disguises = {
        "statement": blank.changed(statement=f"TASK:\n{original.statement.upper()} Be quick."),
        "reference": blank.changed(reference=renamed),
        "cases": blank.changed(tests=CaseTests(cases=original.tests.cases[:1:-1])),
    }
    for part, copy in disguises.items():
        assert list(near_duplicates([original, copy])[0, 1]) == [part]


def test_the_known_twins_of_humaneval():
    problems = load(public_data() / "problems/HumanEval.jsonl.gz")
    assert set(near_duplicates(problems)) == {(40, 43), (56, 61)}


def test_overlap_is_found_however_the_text_is_stored(tmp_path, starter):
    problems = [*starter.values()]
    (tmp_path / "deep").mkdir()
    wrapped = starter["drop-gems"].statement.upper().replace(" ", "\r\n> ").replace("`", "")
    (tmp_path / "deep/notes.md").write_text(wrapped)
    chat = {"messages": [{"content": starter["rank-league"].reference}]}
    with gzip.open(tmp_path / "chat.jsonl.gz", "wt") as file:
        file.write("{}\n{}\n" + json.dumps(chat) + "\n")
    rows = {"text": ["Nothing.", starter["merge-edits"].statement]}
    pq.write_table(pa.table(rows), tmp_path / "rows.parquet")
    (tmp_path / "link").symlink_to(CHECKOUT / "corpus/starter/select-pages/cases.jsonl")
    (tmp_path / "loop").symlink_to(tmp_path)
    (tmp_path / "quote.txt").write_text(starter["replay-cache"].statement[:120])
    (tmp_path / "weights.bin").write_bytes(bytes(range(256)))
    (tmp_path / "cut.gz").write_bytes((tmp_path / "chat.jsonl.gz").read_bytes()[:40])

    result = scan(problems, files_under([tmp_path]), quietly)
    found = {(problems[each.position].id, each.part): each for each in result.overlaps}
    assert {key: each.path.name for key, each in found.items()} == {
        ("drop-gems", "statement"): "notes.md",
        ("rank-league", "reference"): "chat.jsonl.gz",
        ("merge-edits", "statement"): "rows.parquet",
        ("select-pages", "tests"): "link",
    }
    assert found["rank-league", "reference"].line == 3
    assert found["merge-edits", "statement"].line == 2
    assert [path.name for path in result.unread] == ["cut.gz", "weights.bin"]


def test_a_folder_with_nothing_to_search_is_not_a_clean_result(tmp_path):
    with pytest.raises(InputError, match="no files"):
        files_under([tmp_path])
    with pytest.raises(InputError, match="no such file"):
        files_under([tmp_path / "typo"])
