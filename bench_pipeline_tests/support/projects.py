"""Small projects, and the command line as a user runs it."""

import atexit
import gzip
import json
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import chdir, suppress
from dataclasses import replace
from datetime import date
from functools import cache
from pathlib import Path
from unittest.mock import patch

import pytest
from typer.testing import CliRunner

from bench_pipeline.cli.main import main
from bench_pipeline.errors import BenchError
from bench_pipeline.night.context import Night
from bench_pipeline.night.order import PHASES, PUBLISH, run_directly, run_night
from bench_pipeline.project import Project
from bench_pipeline.tables.scoring import LEADERBOARD, SCOREBOARD
from bench_pipeline.warehouse.publication import publish
from bench_pipeline_tests.support.forks import Forked

COMMAND = [str(Path(sys.executable).with_name("bench-pipeline"))]
DAY = date(2026, 5, 3)
GOOD = "def triple(n):\n    return 3 * n\n"
BAD = "def triple(n):\n    return n\n"
HEADER = """\
[benchmark]
name = "Test"
start_date = 2026-05-01
k = [1, 3]

[[suite]]
id = "tiny"
path = "tasks.jsonl"
format = "humaneval"
"""


def task(task_id, expected=12, **changes):
    return {
        "task_id": task_id,
        "prompt": f'def triple(n):\n    """Task {task_id}: three times n."""\n',
        "entry_point": "triple",
        "canonical_solution": f"    return 3 * n + {expected - 12}\n",
        "test": f"def check(candidate):\n    assert candidate(4) == {expected}, {task_id!r}\n",
    } | changes


def write_jsonl(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def read_jsonl(path):
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt") as file:
        return [json.loads(line) for line in file]


def recorded(folder, name, solutions):
    """`solutions` is (task id, code) pairs. Returns the entry's TOML."""
    answers = [{"task_id": task_id, "solution": code} for task_id, code in solutions]
    write_jsonl(folder / f"{name}.jsonl", answers)
    return f'[[entry]]\nid = "{name}"\nmodel = "m-{name}"\nanswers = {{ tiny = "{name}.jsonl" }}\n'


def live(name, server, **settings):
    lines = "".join(f"{key} = {json.dumps(value)}\n" for key, value in settings.items())
    return (
        f'[[entry]]\nid = "{name}"\nmodel = "m-{name}"\nprovider = "openai-compatible"\n'
        f'base_url = "{server.url}"\n{lines}'
    )


def make_project(folder, tasks, *tables):
    write_jsonl(
        folder / "tasks.jsonl", [task(each) if isinstance(each, str) else each for each in tasks]
    )
    (folder / "bench.toml").write_text("\n".join([HEADER, *tables]))
    return folder


def quietly(*progress):
    pass


def night_of(folder, day=DAY, sandbox=None):
    return Night(Project.load(folder, sandbox), day)


def run_until(last):
    """A runner of a night's stages with no Dagster, which leaves out those after `last`."""
    names = [stage.name for phase in PHASES for stage in phase.stages]
    wanted = names[: names.index(last) + 1]

    def run(night, phase, entry):
        stages = [stage for stage in phase.stages if stage.name in wanted]
        return run_directly(night, replace(phase, stages=stages), entry)

    return run


def publish_draft(night):
    """Score, rank and seal whatever a test has written."""
    if faults := run_until("revision")(night, PUBLISH, None):
        raise BenchError(faults[0])


def forge(night, table, rows, entry=None):
    """Publish a revision with these rows in place of the night's own, as a cheat might."""
    night.warehouse.write(table, rows, night.day, entry)
    publish(night.warehouse, night.warehouse.draft(night.day), "Forged.")


def run_stages(folder, day=DAY, entries=None, sandbox=None, until="revision"):
    """Returns each entry's row of the scoreboard, with its row of the leaderboard."""
    night, run = night_of(folder, day, sandbox), run_until(until)
    run_night(night, run, entries)
    ranks = {row.entry: row for row in night.rows(LEADERBOARD) if row.window_id == "all"}
    return {row.entry: ranks[row.entry].cells() | row.cells() for row in night.rows(SCOREBOARD)}


def row_of(table, **cells):
    """A made-up row. Whatever a test does not give is null."""
    return table.row_type.of({name: cells.get(name) for name in table.schema.names})


def cli(*arguments, status=0, **options):
    """In this process, which spares seconds of imports, unless an option needs a new one."""
    command = [*COMMAND, *map(str, arguments)]
    if options.keys() <= {"cwd", "input"}:
        result = _run_here(command, **options)
    else:
        result = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert result.returncode == status, result.stderr
    assert "Traceback" not in result.stderr
    return result


def _run_here(command, cwd=".", input=None):
    with (
        chdir(cwd),
        patch.object(sys, "argv", command),
        CliRunner().isolation(input) as streams,
        pytest.raises(SystemExit) as end,
    ):
        try:
            main()
        finally:
            sys.stdout.flush()
            sys.stderr.flush()
            output, errors = (
                each.getvalue().decode().replace("\r\n", "\n") for each in streams[:2]
            )
    return subprocess.CompletedProcess(command, end.value.code, output, errors)


def recompute(bundle):
    """A bundle's own script, on a Python that can import nothing that was installed."""
    command = [sys._base_executable, "-I", "-S", "recompute.py"]
    return subprocess.run(command, capture_output=True, text=True, cwd=bundle)


def start_cli(*arguments, **options):
    """A fork that has its imports already, unless an option needs a process of the caller's own."""
    arguments = [*map(str, arguments)]
    options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL} | options
    if options.keys() <= {"cwd", "env", "stdin", "stdout", "stderr", "text"}:
        return Forked(arguments, **options)
    return subprocess.Popen([*COMMAND, *arguments], **options)


@cache
def _empty_warehouse():
    atexit.register(shutil.rmtree, folder := Path(tempfile.mkdtemp(prefix="empty-")))
    cli("sql", "SELECT 1", "--project", make_project(folder, "a", recorded(folder, "x", [])))
    return folder / "warehouse"


def _start_from_an_empty_database(warehouse):
    """As if someone had run `sql` before the first night. Declaring the tables is half of a build."""
    if (warehouse / "revisions").exists() and not any(warehouse.glob("bench.duckdb*")):
        with suppress(OSError):
            (warehouse / ".cache").mkdir(exist_ok=True)
            for name in ("bench.duckdb", ".cache/database.json"):
                (warehouse / name).hardlink_to(_empty_warehouse() / name)


def sql(folder, query):
    _start_from_an_empty_database(Path(folder, "warehouse"))
    return json.loads(cli("sql", query, "--project", folder, "--format", "json").stdout)


def wait_until(condition, seconds=120, pause_s=0.05):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(pause_s)
    return result
