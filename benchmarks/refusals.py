"""Time taken to refuse an input past each limit, with memory capped at 1 GB.

usage: python -m benchmarks.refusals [CASE...]

Each is a whole command, with its start. CPU seconds are given too, as they hold on a busy host.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from bench_pipeline_tests.support.oversized import CASES, limit_named
from bench_pipeline_tests.support.projects import COMMAND

CAPPED = ["prlimit", "--data=1000000000", *COMMAND]


def is_refused(name):
    limit_name, build = CASES[name]
    most = limit_named(limit_name).most
    with tempfile.TemporaryDirectory() as folder:
        arguments = build(Path(folder), most)
        before = os.times()
        result = subprocess.run([*CAPPED, *arguments], capture_output=True, text=True, check=False)
        _, _, user_s, system_s, elapsed_s = (b - a for a, b in zip(before, os.times(), strict=True))
    refused = result.returncode == 2 and f"over {most:,} " in result.stderr
    verdict = "refused" if refused else f"NOT REFUSED: {result.stderr[-300:]}"
    print(f"{name:34}{elapsed_s:5.1f} s {user_s + system_s:5.1f} CPU s  {verdict}", flush=True)
    return refused


if __name__ == "__main__":
    outcomes = [*map(is_refused, sys.argv[1:] or CASES)]
    sys.exit(not all(outcomes))
