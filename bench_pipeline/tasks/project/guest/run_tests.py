"""Runs the test command in the checkout, and prints what came of each test."""

import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

HOME = Path(os.environ.get("HOME", "/"))
_RESULTS = HOME / "results.jsonl"
_PYTEST_OPTIONS = "-p bench_results --maxfail=0 --continue-on-collection-errors"
# A test that is reported more than once has the first of these that it is given.
_WORST_FIRST = ("failed", "skipped", "xfailed", "passed")
_OURS = ("TREE", "PACKAGES", "INTERPRETER", "TOOLS", "PYTHONPATH", "LD_LIBRARY_PATH")


def main(command: str, junit: str | None, plugin: str, **_: Any) -> dict[str, Any]:
    os.chdir(HOME / "project")
    folders = [str(HOME / "venv/bin"), os.environ.get("TOOLS"), os.environ["PATH"]]
    variables = {name: value for name, value in os.environ.items() if name not in _OURS}
    variables |= {"PATH": ":".join(filter(None, folders)), "USER": "bench"}
    if not junit:
        for site in HOME.glob("venv/lib/*/site-packages"):
            (site / "bench_results.py").write_text(plugin)
        variables |= {"PYTEST_ADDOPTS": _PYTEST_OPTIONS, "BENCH_RESULTS": str(_RESULTS)}
    for stale in [*Path().glob(junit)] if junit else [_RESULTS]:
        stale.unlink(missing_ok=True)
    command, began = command.replace("{tests}", (HOME / "tests.txt").read_text()), time.time()
    subprocess.run(command, shell=True, env=variables, stdin=subprocess.DEVNULL, stdout=sys.stderr)
    tests: dict[str, tuple[str, str]] = {}
    found = sorted(
        from_junit(junit) if junit else from_plugin(), key=lambda e: _WORST_FIRST.index(e[1])
    )
    for name, outcome, said in found:
        tests.setdefault(name, (outcome, said[:300]))
    return {"tests": tests, "began": began, "ended": time.time()}


def from_plugin() -> Iterator[tuple[str, str, str]]:
    for line in _RESULTS.read_bytes().splitlines() if _RESULTS.exists() else ():
        with suppress(ValueError):  # cut short by a crash
            yield json.loads(line)


def from_junit(pattern: str) -> Iterator[tuple[str, str, str]]:
    # cargo writes a document for each of its programs, one after another.
    files = (path.read_bytes() for path in sorted(Path().glob(pattern)))
    for document in (each for data in files for each in re.split(rb"(?=<\?xml )", data)):
        with suppress(ElementTree.ParseError):
            for case in ElementTree.fromstring(document).iter("testcase"):
                name = "::".join(filter(None, [case.get("classname"), case.get("name")]))
                marks = {each.tag: each.get("message") or each.text or "" for each in case}
                said = marks.get("failure", marks.get("error"))
                is_skipped = "skipped" in marks or case.get("status") in ("notrun", "disabled")
                outcome = "failed" if said is not None else "skipped" if is_skipped else "passed"
                yield name, outcome, said or ""


if __name__ == "__main__":
    print(json.dumps(main(**json.load(sys.stdin))))
