import csv
import json
from datetime import timedelta

from bench_pipeline.night.stages.site import write_site
from bench_pipeline_tests.support.projects import (
    BAD,
    DAY,
    GOOD,
    make_project,
    night_of,
    recorded,
    run_stages,
)

HOSTILE = "=1+1<img src=x onerror=document.title='run'>"


def test_the_page_shows_the_board_and_text_stays_text(tmp_path, page):
    entry = recorded(tmp_path, "x", [("a", GOOD), ("b", BAD)]).replace("m-x", HOSTILE)
    make_project(tmp_path, "ab", entry, recorded(tmp_path, "gone", []))
    run_stages(tmp_path, sandbox="none")
    index = write_site(night_of(tmp_path))
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto(index.as_uri())
    first, second = page.locator("table").first.locator("tbody tr").all_inner_texts()
    assert HOSTILE in first and "50.0%" in first and "missing" in second
    assert "Unisolated" in page.locator(".caveats").inner_text()
    assert all(url.startswith(index.parent.as_uri()) for url in requests)
    assert page.locator("img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 375

    assert (
        json.loads(index.with_name("leaderboard.json").read_text())["rows"][0]["model"] == HOSTILE
    )
    rows = list(csv.DictReader(index.with_name("leaderboard.csv").read_text().splitlines()))
    assert [(row["model"], row["pass_at_1"]) for row in rows] == [
        (f"'{HOSTILE}", "0.5"),
        ("m-gone", ""),
    ]


def test_a_backfill_does_not_replace_the_latest_page(tmp_path):
    make_project(tmp_path, "a", recorded(tmp_path, "x", [("a", GOOD)]))
    for day in (DAY, DAY - timedelta(1)):
        run_stages(tmp_path, day)
        index = write_site(night_of(tmp_path, day))
    assert index == tmp_path / "site/2026-05-02/index.html"
    assert "2026-05-03" in (tmp_path / "site/index.html").read_text()
