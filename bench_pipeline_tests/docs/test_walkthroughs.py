"""The openings of the guides run as written, and print what they show."""

import json

from bench_pipeline_tests.docs.pages import blocks, page, shell


def follow(folder, name):
    opening = page(name).partition("\n## ")[0]
    output = shell(folder, "exec 2>&1", *blocks(opening))
    shown = [line for block in blocks(opening, "text") for line in block.splitlines()]
    assert "Traceback" not in output
    assert shown and [line for line in shown if line not in output] == [], output
    return output


def test_from_registration_to_a_release(tmp_path):
    audited = follow(tmp_path, "audits.md")
    assert "OK: 16 files" in audited
    follow(folder := tmp_path / "my-bench", "releases.md")
    report = json.loads((folder / "paper/report.json").read_text())
    assert report["bundle_digest"] in audited and report["decision"] == "ask_for_evidence"
    staged = {path.name for path in (folder / "release").rglob("*")}
    assert {"evidence.zip", "report.zip", "CITATION.cff", "ro-crate-metadata.json"} <= staged


def test_grading_and_ranking(tmp_path):
    follow(tmp_path, "ranking.md")
    rows = json.loads((tmp_path / "site/leaderboard.json").read_text())["rows"]
    assert [(row["entry"], row["n_passed"], row["rank_low"]) for row in rows] == [
        ("smollm2-360m", 16, 1),
        ("smollm2-135m", 6, 2),
    ]
