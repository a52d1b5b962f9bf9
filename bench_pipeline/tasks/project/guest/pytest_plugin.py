"""Writes a line for each result. It runs in the project's own Python and pytest, however old."""

import json
import os
from typing import Any

# Taken away, so that a pytest which the tests themselves start is left alone.
_PATH = os.environ.pop("BENCH_RESULTS", None)
os.environ.pop("PYTEST_ADDOPTS", None)
# Tests may patch `open` and `os`.
_RESULTS = open(_PATH, "a", buffering=1) if _PATH else None  # noqa: SIM115
_as_json = json.dumps


def pytest_runtest_logreport(report: Any) -> None:
    if report.when == "call" or not report.passed:
        is_expected = report.skipped and hasattr(report, "wasxfail")
        _write(report, "xfailed" if is_expected else report.outcome)


def pytest_collectreport(report: Any) -> None:
    if report.failed:
        _write(report, "failed")


def _write(report: Any, outcome: str) -> None:
    crash = getattr(report.longrepr, "reprcrash", None)
    said = crash.message if crash else str(report.longrepr or "").strip().rpartition("\n")[2]
    if _RESULTS and outcome in ("passed", "failed", "skipped", "xfailed"):
        _RESULTS.write(_as_json([report.nodeid, outcome, said]) + "\n")
