"""Results as people and other tools save them.

The files in logs/ are real: Inspect AI 0.3.298 wrote one with its mock model, and
lm-evaluation-harness 0.4.13 the other with its dummy model, each on four made-up problems.
"""

import gzip
import json
import shutil
from datetime import date, datetime, timedelta, timezone
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from bench_pipeline.errors import InputError
from bench_pipeline.importers.gathering import gather
from bench_pipeline.importers.inspect_logs import read_archive
from bench_pipeline.importers.sources import result_rows

LOGS = Path(__file__).with_name("logs")
CLEAN = """\
entry,problem_id,score,added_at,cost_usd,tier
a,007,0.5,2026-03-01,0.25,easy
a,8,1.0,2026-03-14,1250.5,hard
b,007,0.0,2026-03-01,0.5,easy
b,8,0.25,2026-03-14,0.5,hard
"""
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")


def read(*paths, by=None, metric=None, warn=lambda message: None):
    results, slices, _ = gather(result_rows(paths, metric, warn), by, warn)
    entries = {
        entry.id: repr(
            [entry.scores.tolist(), entry.graded.tolist(), entry.usage["cost_usd"].tolist()]
        )
        for entry in results.entries
    }
    return [(problem.id, problem.added_at) for problem in results.problems], entries, slices


def saved(folder, text, name="results.csv"):
    (folder / name).write_bytes(
        gzip.compress(text.encode()) if name.endswith(".gz") else text.encode()
    )
    return folder / name


EXPECTED = (
    [("007", date(2026, 3, 1)), ("8", date(2026, 3, 14))],
    {"a": "[[0.5, 1.0], [1, 1], [0.25, 1250.5]]", "b": "[[0.0, 0.25], [1, 1], [0.5, 0.5]]"},
    ["tier=easy", "tier=hard"],
)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        SEMICOLONS,
        "sep=;\n" + SEMICOLONS.replace("1250,5", "1.250,50"),
        CLEAN.replace(",", "\t"),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "Results, March\n\n" + CLEAN.replace("\nb,007", "\n\n,,,,,\nb,007"),
        CLEAN.replace("entry,problem_id,score,added_at", "Model, Problem ID ,SCORE,AddedAt"),
        CLEAN.replace("a,8,1.0", "A,8,TRUE").replace(
            "0.25,2026-03-14,0.5,hard", "0.25,2026-03-14,0.5,Hard"
        ),
        CLEAN.replace("007,0.5", "007,50%").replace("1250.5", '"$1,250.50"'),
        CLEAN.replace("2026-03-01", "01/03/2026").replace("2026-03-14", "14/03/2026"),
        CLEAN.replace("2026-03-01", "3/1/2026 0:00").replace("2026-03-14", "3/14/2026"),
        CLEAN.replace("2026-03-01", '"March 1st, 2026"').replace("2026-03-14", "14-Mar-2026"),
        CLEAN.replace("2026-03-01", "2026-02-28T18:00-08:00"),
        CLEAN.replace("b,007", CLEAN.splitlines()[0] + "\nb,007"),
    ],
)
def test_a_file_as_people_save_it_reads_as_the_clean_one(tmp_path, text):
    assert read(saved(tmp_path, text)) == read(saved(tmp_path, text, "r.csv.gz")) == EXPECTED


def test_samples_in_each_format_and_an_empty_result_is_not_a_failure(tmp_path):
    words = ["TRUE", "1", "yes", "No", "0.0", ""]
    text = "entry,problem_id,passed,added_at\n" + "".join(f"a,1,{w},2026-03-01\n" for w in words)
    evening = datetime(2026, 2, 28, 18, tzinfo=timezone(timedelta(hours=-8)))
    rows = [
        {"entry": "a", "problem_id": 1, "passed": each, "added_at": evening}
        for each in [True] * 3 + [False] * 2 + [None]
    ]
    pq.write_table(pa.Table.from_pylist(rows), tmp_path / "r.parquet")
    lines = saved(tmp_path, "".join(json.dumps(row, default=str) + "\n" for row in rows), "r.jsonl")
    for path in (saved(tmp_path, text), tmp_path / "r.parquet", lines):
        assert read(path) == ([("1", date(2026, 3, 1))], {"a": "[[0.6], [5], [nan]]"}, [])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("2026-03-01", "01/03/2026", "line 2: added_at is '01/03/2026'. It is ambiguous"),
        ("2026-03-14", "14/03/26", "line 3: .*two digits"),
        ("2026-03-14", "2026-02-30", "line 3: .*not a whole date"),
        ("007,0.5", "007,50", "line 2: score is '50'. A score is from 0 to 1"),
        ("007,0.5", "007,0,5", "line 2: it has more cells than the header"),
        ("score", "passed", "line 2: passed is '0.5'. .*column named score"),
        ("score", "result", "no column passed"),
        ("problem_id", "item", "no line is a header"),
        ("b,8", "b,007", "line 5: b already has a score for 007 on line 4"),
        ("b,8", ",8", "line 5: entry is empty"),
        ("1250.5", "-3", "line 3: cost_usd is '-3'"),
        (
            "added_at",
            "training_cutoff",
            "line 3: training_cutoff of a is 2026-03-14, but 2026-03-01 on line 2",
        ),
        (CLEAN, "", "it is empty"),
        (CLEAN, 'entry,problem_id,passed,cost_usd\na,1,1,"1,250"', "decimals or thousands"),
    ],
)
def test_bad_input_names_its_line_and_cause(tmp_path, old, new, message):
    with pytest.raises(InputError, match=message):
        read(saved(tmp_path, CLEAN.replace(old, new)))


def test_rows_that_disagree_about_a_problem(tmp_path):
    path, warnings = (
        saved(tmp_path, CLEAN.replace("2026-03-14,0.5,hard", "2026-03-13,0.5,easy")),
        [],
    )
    problems, _, slices = read(path, warn=warnings.append)
    assert problems[1] == ("8", date(2026, 3, 13)) and "earliest" in warnings[-1] and slices == []
    assert any("tier is not used" in warning for warning in warnings)
    with pytest.raises(InputError, match="line 5: tier of 8 is both"):
        read(path, by="Tier")


def test_an_inspect_log_has_a_sample_an_epoch_and_an_error_is_ungraded(tmp_path):
    archive = LOGS / "two-scorers.eval"
    for path in (archive, saved(tmp_path, json.dumps(read_archive(archive)), "log.json")):
        problems, entries, slices = read(path, metric="includes")
        assert problems[3] == ("tiny/p3", date(2026, 1, 4)) and slices == ["tier=easy", "tier=hard"]
        assert entries["mockllm/c"].startswith("[[1.0, 1.0, 0.0, 1.0], [2, 2, 2, 1]")
    with pytest.raises(InputError, match=r"'includes', 'match'\. Choose one with --metric"):
        read(archive)
    (tmp_path / "cut.eval").write_bytes(archive.read_bytes()[:5000])
    with pytest.raises(InputError, match="not a whole Inspect log"):
        read(tmp_path / "cut.eval")


def test_lm_eval_samples_are_named_by_their_summary_or_folder(tmp_path):
    folder = shutil.copytree(LOGS / "org__dummy-a", tmp_path / "org__dummy-a")
    assert read(tmp_path)[1]["org__dummy-a"].startswith("[[0.0, 1.0, 1.0, 1.0], [1, 1, 1, 1]")
    (samples,) = folder.iterdir()
    run = samples.stem.rpartition("_")[2]
    saved(folder, '{"model_name": "org/dummy-a"}', f"results_{run}.json")
    lines = samples.read_text()
    samples.write_text(lines + lines.replace('"none"', '"strict"').replace(": 1.0}", ": 0.0}"))
    assert read(tmp_path, metric="exact_match,strict")[1]["org/dummy-a"].startswith(
        "[[0.0, 0.0, 0.0, 0.0], [1,"
    )
    with pytest.raises(InputError, match="Choose one with --metric"):
        read(tmp_path, metric="exact_match")
