import json
from dataclasses import replace

import pytest

from bench_pipeline.board import remarks
from bench_pipeline.board.board import Exposure
from bench_pipeline.board.exports import board_json, board_of
from bench_pipeline.night.boards import operator_board, public_board
from bench_pipeline.night.context import Night
from bench_pipeline_tests.support.boards import DAY, made_up_project, write_night


@pytest.fixture(scope="module")
def night(tmp_path_factory):
    """b lacks the last problem, so both are ranked on the other three."""
    settings = "min_coverage = 0.5\nk = [1, 2]"
    entries = {"a": "samples = 2\ntraining_cutoff = 2026-01-02", "b": "samples = 2"}
    project = made_up_project(tmp_path_factory.mktemp("night"), entries, settings)
    write_night(project, {"a": "11 11 00 cc", "b": "10 00 00 -"})
    return Night(project, DAY)


def test_the_rate_is_the_windows_and_the_compile_rate_is_the_scoreboards(night):
    a, b = operator_board(night.warehouse, DAY).scores
    assert (a.n_problems, a.n_samples, a.pass_at_1) == (3, 6, pytest.approx(2 / 3))
    assert a.compile_rate == 3 / 4
    assert a.pass_at_k == {"1": None, "2": None}, "they would be on other problems than pass@1"
    assert b.pass_at_k["2"] == pytest.approx(1 / 3)


def test_only_a_caveat_that_is_marked_as_background_is_folded(night):
    board = public_board(night)
    whole, (suite,) = board.windows[0], board.suites
    board = replace(
        board,
        suites=[replace(suite, caveats=["Scope: narrow.", "Aside."], background=["Aside."])],
        exposures=[Exposure(suite=suite.suite, provider="a host", since=DAY)],
    )
    sent = f"Held-out problems have been sent to a host (since {DAY})."
    unshared = "1 problem left out of this window (not answered by every ranked entry)."
    assert remarks.by_urgency(board, whole) == (["Scope: narrow.", unshared], ["Aside.", sent])
    assert sent in remarks.by_urgency(board, replace(whole, split="held_out"))[0]


def test_a_board_says_why_it_has_no_uncontaminated_or_overall_ranking(night, tmp_path):
    board = public_board(night)
    assert [*remarks.absent_rankings(board, board.windows[0])] == []
    project = made_up_project(tmp_path, {"a": "training_cutoff = 2027-01-01"}, suites="xy")
    write_night(project, {"a": "1 !"})
    board = public_board(Night(project, DAY))
    uncontaminated, overall = remarks.absent_rankings(board, board.windows[0])
    assert "after 2027-01-01, the training cutoff of a" in uncontaminated
    assert "no entry is ranked on every suite" in overall


def test_the_json_reads_back_as_the_same_board(night):
    board = public_board(night)
    assert board.scores and board.registration and board.history
    assert board_of(board_json(board)) == board


def test_what_an_earlier_release_did_not_write_is_unknown(night):
    document = json.loads(board_json(public_board(night)))
    del document["reliability"], document["rows"][0]["brier_score"]
    board = board_of(json.dumps(document))
    assert board.reliability == [] and board.scores[0].brier_score is None
