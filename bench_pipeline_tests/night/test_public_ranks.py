from dataclasses import replace

import pytest

from bench_pipeline.board.exports import board_json
from bench_pipeline.night import public_ranks
from bench_pipeline.night.boards import operator_board, public_board
from bench_pipeline.night.context import Night
from bench_pipeline.tables.catalog import TABLES
from bench_pipeline.tables.public import PUBLIC_LEADERBOARD
from bench_pipeline.tables.scoring import SCOREBOARD
from bench_pipeline_tests.support.boards import DAY, made_up_project, write_night
from bench_pipeline_tests.support.projects import forge

SAID = "the server quoted a held-out prompt"


@pytest.fixture
def night(tmp_path):
    """Bound to the log, with a failure whose words the public ranks must not have."""
    project = made_up_project(tmp_path, {"up": "", "down": ""})
    failure = {"entry": "down", "stage": "generations", "message": SAID}
    write_night(project, {"up": "1 0", "down": "- -"}, failures=[failure])
    return Night(project, DAY)


def test_binding_stores_the_ranks_and_publishing_only_reads_them(night, monkeypatch):
    stored = night.rows(PUBLIC_LEADERBOARD)
    assert stored[-1].unranked_reason == "missing: its generations did not finish"
    monkeypatch.setattr(public_ranks, "_public_ranks", None)
    board = public_board(night)
    assert board.rows[-1].unranked_reason == stored[-1].unranked_reason
    assert SAID in board_json(operator_board(night.warehouse, DAY))
    assert SAID not in board_json(board)


def test_a_night_of_format_1_has_the_same_public_board(night):
    expected = public_board(night)
    night.warehouse.discard([table for name, table in TABLES.items() if "public_" in name], DAY)
    forge(night, SCOREBOARD, [replace(row, public_reason=None) for row in night.rows(SCOREBOARD)])
    assert not night.rows(PUBLIC_LEADERBOARD) and public_board(night).rows == expected.rows


def test_a_night_that_is_scored_again_does_not_keep_its_old_public_ranks(night):
    write_night(night.project, {"up": "0 0", "down": "1 1"})
    assert [(row.entry, row.pass_at_1) for row in public_board(night).scores] == [
        ("down", 1),
        ("up", 0),
    ]
