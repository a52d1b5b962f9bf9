"""A real disk that fills. The module runs itself, where a tmpfs is mounted for it alone."""

import subprocess
import sys
from collections import Counter
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import pytest

from bench_pipeline.errors import BenchError
from bench_pipeline.night.context import Night
from bench_pipeline.night.order import EVALUATE, PHASES, SNAPSHOT, run_directly
from bench_pipeline.night.stages.generations import generate
from bench_pipeline.progress import Listener
from bench_pipeline.project import Project
from bench_pipeline.warehouse.database import query
from bench_pipeline.warehouse.opening import open_warehouse
from bench_pipeline.warehouse.repair import verify
from bench_pipeline_tests.support.needs import CHECKOUT, lacking, need_program
from bench_pipeline_tests.support.projects import DAY, GOOD, live, make_project, run_stages
from bench_pipeline_tests.support.servers import ModelServer, completion

MOUNTED = 'mount -t tmpfs -o size=40m disk "$0" && exec "$@"'


def test_a_disk_that_fills_loses_nothing_and_doubles_nothing(tmp_path):
    private = [need_program("unshare"), "--mount", "sh", "-c", MOUNTED, tmp_path]
    if subprocess.run([*private, "true"], capture_output=True, check=False).returncode:
        lacking("mount", "this user may not mount a tmpfs")
    command = [*private, sys.executable, "-m", __name__, tmp_path]
    result = subprocess.run(command, cwd=CHECKOUT, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr
    assert "Traceback" not in result.stderr and "SQL" not in result.stderr
    assert not [*tmp_path.iterdir()]


def fill(disk):
    with suppress(OSError), (disk / "filling").open("ab", buffering=0) as file:
        while True:
            file.write(bytes(1 << 20))


@contextmanager
def stopped_by_a_full_disk(disk):
    with pytest.raises(BenchError, match=r"could not be written.*Make room") as raised:
        yield
    assert raised.value.exit_status == 1 and "Traceback" not in str(raised.value)
    (disk / "filling").unlink()


def new_project(folder, server):
    folder.mkdir()
    server.requests.clear()
    return Project.load(make_project(folder, "abc", live("x", server, samples=4)), "none")


def assert_each_reply_is_paid_for_and_stored_once(project, server):
    assert [*Counter(server.prompts).values()] == [4, 4, 4]
    run_stages(project.root, sandbox="none")
    for table in ("replies", "generations", "ledger", "ledger WHERE status = 'ok'"):
        assert query(open_warehouse(project), f"SELECT count(*) FROM {table}")[1] == [(12,)], table


def fills_at_each_stage_of_a_night(disk, server):
    from bench_pipeline.orchestration.in_process import run_in_dagster

    project = new_project(disk / "night", server)

    def night(stage):
        def progress(task, done, total):
            if task.partition(":")[0] == stage and done == total:
                fill(disk)

        if faults := run_in_dagster(Night(project, DAY, Listener(progress))):
            raise BenchError("\n".join(map(str, faults)))

    fill(disk)
    for stage in ("at once", "controls", "verdicts"):
        with stopped_by_a_full_disk(disk):
            night(stage)
    night("never")
    assert query(open_warehouse(project), "SELECT n_samples, n_passed FROM scoreboard")[1] == [
        (12, 12)
    ]
    assert_each_reply_is_paid_for_and_stored_once(project, server)
    return project


def is_full_when_a_stage_writes_again(disk, project):
    def stored():
        folders = (open_warehouse(project).root, project.site)
        paths = (path for folder in folders for path in folder.rglob("*") if path.is_file())
        return {path: path.read_bytes() for path in paths if ".cache" not in path.parts}

    night = Night(project, DAY, revise="Again.")
    published = stored()
    for phase in PHASES:
        for stage in (
            partial(s.run, night, "x" if phase is EVALUATE else None) for s in phase.stages
        ):
            before = stored()
            fill(disk)
            try:
                stage()  # it may have nothing to write
            except BenchError as error:
                assert "could not be written" in str(error) and stored() == before, stage
            (disk / "filling").unlink()
            stage()
    assert night.warehouse.chain.last_revision(DAY) == 2 and not verify(night.warehouse)
    assert all(stored()[path] == kept for path, kept in published.items() if "record" in path.parts)


def fills_while_replies_are_in_flight(disk, server):
    project = new_project(disk / "calls", server)
    assert run_directly(Night(project, DAY), SNAPSHOT, None) == []

    def reply(request):
        if len(server.requests) >= 4 and not filled:
            filled.append(True)
            fill(disk)
        return completion(f"```python\n{GOOD}```" + " " * 20_000)

    server.reply, filled = reply, []
    with stopped_by_a_full_disk(disk):
        generate(Night(project, DAY).drafting(), project.entry("x"))
    assert len(server.requests) < 12
    generate(Night(project, DAY).drafting(), project.entry("x"))
    assert_each_reply_is_paid_for_and_stored_once(project, server)


if __name__ == "__main__":
    disk, server = Path(sys.argv[1]), ModelServer()
    is_full_when_a_stage_writes_again(disk, fills_at_each_stage_of_a_night(disk, server))
    fills_while_replies_are_in_flight(disk, server)
