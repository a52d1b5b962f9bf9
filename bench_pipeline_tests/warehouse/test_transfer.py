"""`warehouse push` and `pull`, with a folder and with a real S3 server."""

import shutil
from datetime import timedelta
from itertools import count

import pytest

from bench_pipeline.errors import BenchError
from bench_pipeline.warehouse import layout, transfer
from bench_pipeline.warehouse.opening import open_warehouse
from bench_pipeline.warehouse.remote import Remote
from bench_pipeline_tests.support.projects import (
    BAD,
    DAY,
    GOOD,
    cli,
    live,
    make_project,
    quietly,
    recorded,
    run_stages,
    sql,
)
from bench_pipeline_tests.support.s3 import s3_bucket

NEXT = DAY + timedelta(1)


@pytest.fixture(scope="module")
def bucket(tmp_path_factory):
    with s3_bucket(tmp_path_factory.mktemp("s3")) as url:
        yield url


@pytest.fixture
def first(tmp_path, server):
    (folder := tmp_path / "first").mkdir()
    make_project(folder, "ab", live("a", server), recorded(folder, "b", [("a", GOOD), ("b", BAD)]))
    run_stages(folder, until="findings")
    return folder


def new_machine(folder, name="second"):
    return shutil.copytree(folder, folder.with_name(name), ignore=shutil.ignore_patterns("wareh*"))


def warehouse(folder, *arguments, status=0):
    return cli("warehouse", *arguments, cwd=folder, status=status).stderr


def contents(folder):
    tables = ("revisions", "verdicts", "replies", "ledger", "leaderboard", "answer_sets")
    return {name: sql(folder, f"FROM {name} ORDER BY ALL") for name in tables}


@pytest.mark.parametrize("kind", ["folder", "s3"])
def test_a_new_machine_goes_on_with_no_model_call(first, tmp_path, server, request, kind):
    url = f"{request.getfixturevalue('bucket')}/bench" if kind == "s3" else tmp_path / "my backup"
    assert "1 revision of 1 night" in warehouse(first, "push", url)
    assert "Pushed 0 files" in warehouse(first, "push", url)
    warehouse(second := new_machine(first), "pull", url)
    assert contents(second) == contents(first) and "Pulled 0" in warehouse(second, "pull", url)

    cli("run", "--date", NEXT, cwd=second)
    assert len(server.requests) == 2
    before = Remote(str(url)).sizes
    said = warehouse(second, "push", url)
    assert f"Pushed {len(Remote(str(url)).sizes) - len(before)} files" in said
    assert "Pull it first" in warehouse(first, "push", url, status=1)
    warehouse(first, "pull", url)
    assert contents(first) == contents(second) and "2 nights" in warehouse(first, "verify")


def test_a_wrong_key_is_named_and_not_shown(first, bucket, monkeypatch):
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "mistyped")
    said = warehouse(first, "push", f"{bucket}/other", status=1)
    assert "AWS_SECRET_ACCESS_KEY" in said and "mistyped" not in said


def test_pull_restores_what_is_lost_and_damage_is_not_pushed(first, tmp_path):
    warehouse(first, "push", url := tmp_path / "backup")
    whole = contents(first)
    shutil.rmtree(first / "warehouse/replies")
    for path in first.glob(f"warehouse/**/verdicts/{DAY}/b.*"):
        path.write_bytes(bytes(path.stat().st_size))
    (first / "warehouse/revisions/000001.json").unlink()
    warehouse(first, "push", url, status=1)
    warehouse(first, "pull", url)
    assert "is whole" in warehouse(first, "verify") and contents(first) == whole


def test_two_histories_are_never_mixed(first, tmp_path):
    warehouse(first, "push", url := tmp_path / "backup")
    warehouse(second := new_machine(first), "pull", url)
    run_stages(first, NEXT)
    run_stages(second, NEXT + timedelta(1))
    warehouse(first, "push", url)
    for verb in ("push", "pull"):
        assert "separate ways" in warehouse(second, verb, url, status=1)
    assert "other files" in warehouse(first, "push", second, status=2)
    assert "inside the warehouse" in warehouse(first, "push", "warehouse/copy", status=2)
    assert "hidden tests" in warehouse(first, "push", "site/copy", status=2)
    assert "no pushed warehouse" in warehouse(first, "pull", tmp_path / "typo", status=2)


def cut_short(monkeypatch, owner, name, work):
    """Tries the work until it ends, with four writes allowed each time. Yields between tries."""
    write = getattr(owner, name)

    def counted(*arguments):
        if next(writes) >= 4:
            raise BenchError("cut")
        write(*arguments)

    while True:
        writes = count()
        with monkeypatch.context() as patch:
            patch.setattr(owner, name, counted)
            try:
                work()
            except BenchError as error:
                assert str(error) == "cut"
            else:
                return
        yield


def test_either_can_be_interrupted_anywhere(first, tmp_path, monkeypatch):
    url, second = str(tmp_path / "backup"), new_machine(first)

    def copy(verb, folder):
        return lambda: verb(open_warehouse(folder), Remote(url), quietly)

    for n, _ in enumerate(cut_short(monkeypatch, Remote, "write", copy(transfer.push, first))):
        assert copy(transfer.pull, new_machine(first, f"early-{n}"))().lost == []
    assert n > 3
    for _ in cut_short(monkeypatch, layout, "put", copy(transfer.pull, second)):
        assert sql(second, "SELECT count(*) AS n FROM verdicts")[0]["n"] in (0, 4)
    assert "is whole" in warehouse(second, "verify") and contents(second) == contents(first)
