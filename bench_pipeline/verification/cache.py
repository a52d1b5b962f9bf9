"""Verdicts already reached, by the digest of everything that decides one."""

import json
import sqlite3
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from bench_pipeline.sandbox.toolchain import cache_folder
from bench_pipeline.tasks.verdicts import Verdict

# What the judge gave. The rest is worked out anew.
_KEPT = ("outcome", "detail", "cause", "log", "cpu_s", "compiler_output", "reports")


def cache_file(warehouse: Path | None = None) -> Path:
    """A project's own, or else the user's."""
    return (warehouse / ".cache" if warehouse else cache_folder() / "verdicts") / "verdicts.sqlite"


class VerdictCache:
    """Disposable: a cache that cannot be read or written only costs time."""

    def __init__(self, path: Path | None) -> None:
        self._database: sqlite3.Connection | None = None
        if path:
            with suppress(sqlite3.Error, OSError):
                path.parent.mkdir(0o700, parents=True, exist_ok=True)  # verdicts quote hidden tests
                self._database = sqlite3.connect(path, timeout=60)
                self._database.executescript(
                    "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                    "CREATE TABLE IF NOT EXISTS verdicts (key TEXT PRIMARY KEY, verdict TEXT)"
                )

    def get(self, key: str) -> Verdict | None:
        if self._database:
            with suppress(sqlite3.Error):
                query = "SELECT verdict FROM verdicts WHERE key = ?"
                if row := self._database.execute(query, [key]).fetchone():
                    return Verdict(*json.loads(row[0]))
        return None

    def add(self, verdicts: Mapping[str, Verdict]) -> None:
        if self._database:
            rows = [
                (key, json.dumps([getattr(verdict, name) for name in _KEPT]))
                for key, verdict in verdicts.items()
                if verdict.outcome != "infra_error"
            ]
            with suppress(sqlite3.Error), self._database:
                self._database.executemany("INSERT OR IGNORE INTO verdicts VALUES (?, ?)", rows)

    def close(self) -> None:
        if self._database:
            self._database.close()
