"""How much of the public suites `corpus convert` keeps, and whether verdicts survive it.

usage: conversion.py DATA [OUT]

DATA is the folder of public data that docs/measurements.md describes. The converted suites go
in OUT, which must be new, or else in a temporary folder.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from side_by_side import read_lines

COMMAND = Path(sys.executable).with_name("bench-pipeline")
# The least that must convert, and recorded answers to grade before and after.
SUITES = {
    "HumanEval": (150, "completions/gpt-4.jsonl"),
    "MbppPlus": (310, None),
}


def run(*arguments):
    return subprocess.run([COMMAND, *arguments], check=True, capture_output=True, text=True).stdout


def verdicts(problems, programs, folder):
    answers, out = folder / "answers.jsonl", folder / "verdicts.jsonl"
    lines = (json.dumps({"task_id": name, "solution": code}) for name, code in programs)
    answers.write_text("\n".join(lines))
    run("grade", problems, answers, "--no-cache", "--out", out)
    return read_lines(out)


def compare(original, converted, ids, answers, folder):
    """Both sides get the same program: the original prompt, with the completion after it."""
    prompts = {each["task_id"]: each["prompt"] for each in read_lines(original)}
    programs = [
        (each["task_id"], prompts[each["task_id"]] + each["completion"])
        for each in read_lines(answers)
        if each["task_id"] in ids
    ]
    before = verdicts(original, programs, folder)
    after = verdicts(converted, [(ids[name], code) for name, code in programs], folder)
    differing = [
        pair for pair in zip(before, after, strict=True) if pair[0]["passed"] != pair[1]["passed"]
    ]
    passes = [sum(bool(each["passed"]) for each in side) for side in (before, after)]
    print(f"{answers.name}: {len(before) - len(differing)} of {len(before)} verdicts agree", end="")
    print(f"; {passes[0]} pass the originals, and {passes[1]} the converted problems")
    for was, now in differing:
        print(f"  {was['task_id']}: was {was['outcome']} {was['detail']}")
        print(f"    now {now['outcome']} {now['detail']}")


def measure(data, folder):
    is_enough = True
    for name, (least, answers) in SUITES.items():
        original, converted = data / f"problems/{name}.jsonl.gz", folder / name
        started = time.monotonic()
        found = json.loads(run("corpus", "convert", original, "--out", converted, "--json"))
        ids = {each["task_id"]: each["problem_id"] for each in found["converted"]}
        n_cases = sum(len(read_lines(path)) for path in converted.glob("*/cases.jsonl"))
        print(
            f"{name}: {len(ids)} of {len(ids) + len(found['left_out'])} convert and hold their "
            f"controls, with {n_cases:,} cases, in {time.monotonic() - started:.0f} s"
        )
        for each in found["left_out"]:
            print(f"  {each['task_id']}: {each['reason']}")
        is_enough &= len(ids) >= least
        if answers:
            compare(original, converted, ids, data / "answers" / answers, folder)
    return is_enough


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(sys.argv[2] if len(sys.argv) > 2 else scratch)
        sys.exit(not measure(Path(sys.argv[1]), out))
