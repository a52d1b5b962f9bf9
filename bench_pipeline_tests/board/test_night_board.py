import json

import pytest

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


def test_the_json_reads_back_as_the_same_board(night):
    board = public_board(night)
    assert board.scores and board.registration and board.history
    assert board_of(board_json(board)) == board


def test_what_an_earlier_release_did_not_write_is_unknown(night):
    document = json.loads(board_json(public_board(night)))
    del document["reliability"], document["rows"][0]["brier_score"]
    board = board_of(json.dumps(document))
    assert board.reliability == [] and board.scores[0].brier_score is None
