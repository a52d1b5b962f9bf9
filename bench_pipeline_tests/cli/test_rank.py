import json
import os

import jsonschema
import pytest

from bench_pipeline.board.schema import leaderboard_schema
from bench_pipeline_tests.support.needs import public_data
from bench_pipeline_tests.support.projects import cli, write_jsonl


@pytest.fixture
def results(tmp_path):
    lines = [
        f"{name},p{n},{n < solved},2026-01-{n + 1:02},{'ab'[n % 2]}\n"
        for name, solved in (("good", 20), ("poor", 2))
        for n in range(20)
    ]
    (tmp_path / "r.csv").write_text("entry,problem_id,passed,added_at,part\n" + "".join(lines))
    return tmp_path / "r.csv"


def test_rank_slices_a_window_without_dagster(results):
    logged = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    result = cli(
        "rank", results, "--from", "2026-01-05", "--by", "part", "--gap", 0.25, "--json", env=logged
    )
    board = json.loads(result.stdout)
    jsonschema.validate(board, leaderboard_schema())
    assert "scipy" in result.stderr and "dagster" not in result.stderr
    assert [
        (row["window_id"], row["n_problems"], row["rank_high"]) for row in board["rows"][::2]
    ] == [
        ("2026-01-05..", 16, 1),
        ("part=a", 8, 1),
        ("part=b", 8, 1),
    ]
    assert board["windows"][0]["problems_needed"][0]["gap"] == 0.25


def test_rank_and_compare_speak_to_people(results):
    output = cli("rank", results, "--interval", "wilson").stdout
    assert "20/20" in output and "83.9" in output and "detects a gap of" in output
    assert cli("compare", "poor", "good", "--results", results).stdout.startswith("poor is worse")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--from", "2027-01-01"], "dated 2026-01-01 to 2026-01-20"),
        (["--gap", "5"], "--gap is 5.0"),
    ],
)
def test_a_bad_option_is_one_message(results, arguments, message):
    assert message in cli("rank", results, *arguments, status=2).stderr


def test_livecodebench_gives_its_published_figures_and_known_contamination():
    path = public_data() / "outcomes/livecodebench-2024-04-17.csv.gz"
    board = json.loads(
        cli("rank", path, "--from", "2023-09-01", "--to", "2024-04-01", "--json").stdout
    )
    rates = {row["entry"]: round(100 * row["pass_at_1"], 2) for row in board["rows"]}
    assert [
        rates[name] for name in ("GPT-4-Turbo-2024-04-09", "Claude-3-Opus", "DSCoder-33b-Ins")
    ] == [44.12, 34.83, 23.36]
    assert (board["windows"][0]["n_problems"], len(board["comparisons"])) == (238, 990)

    checks = {(row["entry"], row["slice"]): row for row in board["contamination"]}
    flagged = {key for key, row in checks.items() if row["status"] == "flagged"}
    assert {(f"DSCoder-33b-{kind}", "platform=leetcode") for kind in ("Ins", "Base")} <= flagged
    assert checks["DSCoder-33b-Ins", "platform=atcoder"]["status"] == "not_flagged"
    assert "CodeQwen15-7B-Chat" not in {entry for entry, _ in flagged}
    assert checks["GPT-4-0613", "all"]["reason"] == "no problem precedes its cutoff"
    cliff = checks["DSCoder-33b-Ins", "platform=leetcode"]
    assert [round(cliff[f"pass_at_1_{side}"], 3) for side in ("before", "after")] == [0.537, 0.177]


def test_a_site_overwrites_no_input_and_names_no_problems_own_text(tmp_path):
    lines = [
        f"{entry},p{n},{n % 2},2026-01-{n + 1:02},2026-01-10,secret prompt {n}"
        for entry in "ab"
        for n in range(20)
    ]
    results = tmp_path / "leaderboard.csv"
    results.write_text(
        text := "\n".join(["entry,problem_id,passed,added_at,training_cutoff,prompt", *lines])
    )
    assert "would overwrite" in cli("rank", results, "--site", tmp_path, status=2).stderr
    assert results.read_text() == text
    cli("rank", results, "--site", tmp_path / "site")
    assert not [
        path for path in tmp_path.glob("site/**/*.*") if "secret prompt" in path.read_text()
    ]


def test_an_unclosed_quote_drops_no_rows(tmp_path):
    (results := tmp_path / "r.csv").write_text(
        'entry,problem_id,passed,note\na,1,1,\na,2,0,"cut\na,3,0,\n'
    )
    assert "line 3: it is not CSV" in cli("rank", results, status=2).stderr


@pytest.mark.parametrize(
    "names",
    [
        ("a/results.jsonl", "b/results.jsonl"),
        ("a/run/verdicts.jsonl", "b/run/verdicts.jsonl"),
        ("out.json", "Out.jsonl"),
    ],
)
def test_graded_files_that_share_a_name_stay_apart(tmp_path, names):
    for name, solved in zip(names, (7, 2), strict=True):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        rows = [{"task_id": f"p{n}", "passed": n < solved, "result": ""} for n in range(8)]
        write_jsonl(tmp_path / name, rows)
    board = json.loads(cli("rank", *names, "--json", "--site", "site", cwd=tmp_path).stdout)
    assert {row["entry"]: row["n_passed"] for row in board["rows"]} == {names[0]: 7, names[1]: 2}


def test_ungraded_answers_are_sent_to_grade(tmp_path):
    write_jsonl(tmp_path / "samples.jsonl", [{"task_id": "a", "completion": "    return 1"}])
    assert "Grade it first" in cli("rank", tmp_path / "samples.jsonl", status=2).stderr
