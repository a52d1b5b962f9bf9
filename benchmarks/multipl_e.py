"""MultiPL-E's problems and a model's raw replies, graded by us and by the plain method.

    python benchmarks/multipl_e.py DATA [LANGUAGE ...] [--limit N]

DATA holds LANGUAGE.problems.jsonl.gz and LANGUAGE.answers.jsonl.gz, by MultiPL-E's short names.
The plain method is MultiPL-E's own: each function that we extract is joined to its tests, then
compiled and run with no sandbox. Both use two workers, and both have their caches warm: ours has
run the controls, and the plain method one program. It needs luaunit, test-unit and javatuples, and
it runs the answers unconfined.
"""

import argparse
import gzip
import json
import subprocess
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bench_pipeline.config.sandbox import Sandbox
from bench_pipeline.config.suites import Suite
from bench_pipeline.corpus.formats.loading import load_whole
from bench_pipeline.languages.registry import Languages
from bench_pipeline.verification.answers import Answer, grade_answers
from bench_pipeline.verification.controls import run_controls
from bench_pipeline.verification.grader import open_grader

LIMIT_S = 15
JAR = "/usr/share/java/javatuples.jar"
# The file, and the commands that MultiPL-E runs on it.
PLAIN = {
    "cpp": ("a.cpp", ["g++ -std=c++17 -o a a.cpp", "./a"]),
    "go": ("a_test.go", ["{program} test a_test.go"]),
    "java": (
        "Problem.java",
        [f"javac -encoding UTF8 -cp {JAR} Problem.java", f"java -ea -cp .:{JAR} Problem"],
    ),
    "js": ("a.js", ["node a.js"]),
    "lua": ("a.lua", ["lua a.lua"]),
    "rb": ("a.rb", ["ruby a.rb"]),
    "rs": ("a.rs", ["{program} a.rs -o a", "./a"]),
    "ts": ("a.ts", ["node {program} --target esnext a.ts", "node a.js"]),
}


def joined(short, code, tests):
    if short == "java":
        return code.rstrip().removesuffix("}").replace("void main(", "void shown(") + tests
    head = 'package a_test\nimport ("testing"; "fmt")\n' if short == "go" else ""
    return f"{head}{code}\n{tests}"


def plainly(short, program, source, limit_s=LIMIT_S):
    """What went wrong, if anything did."""
    file, commands = PLAIN[short]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, file).write_text(source)
        for command in commands:
            # `timeout` ends what the command has started too.
            words = ["timeout", str(limit_s), *command.format(program=program).split()]
            done = subprocess.run(words, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True)
            if done.returncode:
                said = " ".join((done.stdout + done.stderr).decode(errors="replace").split())
                return said[:250] or f"status {done.returncode}"
    return None


def compare(data, short, limit):
    languages = Languages({})
    suite = Suite(id="s", path=data / f"{short}.problems.jsonl.gz", format="multipl-e")
    problems = load_whole(suite, languages)[:limit]
    with gzip.open(data / f"{short}.answers.jsonl.gz", "rt") as file:
        replies = {row["task_id"]: row["response"] for row in map(json.loads, file)}
    language = languages[problems[0].language]
    with open_grader(language, Sandbox(workers=2, timeout_s=LIMIT_S)) as grader:
        controls = run_controls(grader, problems)
        scored = [each for each in problems if controls[each.id].is_scored]
        answers = [Answer(each, "response", replies[each.id]) for each in scored]
        # The grader remembers these, so neither side's time has the finding of the code.
        codes = [grader.code_in(each, "response", replies[each.id], ()) for each in scored]
        started = time.monotonic()
        verdicts = grade_answers(grader, answers, controls)
        ours_s = time.monotonic() - started
    program = language.toolchain().programs[0]
    sources = [
        joined(short, str(code), e.tests.source) for code, e in zip(codes, scored, strict=True)
    ]
    plainly(short, program, sources[0], limit_s=600)
    started = time.monotonic()
    with ThreadPoolExecutor(2) as threads:
        faults = [*threads.map(lambda source: plainly(short, program, source), sources)]
    plain_s = time.monotonic() - started

    n_lifted = sum(controls[each.id].assurance == "separate" for each in scored)
    n_withheld = len(problems) - len(scored)
    print(f"\n{language.title}: {n_lifted} of {len(problems)} lifted, {n_withheld} withheld.")
    print(f"{dict(Counter(each.outcome for each in verdicts))}; plainly {faults.count(None)} pass.")
    print(f"{ours_s:.1f} s against {plain_s:.1f} s: {plain_s / ours_s:.2f} times as fast.")
    for name, control in controls.items():
        if not control.is_scored:
            print(f"  withheld {name}: {control.reason}")
    for problem, verdict, fault in zip(scored, verdicts, faults, strict=True):
        if verdict.passed != (fault is None):
            print(f"  DIFFERS {problem.id}: {verdict.outcome} {verdict.detail} | plainly: {fault}")
        elif verdict.outcome in ("compile_error", "no_answer"):
            print(f"  {verdict.outcome} {problem.id}: {verdict.detail}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("languages", nargs="*", default=[*PLAIN])
    parser.add_argument("--limit", type=int)
    given = parser.parse_args()
    for each in given.languages:
        compare(given.data, each, given.limit)
