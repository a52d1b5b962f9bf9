"""Which tests `make test-fast` leaves out, and which `make test` starts first.

A test is slow if slow.txt names it, or if it needs more than Python (see needs.py). The list is
measured and not judged: `make slow` writes it, and a fast run names the tests that it lacks.
"""

import re
import time
from collections import Counter, defaultdict
from itertools import accumulate
from pathlib import Path
from statistics import mean

import pytest

LIST = Path(__file__).parents[1] / "slow.txt"
HEADING = "# Written by `make slow`: each slow test, and the seconds that all its cases take.\n"
# For one case, with its share of the fixtures that it uses.
SLOW_S = 0.4
# For all the tests of a fast run, as three workers measure them. Two then take about a minute.
FAST_RUN_S = 110
# Far above that, so that neither a busy machine nor a first import sets it off.
OVERDUE_S = 5


def listed():
    """By name alone, so that a test stays listed when it moves to another file."""
    lines = (line.split() for line in LIST.read_text().splitlines()[1:])
    return {name: float(seconds) for name, seconds in lines}


class Speed:
    def __init__(self, config):
        self._is_fast = config.option.fast
        # A worker sees only its own share of the tests.
        self._is_measuring = config.option.measure and not hasattr(config, "workerinput")
        self._users = Counter()
        self._setup_s = {}
        self._shared_s = 0
        self._seconds = defaultdict(list)
        self._file_s = Counter()

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, config, items):
        slow = listed()
        if self._is_fast:
            config.hook.pytest_deselected(items=[i for i in items if i.originalname in slow])
            items[:] = [item for item in items if item.originalname not in slow]
        self._users.update(key for item in items for key in _fixtures(item))
        # A worker that began a long file last would finish long after the others.
        file_s = Counter()
        for path, name in dict.fromkeys((item.path, item.originalname) for item in items):
            file_s[path] += slow.get(name, 0)
        items.sort(key=lambda item: (-file_s[item.path], item.path))

    @pytest.hookimpl(wrapper=True)
    def pytest_fixture_setup(self, fixturedef, request):
        started = time.monotonic()
        try:
            return (yield)
        finally:
            if fixturedef.scope != "function":
                self._setup_s[fixturedef.argname] = seconds = time.monotonic() - started
                self._shared_s += seconds

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item, call):
        report = yield
        if call.when == "setup":  # or the first user of a shared fixture would pay for all of it
            shares = (self._setup_s.get(key[1], 0) / self._users[key] for key in _fixtures(item))
            self._before_s, self._shared_s = call.duration - self._shared_s + sum(shares), 0
        elif call.when == "call" and not report.skipped:
            report.measured = item.originalname, self._before_s + call.duration
        return report

    def pytest_runtest_logreport(self, report):
        self._file_s[report.fspath] += report.duration
        if hasattr(report, "measured"):
            self._seconds[report.measured[0]].append(report.measured[1])

    def pytest_terminal_summary(self, terminalreporter):
        if self._is_measuring:
            # A test that was not run here keeps its line, for as long as it exists.
            source = "".join(path.read_text() for path in LIST.parent.rglob("test_*.py"))
            not_run = set(re.findall(r"def (test_\w+)", source)) - self._seconds.keys()
            kept = {name: seconds for name, seconds in listed().items() if name in not_run}
            kept |= _slow(self._seconds)
            LIST.write_text(HEADING + "".join(f"{n} {kept[n]:.0f}\n" for n in sorted(kept)))
            terminalreporter.section(f"seconds for each file, {self._file_s.total():.0f} in all")
            for path, seconds in self._file_s.most_common():
                terminalreporter.line(f"{seconds:6.1f} {path}")
        elif self._is_fast:
            for name, seconds in self._seconds.items():
                if sum(seconds) > OVERDUE_S:
                    fix = "Make it quicker, or run `make slow`."
                    terminalreporter.line(f"{name} took {sum(seconds):.0f} s. {fix}", yellow=True)


def _slow(seconds):
    """The quickest tests fill a fast run, and these are the rest."""
    quickest_first = sorted(seconds, key=lambda name: mean(seconds[name]))
    totals = accumulate(sum(seconds[name]) for name in quickest_first)
    return {
        name: sum(seconds[name])
        for name, total in zip(quickest_first, totals, strict=True)
        if total > FAST_RUN_S or mean(seconds[name]) > SLOW_S
    }


def _fixtures(item):
    return [(item.path, name) for name in item.fixturenames]
