"""The whole site: what it shows, what it keeps back, and how it behaves in a browser."""

import csv
import json
import re
from datetime import timedelta
from html import unescape
from urllib.parse import urlsplit
from xml.etree import ElementTree

import jsonschema
import pytest

from bench_pipeline.board.file_board import file_board
from bench_pipeline.board.problems import file_problems
from bench_pipeline.config.benchmark import Method
from bench_pipeline.errors import InputError
from bench_pipeline.importers.gathering import Gathered
from bench_pipeline.night.context import Night
from bench_pipeline.night.failures import note_failure
from bench_pipeline.night.stages.site import write_site
from bench_pipeline.scoring.windows import Window
from bench_pipeline.site.folder import write_file_site
from bench_pipeline.site.rendering import slug
from bench_pipeline_tests.support.boards import (
    DAY,
    JANUARY,
    made_up_project,
    results_of,
    write_night,
)
from bench_pipeline_tests.support.browser import expect

MARK = "kept-back-7f3a"
DESCRIPTION = "Measures <b>tiny</b> things."
ENTRIES = {
    "small": 'samples = 2\ntraining_cutoff = 2026-01-20\nmodel = "/home/ada/models/small.gguf"\n'
    'extra_body = { api_key = "hunter2hunter2", top_k = 5 }',
    "medium": "training_cutoff = 2026-01-20",
    "large": "",
    "down": "",
}
HOSTILE = [
    "=1+1",
    "<img src=x onerror=alert(1)>",
    "../../up",
    "a|b [c](http://d) @e",
    "</script><img src=x>",
    "__proto__",
    "A",
    "a",
    "\x01]]>&",
]


def busy_site(folder):
    """Three nights of two suites, with held-out problems, errata, a leak and a failed entry."""
    project = made_up_project(
        folder, ENTRIES, f"description = '{DESCRIPTION}'", suites=["tiny", "tiny-rust"]
    )
    problems = {n: {"split": "train", "assurance": "same_program"} for n in range(40)}
    held_out = {"split": "held_out", "mark": MARK, "tags": [MARK], "problem_group": MARK}
    problems |= {n: dict(held_out) for n in range(3, 40, 4)}
    problems[7] |= {"status": "withheld", "is_scored": False, "reason": MARK}
    classes = [
        {"suite": "tiny", "entry": "small", "rank": n, "failure_class": name, "category": category}
        | {
            "n_problems": 1,
            "n_answers": 10,
            "share": 0.5,
            "example_problem_id": problem,
            "example": text,
        }
        for n, (name, category, problem, text) in enumerate(
            [
                ("unclassified", "other", "p03", MARK),
                ("bad-indent", "surface", "p01", "unexpected indent"),
            ]
        )
    ]
    errata = [
        {
            "suite": "tiny",
            "problem_id": name,
            "version": 2,
            "kind": "corrected",
            "noted_on": DAY,
            "reason": reason,
        }
        for name, reason in (("p03", MARK), ("p00", "The example was wrong."))
    ]
    for night in range(3):
        day, is_last = DAY + timedelta(night - 2), night == 2
        note_failure(Night(project, day), "down", "generations", MARK)
        answers = {"small": "11 " * 20 + "0c " * 20, "medium": "0 0 1 0 " * 10, "down": "- " * 40}
        write_night(
            project,
            answers | {"large": f"{int(is_last)} " + "1 " * 39},
            day,
            problems,
            errata=errata * is_last,
            failure_classes=classes,
            notices=[
                {"entry": "small", "kind": "served_model_changed", "message": "Its server changed."}
            ],
        )
        write_site(Night(project, day))
    return project


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return busy_site(tmp_path_factory.mktemp("busy"))


def texts(folder):
    return {path: path.read_text() for path in folder.rglob("*") if path.is_file()}


def assert_links_lead_somewhere(folder):
    for path in folder.rglob("*.html"):
        for link in set(re.findall(r'<a [^>]*href="([^"]*)"', path.read_text())):
            name, anchor = (url := urlsplit(unescape(link))).path, url.fragment
            target = (path.parent / name if name else path).read_text()
            assert not anchor or "=" in anchor or f'id="{anchor}"' in target, (path, link)


def test_nothing_held_out_and_no_key_or_path_reaches_any_file(project):
    files = texts(project.site)
    for private in (MARK, "hunter2", "/home/ada", str(project.root)):
        assert [path.name for path, text in files.items() if private in text] == []
    entry = files[project.site / "entries/small.html"]
    assert "small.gguf" in entry and "top_k" in entry
    data = "".join(
        text for path, text in files.items() if "data" in path.relative_to(project.site).parts
    )
    assert {*re.findall(r'"(p\d\d)"', data)} == {f"p{n:02}" for n in range(40) if n % 4 != 3}
    counts = json.loads(files[project.site / "data/tiny/counts.js"].partition("(")[2][:-3])
    assert {len(entry["passed"]) for entry in counts["entries"]} == {30}
    assert not [*project.site.glob("20*/data/*/counts.js")], "an archive outlives a problem's split"


def test_the_json_follows_its_schema_and_every_link_works(project):
    schema = json.loads((project.site / "leaderboard.schema.json").read_text())
    board = json.loads((project.site / "leaderboard.json").read_text())
    jsonschema.validate(board, schema)
    empty = {name for name in board if not board[name]}
    assert empty <= {
        *("language_comparisons", "reliability", "exposures", "revision_changes"),
        "linked_problems",
    }
    assert set(board) == set(schema["properties"])
    assert set(board["rows"][0]) == set(schema["properties"]["rows"]["items"]["properties"])
    board["rows"][0]["pass_at_1"] = "high"
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(board, schema)
    assert_links_lead_somewhere(project.site)


def test_a_reader_gets_everywhere_by_keyboard_and_sees_each_caveat(project, page):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((project.site / "index.html").as_uri())
    assert page.locator(".intro .lede").inner_text() == DESCRIPTION
    caveats = page.locator("#ranking .caveats").inner_text()
    for said in (
        "Weaker assurance",
        "small: Its server changed.",
        "contamination: small",
        "down is missing",
    ):
        assert said in caveats
    assert "cannot show that those verdicts are true" in page.locator("#held-out").inner_text()
    assert "withheld from every entry" in page.locator("#notes").text_content()
    assert "Graded with" not in page.locator("main").inner_text()
    assert page.locator("#overall tbody a").all_inner_texts() == ["large", "small", "medium"]
    assert (
        page.locator("#cost .notable").count() == 2
        and page.locator("#history .corrected").count() == 3
    )

    def follow(text):
        for _ in range(80):
            page.keyboard.press("Tab")
            if page.evaluate("document.activeElement.textContent") == text:
                with page.expect_navigation():
                    return page.keyboard.press("Enter")
        pytest.fail(f"Tab never reaches {text}")

    follow("Errata")
    assert re.search(r"large\s+tiny\s+97.4%\s+100.0%", page.locator("#errata").inner_text())
    page.go_back()
    page.locator(".brand").focus()
    follow("Held out")
    follow("tiny-rust")
    assert page.url.endswith("boards/tiny-rust/held_out.html")
    follow("small")
    assert "50.0% of the rejected answers" in page.locator("main").inner_text()
    assert all(url.startswith(project.site.as_uri()) for url in requests)


def test_pages_fit_a_phone_and_follow_dark_mode(project, page):
    page.set_viewport_size({"width": 360, "height": 700})
    page.emulate_media(color_scheme="dark")
    for name in (
        "entries/small.html",
        "method.html",
        "nights.html",
        "checks/tiny.html",
        "index.html",
    ):
        page.goto((project.site / name).as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") == 360, name
    plot = page.locator(".ranking .strip").first.bounding_box()
    assert plot["width"] > 180 and plot["x"] + plot["width"] < 360
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(16, 19, 23)"


def test_a_problem_that_becomes_held_out_and_an_entry_that_goes_leave_the_site(tmp_path):
    project = made_up_project(tmp_path, {"a": "", "b": ""})
    write_night(project, {"a": "0", "b": "0"}, problems={0: {"mark": MARK}})
    write_site(Night(project, DAY))
    assert any(MARK in text for text in texts(project.site).values())
    assert "p00" in (project.site / "data/tiny/counts.js").read_text()
    published = texts(project.site / str(DAY))
    project = made_up_project(tmp_path, {"a": ""})
    write_night(project, {"a": "0"}, DAY + timedelta(1), {0: {"mark": MARK, "split": "held_out"}})
    write_site(Night(project, DAY + timedelta(1)))
    assert not any(MARK in text for text in texts(project.site).values())
    assert "p00" not in (project.site / "data/tiny/counts.js").read_text()
    assert texts(project.site / str(DAY)) == published


def test_forty_five_entries_with_hostile_names(tmp_path, page):
    names = [*HOSTILE, *(f"model-{n}" for n in range(45 - len(HOSTILE)))]
    passes = {name: [int(n <= level) for n in range(50)] for level, name in enumerate(names)}
    results = results_of(passes, 1, dict.fromkeys(names, JANUARY + timedelta(20)))
    board = file_board(HOSTILE[1], Gathered(results, []), Window("all"), False, Method())
    problems = [file_problems(HOSTILE[1], Gathered(results, []))]
    index = write_file_site(board, tmp_path / "site", problems=problems)
    assert [*tmp_path.iterdir()] == [index.parent] and len([*tmp_path.glob("site/entries/*")]) == 45
    page.set_viewport_size({"width": 360, "height": 700})
    pair = f"a={slug('__proto__')}&b={slug('</script><img src=x>')}"
    page.goto(f"{index.as_uri()}#rows=all&pairs=all&from=2026-01-02&{pair}")
    expect(page.locator(".matrix tbody td")).to_have_count(45 * 45)
    assert page.evaluate("location.hash").endswith(pair), (
        "opening the matrix from the URL is no new step"
    )
    expect(page.locator(".verdict")).to_contain_text("__proto__ against </script><img src=x>")
    for table in ("#published", "#filtered"):
        assert set(HOSTILE[:-1]) <= set(page.locator(f"{table} tbody a").all_text_contents())
    assert page.locator("img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert_links_lead_somewhere(index.parent)
    for badge in index.parent.rglob("*.svg"):
        assert "<img" in "".join(ElementTree.parse(badge).getroot().itertext())
    summary = index.with_name("summary.md").read_text()
    assert r"a\|b \[c\](http\://d) \@e" in summary and not re.search(r"(?<!\\)<", summary)
    with index.with_name("comparisons.csv").open(newline="") as file:
        assert "'=1+1" in {row["entry_b"] for row in csv.DictReader(file)}

    index.write_text("My own page")
    with pytest.raises(InputError, match="holds another site"):
        write_file_site(board, index.parent)
