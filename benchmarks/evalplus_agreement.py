"""How far our verdicts on HumanEval+ and MBPP+ agree with those that EvalPlus published.

usage: evalplus_agreement.py DATA

DATA is the folder of public data that docs/measurements.md describes.
"""

import gzip
import json
import subprocess
import sys
import tempfile
from pathlib import Path

SETS = {"humaneval": "HumanEvalPlus", "mbpp": "MbppPlus"}
COLUMNS = {"base": "passed", "plus": "passed_plus"}


def compare(data, answers, tests, out):
    problems = data / f"problems/{SETS[answers.name.partition('-')[0]]}.jsonl.gz"
    command = [Path(sys.executable).with_name("bench-pipeline"), "grade", problems, answers]
    command.append("--no-cache")
    subprocess.run([*command, "--tests", tests, "--out", out], check=True, capture_output=True)
    with gzip.open(data / "expected/evalplus" / answers.name, "rt") as file:
        theirs = {row["task_id"]: row[COLUMNS[tests]] for row in map(json.loads, file)}
    rows = map(json.loads, out.read_text().splitlines())
    differing = [row for row in rows if row["passed"] != theirs[row["task_id"]]]
    print(f"{answers.name}, {tests}: {len(theirs) - len(differing)} of {len(theirs)} agree")
    for row in differing:
        print(f"  {row['task_id']}: {row['outcome']}, {row['detail']}")


if __name__ == "__main__":
    data = Path(sys.argv[1])
    with tempfile.TemporaryDirectory() as folder:
        for answers in sorted((data / "answers/evalplus").iterdir()):
            for tests in COLUMNS:
                compare(data, answers, tests, Path(folder, "verdicts.jsonl"))
