"""`Router`: a night's policies, loaded once and asked for each request."""

import threading
from datetime import UTC, date, datetime
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np

from bench_pipeline.config.router import RouterSettings
from bench_pipeline.config.suites import Suite
from bench_pipeline.errors import InputError, suggestion
from bench_pipeline.files import appended_lines as lines
from bench_pipeline.files import validated
from bench_pipeline.generation.identity import config_digest
from bench_pipeline.progress import Listener
from bench_pipeline.project import Project, parse_date
from bench_pipeline.routing.learned import MISSING_EXTRA, can_learn
from bench_pipeline.routing.policies import Choice, Policies
from bench_pipeline.routing.stored_answers import candidates, night_of, suite_of
from bench_pipeline.routing.training import measure_candidates, stored_policies, train

# Some 5,000 reports. Those before them have faded to nothing.
_REPORT_BYTES_READ = 1_000_000


def with_settings(settings: RouterSettings, changes: dict[str, Any]) -> RouterSettings:
    if not changes:
        return settings
    return validated(RouterSettings, vars(settings) | changes, Path("router"), None)


class Reports:
    """The outcomes that callers report on a suite's kind of work. Processes share the file."""

    def __init__(self, project: Project, suite: Suite) -> None:
        self._path = project.warehouse.root / "router" / "reports" / f"{suite.id}.jsonl"
        self._digests = {each.id: config_digest(each) for each in candidates(project, suite)}
        self._offset = max(0, self._size() - _REPORT_BYTES_READ)

    def add(self, entry: str, passed: bool) -> None:
        if not isinstance(entry, str):
            raise InputError(f"`entry` is a {type(entry).__name__}. Give the entry's id.")
        if entry not in self._digests:
            fix = suggestion(entry, self._digests)
            raise InputError(f"{entry!r} is not an entry that the router can pick. {fix}")
        if not isinstance(passed, bool | np.bool_):
            raise InputError(f"`passed` is {passed!r}. Give True or False.")
        record = {"entry": entry, "config_digest": self._digests[entry], "passed": bool(passed)}
        at = datetime.now(UTC).isoformat(timespec="seconds")
        lines.append(self._path, record | {"reported_at": at}, must_survive=False)

    def new(self) -> list[tuple[str, bool]]:
        """Those since the last call. One on an entry whose settings have changed is passed over."""
        if self._size() < self._offset:  # it was emptied or removed
            self._offset = 0
        records, self._offset = lines.read(self._path, self._offset)
        return [
            (name, each["passed"])
            for each in records
            if (name := str(each.get("entry"))) in self._digests
            and each.get("config_digest") == self._digests[name]
            and isinstance(each.get("passed"), bool)
        ]

    def _size(self) -> int:
        try:
            return self._path.stat().st_size
        except FileNotFoundError:
            return 0


class Router:
    """Chooses among a project's entries. It calls no model, and threads may share it."""

    def __init__(
        self, project: Project, day: date, suite: Suite, seed: int | None, listener: Listener
    ) -> None:
        self.run_date, self.suite = day, suite.id
        self._project, self._suite, self._listener = project, suite, listener
        self._generator, self._lock = np.random.default_rng(seed), threading.Lock()
        self._trained: set[str] = set()
        if stored := stored_policies(project, day, suite):
            self._use(stored)
        else:
            self._train(project.config.router.policy)
        if project.config.router.policy != "learned" or can_learn():
            self._prepare(project.config.router.policy)

    @classmethod
    def load(
        cls,
        project: str | PathLike[str] = ".",
        *,
        date: date | str | None = None,
        suite: str | None = None,
        seed: int | None = None,
    ) -> Self:
        """The latest night and the first suite, unless others are named. Trains if it has to."""
        opened = Project.load(Path(project))
        day = night_of(opened, parse_date(date) if isinstance(date, str) else date)
        return cls(opened, day, suite_of(opened, suite), seed, Listener())

    def pick(self, request: str = "", **settings: Any) -> Choice:
        """`settings` are keys of [router], and replace them for this request.

        Raises NoChoiceError if the constraints rule every entry out.
        """
        goal = with_settings(self._project.config.router, settings)
        if not isinstance(request, str):
            raise InputError(f"`request` is a {type(request).__name__}. Give its text.")
        if goal.policy == "learned" and not request.strip():
            raise InputError("the learned policy reads the request. Give its text.")
        with self._lock:
            self._prepare(goal.policy)
            if goal.policy == "bandit":
                self._read_reports()
            return self._policies.choose(goal, request, self._generator)

    def report(self, entry: str, passed: bool) -> None:
        """Say whether an entry's answer was right. The bandit reads it, in every process."""
        self._reports.add(entry, passed)

    def _prepare(self, policy: str) -> None:
        """A night may have left this policy out, to save time."""
        parts = {"cascade": self._policies.cascades, "learned": self._policies.predictor}
        if policy in parts and not parts[policy] and policy not in self._trained:
            if policy == "learned" and not can_learn():
                raise InputError(MISSING_EXTRA)
            self._train(policy, *(name for name in parts if parts[name]))

    def _train(self, *policies: str) -> None:
        self._trained = {each for each in policies if each != "learned" or can_learn()}
        project, suite, is_checked = self._project, self._suite, "cascade" in policies
        measured = measure_candidates(project, self.run_date, suite, self._listener, is_checked)
        self._use(train(project, suite, measured, self._trained))

    def _use(self, policies: Policies) -> None:
        self._policies, self._reports = policies, Reports(self._project, self._suite)
        self._read_reports()

    def _read_reports(self) -> None:
        for entry, passed in self._reports.new():
            self._policies.bandit.learn(entry, passed)
