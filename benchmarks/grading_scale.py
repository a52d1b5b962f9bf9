"""Time and peak memory of `grade` on a large answers file, and on ten times as much.

usage: grading_scale.py PROBLEMS COMPLETIONS.jsonl.gz [TIMEOUT_S]

Each copy gets a comment of its own, so ten times the size is ten times the distinct programs.
Memory is the peak of the proportional set size, summed over `grade` and its sandboxes but not the
answers, which have a limit of their own.
"""

import gzip
import json
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

# The launcher, the judge, and below the judge its worker and the warden.
OUR_GENERATIONS = 3


def memory_mb(process):
    family = generation = [process]
    total = 0
    with suppress(psutil.Error):
        for _ in range(OUR_GENERATIONS):
            generation = [child for parent in generation for child in parent.children()]
            family = family + generation
        total = sum(member.memory_full_info().pss for member in family)
    return total / 1e6


def measure(problems, answers, timeout_s):
    ours = Path(sys.executable).with_name("bench-pipeline")
    options = ["--json", "--workers", "2", "--sandbox", "local", "--timeout", timeout_s]
    command = [
        ours,
        "grade",
        problems,
        answers,
        "--no-cache",
        *options,
        "--out",
        answers.with_suffix(".out"),
    ]
    started, peak = time.perf_counter(), 0
    with psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, memory_mb(process))
            time.sleep(0.5)
        summary = json.load(process.stdout)
    rates = ", ".join(f"pass@{k} {rate:.2%}" for k, rate in summary["pass_at_k"].items())
    seconds = time.perf_counter() - started
    print(f"{summary['n_samples']:,} samples: {seconds:.0f} s, {peak:.0f} MB, {rates}", flush=True)


def main(problems, completions, timeout_s="3"):
    with gzip.open(completions, "rt") as file:
        records = [json.loads(line) for line in file]
    for copies in (1, 10):
        with tempfile.TemporaryDirectory() as folder:
            answers = Path(folder, "answers.jsonl")
            with answers.open("w") as file:
                for copy in range(copies):
                    for record in records:
                        marked = f"# copy {copy}\n" * bool(copy) + record["completion"]
                        print(json.dumps(record | {"completion": marked}), file=file)
            measure(problems, answers, timeout_s)


if __name__ == "__main__":
    main(*sys.argv[1:])
