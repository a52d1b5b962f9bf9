"""What callers say of the answers that they were routed to."""

from datetime import UTC, datetime

import numpy as np

from bench_pipeline.config.suites import Suite
from bench_pipeline.errors import InputError, suggestion
from bench_pipeline.files import appended_lines as lines
from bench_pipeline.generation.identity import config_digest
from bench_pipeline.project import Project
from bench_pipeline.routing.candidates import candidates

# Some 5,000 reports. Those before them have faded to nothing.
_REPORT_BYTES_READ = 1_000_000


class Reports:
    """The outcomes that callers report on a suite's kind of work. Processes share the file."""

    def __init__(self, project: Project, suite: Suite) -> None:
        self._path = project.warehouse_folder / "router" / "reports" / f"{suite.id}.jsonl"
        self._digests = {each.id: config_digest(each) for each in candidates(project.config, suite)}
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
