"""The grid of problems by entries, with scripts and without."""

import re
from dataclasses import replace

import numpy as np
import pytest

from bench_pipeline.board.file_board import file_board
from bench_pipeline.board.problems import PublicProblems
from bench_pipeline.config.benchmark import Method
from bench_pipeline.importers.gathering import Gathered
from bench_pipeline.night.context import Night
from bench_pipeline.night.stages.site import write_site
from bench_pipeline.scoring.windows import Window
from bench_pipeline.site.grid import Grid, cell_of, grid_files
from bench_pipeline_tests.site.test_problem_pages import assert_no_dead_link
from bench_pipeline_tests.support.boards import DAY, made_up_project, results_of, write_night
from bench_pipeline_tests.support.browser import expect
from bench_pipeline_tests.support.projects import cli

HOSTILE = "</script><img src=x onerror=alert(1)>"


def ranked(folder, table, *flags):
    (folder / "results.csv").write_text(table)
    cli("rank", "results.csv", "--site", "site", *flags, cwd=folder)
    return folder / "site"


def rows_of(page):
    return [text.split() for text in page.locator("#grid tbody tr").all_inner_texts()]


@pytest.mark.parametrize(
    ("columns", "public", "private", "flags"),
    [
        ("split", "train", "held_out", ()),
        ("split", "test", "Held-out", ("--by", "level")),
        ("is_held_out", "false", "TRUE", ()),
    ],
)
def test_a_table_that_holds_rows_out_shows_only_totals(tmp_path, columns, public, private, flags):
    """The total less the result on `open` would be the result on `shut`."""
    table = f"entry,problem_id,passed,level,{columns}\na,open,1,x,{public}\na,shut,0,y,{private}\n"
    site = ranked(tmp_path, table.replace(private, public), *flags)
    data = site / "grids/results/grid.js", site / "data/results/counts.js"
    assert all("shut" in path.read_text() for path in data)
    ranked(tmp_path, table, *flags)
    assert not any(path.exists() for path in data)
    assert "only totals are shown" in (site / "problems.html").read_text()
    assert_no_dead_link(site)


def test_a_reader_searches_sorts_and_shares_a_view(tmp_path, page):
    outcomes = {"p10": "110", "p2": "100", "p1": "111", "q3": "000", HOSTILE: "11 "}
    table = "entry,problem_id,passed\n" + "".join(
        f"{entry},{problem},{outcome}\n"
        for problem, own in outcomes.items()
        for entry, outcome in zip(("gpt", "gpt-mini", "other"), own, strict=True)
    )
    url = (ranked(tmp_path, table) / "problems.html").as_uri()
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(url)
    drawn = rows_of(page)
    assert [row[0] for row in drawn[1:]] == ["p1", "p2", "p10", "q3"]
    assert drawn[2] == ["p2", "33%", "✓", "✗", "✗"] and HOSTILE in " ".join(drawn[0])
    without = page.context.browser.new_page(java_script_enabled=False)
    without.goto(url)
    assert rows_of(without) == drawn and not without.locator(".filters").is_visible()

    page.get_by_label("Order").select_option("hardest")
    page.get_by_placeholder("Id, title").fill("P1")
    assert [row[0] for row in rows_of(page)] == ["p10", "p1"]
    expect(page).to_have_url(f"{url}?q=P1&sort=hardest")
    page.reload()
    assert [row[0] for row in rows_of(page)] == ["p10", "p1"]
    page.goto(f"{url}?entries=gpt,mini&show=differ&sort=nonsense&page=9")
    assert rows_of(page) == [["p2", "33%", "✓", "✗"]]
    page.goto(f"{url}?entries=gpt&show=unsolved")
    assert rows_of(page) == [["q3", "0%", "✗"]]
    assert errors == [] and page.locator("img").count() == 0


def test_arrow_keys_reach_an_answer_under_headers_that_stay(tmp_path, page):
    names = [f"model-{n}" for n in range(11)]
    project = made_up_project(tmp_path, dict.fromkeys(names, ""))
    write_night(project, {name: "1 " * (30 - n) + "0 " * n for n, name in enumerate(names)})
    write_site(Night(project, DAY))
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto((project.site / "problems.html").as_uri())
    page.get_by_label("Order").focus()
    for key in ("Tab", "PageDown", "PageDown", "PageDown", "End", "ArrowLeft"):
        page.keyboard.press(key)
    assert page.locator("#pointed").inner_text() == "model-9 on p29: failed"
    frame, corner = (page.locator(each).first.bounding_box() for each in (".results", "#grid th"))
    assert abs(corner["x"] - frame["x"]) < 3 and abs(corner["y"] - frame["y"]) < 3
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    with page.expect_navigation():
        page.keyboard.press("Enter")
    assert page.locator(".result[open] .why").all_inner_texts() == ["Detail p29"]
    assert "<b>model-9 p29 </b>" in page.locator(".result[open]").inner_text()


def test_a_large_grid_comes_in_small_pages_that_have_every_problem():
    passes = {f"m{n}": np.arange(300) % (n + 2) == 0 for n in range(40)}
    results = results_of(passes)
    board = file_board(
        "s", Gathered(results_of({n: [1] for n in passes}), []), Window("all"), False, Method()
    )
    grid = Grid.of(board, PublicProblems(replace(results, suite="s")), has_pages=False)
    files = dict(grid_files(board, [grid], is_archive=False))
    ids = [name for text in files.values() for name in re.findall(r'"row">(p\d+)', text)]
    assert ids == [problem.id for problem in results.problems]
    assert len(files) == 4 and max(map(len, files.values())) < 150_000


def test_a_part_of_a_score_never_looks_like_all_or_nothing():
    marks = [cell_of(score, 1, False).mark for score in (0, 0.001, 0.5, 0.999, 1)]
    assert marks == ["✗", "<1%", "50%", ">99%", "✓"]
