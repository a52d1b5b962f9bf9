"""Small projects with live entries, run only as far as a test needs."""

import json

from bench_pipeline.night.order import SNAPSHOT
from bench_pipeline.night.stages import generations
from bench_pipeline.tables.catalog import TABLES
from bench_pipeline.warehouse.opening import open_warehouse
from bench_pipeline_tests.support.projects import DAY, GOOD, HEADER, night_of, write_jsonl


def toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {toml(each)}" for key, each in value.items()) + "}"
    return json.dumps(value)


def entry(name="x", **settings):
    settings = {"id": name, "model": "m"} | settings
    return "[[entry]]\n" + "".join(f"{key} = {toml(each)}\n" for key, each in settings.items())


def native_project(folder, *tables, starter=None):
    """One problem, whose hidden case and reference each hold a marker."""
    problem = folder / "suite" / "triple"
    problem.mkdir(parents=True, exist_ok=True)
    settings = 'signature = "triple(n: int) -> int"\nadded_at = 2026-01-01\nprovenance = "test"\n'
    (problem / "problem.toml").write_text(settings)
    (problem / "statement.md").write_text("Return three times n.")
    write_jsonl(problem / "examples.jsonl", [{"args": [2], "expected": 6}])
    write_jsonl(problem / "cases.jsonl", [{"args": [71717], "expected": 215151}])
    (problem / "reference.py").write_text(f"# MARKED\n{GOOD}")
    if starter:
        (problem / "starter.py").write_text(starter)
    header = HEADER.replace("tasks.jsonl", "suite").replace("humaneval", "native")
    (folder / "bench.toml").write_text("\n".join([header, *tables]))
    return folder


def controlled(folder, day=DAY):
    night = night_of(folder, day)
    assert not any(stage.run(night).fault for stage in SNAPSHOT.stages)
    return night.drafting().under_plan()


def generate_in(night, name="x"):
    return generations.generate(night, night.project.entry(name))


def generate(folder, day=DAY, name="x"):
    return generate_in(controlled(folder, day), name)


def rows(folder, table, day=None):
    return open_warehouse(folder).with_unpublished().rows(TABLES[table], day)


def notices(folder, day=DAY):
    return {row.kind: row.message for row in rows(folder, "notices", day)}


def in_turn(*replies):
    """A server's `reply` that gives these in order, and the last from then on."""
    waiting = [*replies]
    return lambda request: waiting.pop(0) if len(waiting) > 1 else waiting[0]


def everything_stored(folder):
    tables = [repr(rows(folder, name)) for name in TABLES if name != "revisions"]
    files = (path for path in folder.rglob("*") if path.is_file())
    return "\n".join([*tables, *(path.read_bytes().decode(errors="replace") for path in files)])
