import json

from bench_pipeline_tests.docs.pages import blocks, page, shell


def test_from_registration_to_a_release(tmp_path):
    output = shell(tmp_path, *blocks(page("walkthrough-release.md")))
    assert "OK: 16 files" in output and "Replayed 420 of 420 answers" in output
    folder = tmp_path / "my-bench"
    report = json.loads((folder / "paper/report.json").read_text())
    assert report["bundle_digest"] in output and report["decision"] == "ask_for_evidence"
    staged = {path.name for path in (folder / "release").rglob("*")}
    assert {"evidence.zip", "report.zip", "CITATION.cff", "ro-crate-metadata.json"} <= staged


def test_grading_and_ranking(tmp_path):
    text = page("walkthrough-grade.md")
    output = shell(tmp_path, *blocks(text))
    assert "16 of 60 answers pass" in output and blocks(text, "text")[0].strip() in output
    rows = json.loads((tmp_path / "site/leaderboard.json").read_text())["rows"]
    assert [(row["entry"], row["n_passed"], row["rank_low"]) for row in rows] == [
        ("smollm2-360m", 16, 1),
        ("smollm2-135m", 6, 2),
    ]
