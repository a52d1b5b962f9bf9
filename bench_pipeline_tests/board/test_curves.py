"""A sweep's nights, and its curve in the terminal, on the site and in SQL."""

import json
import re
from datetime import timedelta
from statistics import fmean

import jsonschema
import pytest
from rich.console import Console

from bench_pipeline.board.curves import cautions, conclusion, curves
from bench_pipeline.night.boards import operator_board
from bench_pipeline.night.context import Night
from bench_pipeline.night.stages.site import write_site
from bench_pipeline.terminal.curves import print_curves
from bench_pipeline.warehouse.opening import open_warehouse
from bench_pipeline_tests.support.boards import DAY, made_up_project, write_night
from bench_pipeline_tests.support.projects import cli, live, make_project, run_stages, sql
from bench_pipeline_tests.support.registered import board_of, bundle_of, edit
from bench_pipeline_tests.support.sweeps import Sweep

RUN = 'model = "ckpt-{{step}}"\nbase = "first"\nsweep = { step = [1000, 50, 200, 400, 800] }'


def passing(n):
    """The first n of 60 problems. Every third problem is held out."""
    return " ".join("1" * n + "0" * (60 - n))


@pytest.fixture(scope="module")
def swept(tmp_path_factory):
    folder = tmp_path_factory.mktemp("swept")
    project = made_up_project(folder, {"first": "", "run": RUN})
    counts = {"first": 30, "run-50": 6, "run-200": 33, "run-800": 54, "run-1000": 36}
    answers = {name: passing(n) for name, n in counts.items()} | {"run-400": "1 " * 9 + "- " * 51}
    splits = {n: {"split": "train" if n % 3 else "held_out"} for n in range(60)}
    write_night(project, answers, problems=splits)
    write_site(Night(project, DAY))
    return folder


def only_curve(board):
    (curve,) = curves(board, board.windows[0])
    return curve


def test_a_curve_is_in_order_and_claims_only_what_survives_the_correction(swept):
    board = operator_board(open_warehouse(swept), None)
    curve = only_curve(board)
    assert {each.label: curve.standing(each) for each in curve.checkpoints} == {
        **{"50": "worse", "200": "unresolved", "400": "partial"},
        **{"800": "better", "1000": "unresolved"},
    }
    assert curve.numbers == [50, 200, 400, 800, 1000]
    assert curve.checkpoints[-1].pair.p_value < 0.05, "tested alone, it would be a gain"
    assert conclusion(curve) == "Better than first: 800. Worse: 50."
    luck, pick = cautions(board, board.windows[0], curve)
    assert "highest of 4 scores is partly luck" in luck and "10 pairs" in luck
    assert pick.startswith("run-800 is highest") and "20 held-out" in pick and "+40.0" in pick


def test_the_view_has_what_is_drawn_in_every_window(swept):
    board = operator_board(open_warehouse(swept), None)
    drawn = [
        [
            window.window_id,
            each.label,
            each.row.pass_at_1,
            each.pair and each.pair.delta,
            each.verdict,
        ]
        for window in sorted(board.windows, key=lambda window: window.window_id)
        for curve in curves(board, window)
        for each in curve.checkpoints
    ]
    rows = sql(swept, "SELECT window_id, label, pass_at_1, delta, verdict FROM checkpoints")
    assert [[*row.values()] for row in rows] == drawn and len(drawn) == 15


def test_the_terminal_and_the_site_draw_it(swept):
    printed = cli("leaderboard", "--project", swept).stdout.partition("run, by step")[2]
    marks = {
        line.split()[0]: re.search("[○▲▼]", line) for line in printed.split("\n") if "·" in line
    }
    assert "".join(mark[0] for mark in marks.values()) == "○▼○○▲○"
    assert marks["50"].start() < marks["first"].start() < marks["800"].start()
    page = (swept / "site/index.html").read_text()
    for sentence in ("Better than first: 800.", "run-800 is highest on the training-eligible"):
        assert sentence in page and sentence in printed
    (line,) = re.findall(r'class="guide" d="(.*?)"', page.partition('id="cost"')[0])
    assert line.count("M") == 2, "it breaks at the checkpoint that is not ranked"
    document, schema = (
        json.loads((swept / f"site/leaderboard{end}.json").read_text()) for end in ("", ".schema")
    )
    jsonschema.validate(document, schema)


def test_a_checkpoint_takes_one_line_of_a_narrow_terminal(swept):
    board, console = operator_board(open_warehouse(swept), None), Console(width=80, record=True)
    print_curves(board, board.windows[0], console)
    text = console.export_text()
    assert "…" not in text
    assert len([line for line in text.split("\n") if "·" in line]) == 6


def test_the_curve_fits_a_phone_and_its_labels_do_not_collide(swept, page):
    for width in (360, 1400):
        page.set_viewport_size({"width": width, "height": 800})
        page.goto((swept / "site/index.html").as_uri())
        labels = page.locator('.curve text[y="100%"]:not(.y):visible').all()
        boxes = [each.bounding_box() for each in labels]
        edges = [edge for box in boxes for edge in (box["x"], box["x"] + box["width"])]
        assert len(boxes) >= 3 and edges == sorted(edges) and edges[-1] < width


def test_names_keep_their_order_and_the_base_may_be_one_of_them(tmp_path):
    keys = 'base = "run-low"\nsweep = { reasoning_effort = ["low", "medium", "high"] }'
    project = made_up_project(tmp_path, {"run": keys})
    write_night(
        project, {"run-low": passing(30), "run-medium": passing(9), "run-high": passing(31)}
    )
    curve = only_curve(board_of(tmp_path))
    assert [(each.label, curve.standing(each)) for each in curve.checkpoints] == [
        *(("low", "the base"), ("medium", "worse"), ("high", "unresolved"))
    ]
    assert conclusion(curve) == "None is shown to beat run-low. Worse: medium."
    rows = sql(tmp_path, "SELECT label, verdict FROM checkpoints")
    assert [*map(tuple, map(dict.values, rows))] == [
        *(("low", None), ("medium", "worse"), ("high", "unresolved"))
    ]


def swept_live(folder, server, *tables):
    run = live("run", server, base="first").replace("m-run", "ckpt-{{step}}")
    return make_project(
        folder, "ab", live("first", server), run + "sweep = { step = [1, 3] }", *tables
    )


def test_a_new_checkpoint_buys_only_its_own_answers(tmp_path, server):
    before = run_stages(swept_live(tmp_path, server))
    assert len(server.requests) == 6
    edit(tmp_path, "[1, 3]", "[1, 2, 3]")
    after = run_stages(tmp_path)
    run_stages(tmp_path, DAY + timedelta(1))
    assert [each["model"] for each in server.requests[6:]] == ["ckpt-2"] * 2
    assert all(after[name]["config_digest"] == row["config_digest"] for name, row in before.items())
    assert only_curve(board_of(tmp_path)).numbers == [1, 2, 3]


def test_a_registered_sweep_passes_the_audit_and_names_no_exploratory_base(tmp_path, server):
    swept_live(tmp_path, server, '[registration]\nexploratory = ["first"]')
    cli("register", "--project", tmp_path)
    run_stages(tmp_path)
    bundle = bundle_of(tmp_path, is_draft=True)
    assert b'"first"' not in bundle.files["leaderboard.json"]
    curve = only_curve(bundle.board)
    assert len(curve.checkpoints) == 2 and "no base" in conclusion(curve)


def test_the_best_of_many_equal_checkpoints_does_not_look_like_a_gain():
    drawn = [Sweep(8, n_problems=100).curve(seed) for seed in range(150)]
    picks = [curve.highest.pair for curve in drawn]
    assert fmean(pair.delta for pair in picks) > 0.05, "the simulation must tempt"
    assert fmean(pair.delta > 0 and pair.p_value < 0.05 for pair in picks) > 0.05
    assert fmean("Better" in conclusion(curve) for curve in drawn) <= 0.025


def test_a_real_gain_is_found():
    drawn = [Sweep(8, samples=5, gain=1).curve(seed) for seed in range(10)]
    assert all(curve.checkpoints[-1].verdict == "better" for curve in drawn)
