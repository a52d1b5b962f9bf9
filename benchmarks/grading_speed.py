"""Whole-process grading speed against human-eval and EvalPlus, side by side.

usage: grading_speed.py HumanEval.jsonl.gz [--copies 20] [--rounds 3] [--peers FOLDER]

The peers are installed from PyPI into a virtual environment of their own. They have no sandbox,
so they are given only HumanEval's references, each made distinct by a line of its own.
"""

import argparse
import gzip
import json
import pickle
import random
import statistics
import subprocess
import sys
import tempfile
import time
from copy import deepcopy
from pathlib import Path

WORKERS = 2
PEERS = ["human-eval==1.0.3", "numpy", "psutil"]
EVALPLUS = "evalplus==0.3.1"  # its checker needs none of the model clients that it depends on

HUMAN_EVAL = f"""
import sys
from human_eval.evaluation import evaluate_functional_correctness as evaluate
assert evaluate(sys.argv[2], [1], {WORKERS}, 3.0, sys.argv[1])["pass@1"] == 1
"""
EVALPLUS_CHECKER = f"""
import json, pickle, sys
from concurrent.futures import ProcessPoolExecutor
from evalplus.eval import untrusted_check
tasks = pickle.load(open(sys.argv[1], "rb"))
def check(answer):
    prompt, name, inputs, expected = tasks[answer["task_id"]]
    code, times = prompt + answer["completion"], [0.0] * len(inputs)
    tolerance = 1e-4 if name == "find_zero" else 0
    return untrusted_check("humaneval", code, inputs, name, expected, tolerance, times, True)[0]
with ProcessPoolExecutor({WORKERS}) as pool:
    results = list(pool.map(check, map(json.loads, open(sys.argv[2]))))
# Its special case for find_zero counts no input as passed, though it does all of the work.
assert results.count("pass") >= len(results) * 163 // 164
"""


def calls_made_by_tests(task):
    """The inputs that HumanEval's own tests use, and the reference's results."""
    names, inputs, expected = {}, [], []
    exec(task["prompt"] + task["canonical_solution"] + task["test"], names)

    def recorder(*args):
        inputs.append(deepcopy(args))
        expected.append(deepcopy(result := names[task["entry_point"]](*args)))
        return result

    random.seed(0)
    names["check"](recorder)
    return task["prompt"], task["entry_point"], inputs, expected


def install_peers(folder):
    python = folder / "bin/python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    for packages in (PEERS, ["--no-deps", EVALPLUS]):
        subprocess.run([python, "-m", "pip", "install", "--quiet", *packages], check=True)
    return python


def timed(command, count):
    started = time.perf_counter()
    result = subprocess.run(command, capture_output=True, text=True)
    seconds = time.perf_counter() - started
    if result.returncode or (
        "--json" in command and json.loads(result.stdout)["n_passed"] != count
    ):
        sys.exit(f"not every program passed:\n{result.stdout}{result.stderr}")
    return seconds


def main(scratch):
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("problems", type=Path)
    parser.add_argument("--copies", type=int, default=20)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--peers", type=Path, default=scratch / "peers")
    options = parser.parse_args()

    with gzip.open(options.problems, "rt") as file:
        tasks = [json.loads(line) for line in file]
    lines = [
        json.dumps({"task_id": task["task_id"], "completion": f"    _copy = {copy}\n{body}"})
        for task in tasks
        for copy in range(options.copies)
        for body in [task["canonical_solution"]]
    ]
    (answers := scratch / "answers.jsonl").write_text("\n".join(lines) + "\n")
    calls = {task["task_id"]: calls_made_by_tests(task) for task in tasks}
    (inputs := scratch / "inputs.pickle").write_bytes(pickle.dumps(calls))

    peer = install_peers(options.peers)
    ours = Path(sys.executable).with_name("bench-pipeline")
    grade = [
        ours,
        "grade",
        options.problems,
        answers,
        "--no-cache",
        "--json",
        "--workers",
        str(WORKERS),
    ]
    subprocess.run([ours, "sandbox", "build"], check=True, capture_output=True)
    commands = {
        "human-eval": [peer, "-c", HUMAN_EVAL, options.problems, answers],
        "EvalPlus's checker": [peer, "-c", EVALPLUS_CHECKER, inputs, answers],
        "grade, local": [*grade, "--sandbox", "local"],
        "grade, docker": [*grade, "--sandbox", "docker"],
    }
    times = {name: [] for name in commands}
    for _ in range(options.rounds):
        for name, command in commands.items():
            times[name].append(timed(command, len(lines)))

    median = {name: statistics.median(each) for name, each in times.items()}
    print(f"{len(lines):,} distinct programs, {WORKERS} workers, median of {options.rounds}")
    for name, seconds in median.items():
        human_eval, evalplus = (median[other] / seconds for other in list(commands)[:2])
        print(
            f"{name:20}{seconds:6.1f} s ({min(times[name]):.1f} to {max(times[name]):.1f})"
            f"{len(lines) / seconds:6.0f}/s {human_eval:5.1f}x human-eval {evalplus:4.1f}x EvalPlus"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
