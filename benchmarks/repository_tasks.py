"""What a repository task costs: its environment, and a verdict against the bare test command.

usage: repository_tasks.py INSTANCES REPOS

It starts from an empty cache, but for Python itself and uv's downloads. Times are the CPU seconds
of the whole machine, so nothing else may run. The bare command is the same pytest on the same
files, in a checkout that is ready, with no sandbox.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from bench_pipeline.config.sandbox import Sandbox
from bench_pipeline.corpus.formats import swe_bench
from bench_pipeline.languages.registry import Languages
from bench_pipeline.sandbox.toolchain import cache_folder
from bench_pipeline.tasks.kind import Job, Sources
from bench_pipeline.verification.grader import open_grader


def timed(work, *arguments):
    def busy_s():
        user, nice, system = Path("/proc/stat").read_text().split()[1:4]
        return (int(user) + int(nice) + int(system)) / os.sysconf("SC_CLK_TCK")

    before = busy_s()
    return work(*arguments), busy_s() - before


def bare_s(problem, check):
    with tempfile.TemporaryDirectory() as home:
        step, places = check.tests["steps"][0], dict(check.needs.room().places)
        variables = {"HOME": home, "PATH": f"{home}/venv/bin:{os.environ['PATH']}"}
        given = json.dumps(step["given"] | {"answer": problem.reference, "planted": None})
        command = [sys._base_executable, "-c", step["script"]]
        subprocess.check_output(command, input=given.encode(), env=variables | places)
        tests = f"python -m pytest -q --tb=short {Path(home, 'tests.txt').read_text()}"
        options = {"cwd": f"{home}/project", "env": variables, "capture_output": True}
        return timed(lambda: subprocess.run(tests, shell=True, **options))[1]


def megabytes(folder):
    return int(subprocess.check_output(["du", "-smL", folder]).split()[0])


def main(instances, repos, scratch):
    os.environ.setdefault("UV_CACHE_DIR", str(cache_folder().with_name("uv")))
    programs, os.environ["XDG_CACHE_HOME"] = cache_folder() / "programs", scratch
    programs.mkdir(exist_ok=True)
    (cache_folder() / "programs").symlink_to(programs)
    rows = []
    with open_grader(Languages({})["python"], Sandbox(workers=1), sources=Sources(repos)) as grader:
        for _, problem in swe_bench.read(instances):
            check, locking_s = timed(grader.tasks.kind_of(problem).check, problem, None)
            building_s = locking_s + timed(check.needs.room)[1]
            verdict_s = timed(grader.grade, [Job(problem, problem.reference, 600)])[1]
            rows.append((building_s, verdict_s, verdict_s / bare_s(problem, check)))
            print(problem.id, *(f"{each:.2f}" for each in rows[-1]), flush=True)
    for title, own in zip(
        ("environment", "verdict", "ratio"), zip(*rows, strict=True), strict=True
    ):
        print(f"{title}: median {statistics.median(own):.2f}, most {max(own):.2f}")
    print(
        {name: megabytes(cache_folder() / name) for name in ("environments", "trees", "programs")}
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(*map(Path, sys.argv[1:3]), folder)
