"""Problems, answers and results in the files that people have."""

import json

import pandas as pd
import pytest

from bench_pipeline.generation.recorded import read_recording
from bench_pipeline.importers import graded_file
from bench_pipeline_tests.support.needs import public_data
from bench_pipeline_tests.support.projects import BAD, GOOD, cli, read_jsonl, task, write_jsonl

ANSWERS = [{"task_id": "a", "completion": "    return 3 * n"}, {"task_id": "b", "completion": ""}]
RESULTS = {"m-One": [1, 1, 0], "Two": [0, 1, 0]}
LONG = [(name, f"p{n}", each) for name, own in RESULTS.items() for n, each in enumerate(own)]


def saved(path, records, **options):
    frame = pd.DataFrame(records)
    write = {".csv": frame.to_csv, ".parquet": frame.to_parquet, ".xlsx": frame.to_excel}
    write[path.suffix](path, index=False, **options)
    return path


def graded(problems, answers, *options):
    return json.loads(cli("grade", problems, answers, "--json", *options).stdout)


def ranked(*paths):
    rows = json.loads(cli("rank", *paths, "--json").stdout)["rows"]
    return {row["entry"]: (row["n_problems"], round(row["pass_at_1"], 3)) for row in rows}


@pytest.fixture
def problems(tmp_path):
    return write_jsonl(tmp_path / "problems.jsonl", map(task, "ab"))


@pytest.mark.parametrize("suffix", [".csv", ".parquet", ".xlsx"])
def test_problems_and_answers_as_tables(tmp_path, suffix):
    problems = saved(
        tmp_path / f"problems{suffix}", [task("a"), task("b", canonical_solution=None)]
    )
    summary = graded(problems, saved(tmp_path / f"answers{suffix}", ANSWERS))
    assert summary["outcomes"] == {"pass": 1, "no_answer": 1}


def test_lists_in_a_table_of_problems(tmp_path):
    row = {"task_id": 7, "text": "Triple.", "code": GOOD, "test_list": ["assert triple(1) == 3"]}
    answers = write_jsonl(tmp_path / "answers.jsonl", [{"task_id": 7, "solution": [GOOD, BAD]}])
    assert graded(saved(tmp_path / "mbpp.csv", [row]), answers)["pass_at_1"] == 0.5


def test_a_suite_in_several_files_is_read_bit_by_bit(tmp_path, monkeypatch):
    (suite := tmp_path / "suite").mkdir()
    for name, ids in (("test.jsonl", "abc"), ("test2.jsonl", "de")):
        write_jsonl(suite / name, map(task, ids))
    lines = [{"task_id": name, "solution": BAD if name == "d" else GOOD} for name in "edab"]
    answers = write_jsonl(tmp_path / "answers.jsonl", lines)
    whole = graded(suite, answers)
    monkeypatch.setattr(graded_file, "_MOST_BYTES_HELD", 0)
    assert graded(suite, answers, "--out", tmp_path / "out") == whole and whole["missing"] == ["c"]
    assert [row["passed"] for row in read_jsonl(tmp_path / "out")] == [True, False, True, True]


def test_two_models_in_one_file_are_two_entries(tmp_path, problems):
    codes = {"good": GOOD, "bad": BAD}
    lines = [{"task_id": n, "model": m, "solution": codes[m]} for n in "ab" for m in codes]
    out = tmp_path / "out.jsonl"
    entries = graded(problems, write_jsonl(tmp_path / "both.jsonl", lines), "--out", out)["entries"]
    assert {name: each["pass_at_1"] for name, each in entries.items()} == {"good": 1, "bad": 0}
    assert ranked(out) == {"good": (2, 1), "bad": (2, 0)}


def test_an_error_in_place_of_an_answer_is_not_a_failure(tmp_path, problems):
    lines = [{"task_id": "a", "response": GOOD}, {"task_id": "b", "response": None, "error": "429"}]
    summary = graded(problems, write_jsonl(tmp_path / "x.jsonl", lines), "--out", tmp_path / "out")
    assert [summary[name] for name in ("pass_at_1", "n_not_answered", "coverage")] == [1, 1, 0.5]
    assert [row["passed"] for row in read_jsonl(tmp_path / "out")] == [True, None]


def test_advice_on_withheld_problems_can_be_followed(tmp_path):
    problems = write_jsonl(tmp_path / "p.jsonl", [task(n, canonical_solution=" 1") for n in "ab"])
    said = cli("grade", problems, write_jsonl(tmp_path / "a.jsonl", ANSWERS), status=1).stderr
    assert "leave their answers out" in said and "max_withheld" not in said


@pytest.mark.parametrize("suffix", [".csv", ".parquet", ".xlsx"])
@pytest.mark.parametrize("is_wide", [False, True])
def test_results_under_other_names_or_with_a_column_for_each(tmp_path, suffix, is_wide):
    long = [dict(zip(["model_name", "id", "correct"], row, strict=True)) for row in LONG]
    wide = {"Task ID": ["p0", "p1", "p2", "Average"], "topic": [*"xxy", ""]}
    wide |= {name: [*own, sum(own) / 3] for name, own in RESULTS.items()}
    path = saved(tmp_path / f"results{suffix}", wide if is_wide else long)
    assert ranked(path) == {"m-One": (3, 0.667), "Two": (3, 0.333)}
    assert ("Average" in cli("rank", path).stderr) == is_wide


def test_utf_16_under_a_title_with_a_comma(tmp_path):
    lines = ["Results, March", "model\tid\tpassed", *("\t".join(map(str, row)) for row in LONG)]
    (path := tmp_path / "results.txt").write_text("\r\n".join(lines), "utf-16")
    assert ranked(path) == {"m-One": (3, 0.667), "Two": (3, 0.333)}


def test_ids_that_repeat_across_languages_are_kept_apart(tmp_path):
    rows = [
        {"model": "m", "lang": lang, "id": n, "passed": lang == "py"}
        for lang in ("py", "js")
        for n in "ab"
    ]
    board = json.loads(cli("rank", saved(tmp_path / "r.csv", rows), "--json").stdout)
    assert [board["windows"][0][name] for name in ("n_problems", "n_groups")] == [4, 2]


def test_a_retried_inspect_log_replaces_the_earlier(tmp_path):
    def log(day, task_id, grades):
        samples = [
            {"id": n, "epoch": 1, "scores": g and {"s": {"value": g}}} for n, g in enumerate(grades)
        ]
        about = {"model": "m", "task": "t", "task_id": task_id, "created": f"2026-01-0{day}"}
        path = tmp_path / f"2026-01-0{9 - day}T_t.json"
        path.write_text(json.dumps({"eval": about, "samples": samples}))

    log(1, "same", ["C", "I", None, None])
    log(2, "same", "CICC")
    log(3, "unscored", [None])
    assert ranked(tmp_path) == {"m": (4, 0.75)}


def test_samples_that_are_logged_once_for_each_filter_are_not_pooled(tmp_path):
    lines = [{"doc_id": 0, "resps": [], "exact_match": score} for score in (0.0, 1.0)]
    path = write_jsonl(tmp_path / "samples_t.jsonl", lines)
    assert "once for each filter" in cli("rank", path, status=2).stderr


def test_other_harnesses_files():
    data = public_data()
    humaneval, foreign = data / "problems/HumanEval.jsonl.gz", data / "foreign"
    own = graded(
        foreign / "humanevalx_python.jsonl.gz", foreign / "humanevalx_python_generations.jsonl.gz"
    )
    assert (own["n_problems"], own["pass_at_1"]) == (164, 1)
    assert graded(humaneval, foreign / "bigcode_humaneval_eval_gens.json")["pass_at_1"] == 0.25
    results = foreign / "evalplus_llama3_dpo_eval_results.json"
    ((n, published),) = ranked(results, "--metric", "base").values()
    assert n == 164 and graded(humaneval, results)["pass_at_1"] == pytest.approx(
        published, abs=0.02
    )
    assert (
        ranked(foreign / "livecodebench_o1-mini_eval_all.json.gz")["livecodebench_o1-mini"][0]
        == 880
    )


def test_a_wide_table_loses_no_entry_and_gains_none(tmp_path):
    path = tmp_path / "wide.csv"
    path.write_text(
        "problem_id,a,b,is_hard,pass_rate,tries\np,1,0,0,0.5,2\nq,1,1,1,1,3\nPass rate,1,0.5,,,\n"
    )
    ranked = cli("rank", path, "--json")
    rows = json.loads(ranked.stdout)["rows"]
    assert {row["entry"]: row["pass_at_1"] for row in rows} == {"a": 1, "b": 0.5}
    assert "tries holds no results" in ranked.stderr
    path.write_text("problem_id,a,b\np,1,timeout\nq,1,error\nr,0,1\n")
    assert "'timeout'" in cli("rank", path, status=2).stderr


def test_answers_in_a_table_keep_their_lists_models_and_numbers(tmp_path):
    (path := tmp_path / "a.csv").write_text(
        "task_id;model_name;completion;cost_usd\np;x;['1', '2'];$0,25\np;y;[1];NaN\n"
    )
    lines = read_recording(path, ["p"]).lines
    found = [(each.model, each.text, each.cost_usd) for each in lines]
    assert found == [("x", "1", 0.25), ("x", "2", 0.25), ("y", "[1]", None)]
