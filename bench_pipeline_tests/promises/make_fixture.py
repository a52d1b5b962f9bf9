"""Stores a small project as a release leaves it, for every later release to open.

    python -m bench_pipeline_tests.promises.make_fixture NAME [PROGRAM]

PROGRAM is that release's `bench-pipeline`. Never make a stored fixture again: add another.
"""

import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from bench_pipeline.tables.catalog import TABLES
from bench_pipeline_tests.support.projects import BAD, COMMAND, GOOD, live, recorded, task
from bench_pipeline_tests.support.projects import make_project as make
from bench_pipeline_tests.support.servers import ModelServer

NIGHTS = "2026-05-01", "2026-05-02"
_DISPOSABLE = (
    *(".dagster", "site", "warehouse/.cache", "warehouse/.locks", "warehouse/bench.duckdb"),
    "registry/private/key.pem",
)


def build(folder, program):
    def run(*arguments):
        done = subprocess.run([program, *arguments], cwd=folder, stdout=subprocess.PIPE, check=True)
        return done.stdout.decode()

    server, commands = ModelServer(), run("--help").split()
    codes = {"good": [GOOD] * 7 + ["def triple("], "poor": [BAD] * 8}
    entries = [recorded(folder, n, zip("abcdefgh", own, strict=True)) for n, own in codes.items()]
    make(folder, map(task, "abcdefgh"), *entries, live("live", server, samples=3))
    config = folder / "bench.toml"
    config.write_text(config.read_text().replace('"humaneval"', '"humaneval"\nheld_out = 0.4'))
    for night in NIGHTS:
        if night == NIGHTS[1]:
            run("corpus", "erratum", "c", "--disputed", "--reason", "It repeats a.")
        if "register" in commands:
            run("register")
        run("run", "--date", night, "--sandbox", "local")
    if "--revise" in run("run", "--help"):
        run("run", "--date", NIGHTS[1], "--sandbox", "local", "--revise", "To store a revision.")
    server.close()
    if "bundle" in commands:
        run("bundle", "--out", "bundle")
    query = "SELECT table_name FROM duckdb_tables()"
    names = [row["table_name"] for row in json.loads(run("sql", query, "--format", "json"))]
    names = [name for name in names if name in TABLES]  # the others are worked out from these
    tables = {name: json.loads(run("sql", f"FROM {name}", "--format", "json")) for name in names}
    (folder / "expected.json").write_text(json.dumps(tables))
    for path in (folder / name for name in _DISPOSABLE):
        shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)


def anonymous(member):
    return member.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        build(Path(scratch), (sys.argv[2:] or COMMAND)[0])
        with tarfile.open(Path(__file__).with_name(f"{sys.argv[1]}.tar.xz"), "x:xz") as archive:
            archive.add(scratch, ".", filter=anonymous)
