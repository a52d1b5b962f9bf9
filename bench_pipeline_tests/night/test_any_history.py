"""Random runs, edits, revisions, renames and kills. HISTORIES=N in the environment tries more."""

import json
import os
import tempfile
from contextlib import suppress
from itertools import count
from pathlib import Path
from unittest.mock import patch

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from bench_pipeline.errors import BenchError
from bench_pipeline.night.context import Night
from bench_pipeline.night.order import run_night
from bench_pipeline.project import Project
from bench_pipeline.tables.catalog import TABLES
from bench_pipeline.warehouse.opening import open_warehouse
from bench_pipeline.warehouse.repair import verify
from bench_pipeline_tests.support.projects import (
    BAD,
    DAY,
    GOOD,
    cli,
    live,
    make_project,
    recorded,
    run_until,
    sql,
)
from bench_pipeline_tests.support.servers import ModelServer

DAYS = st.sampled_from([DAY.replace(day=n) for n in (3, 4, 5)])
SEALED = [table for table in TABLES.values() if table.is_sealed]


class Killed(BaseException):
    pass


class AnyHistory(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.scratch, self.server = tempfile.TemporaryDirectory(), ModelServer()
        self.folder, self.names = Path(self.scratch.name), count()
        self.name, self.codes, self.samples, self.memory_mb = "x", [GOOD, BAD], 1, 1024
        self.published = {}
        # Nights that a kill may have caught between their manifest and their pages.
        self.undrawn = set()
        self.write_project()

    def teardown(self):
        self.server.close()
        self.scratch.cleanup()

    def write_project(self):
        answers = recorded(self.folder, self.name, zip("ab", self.codes, strict=True))
        limits = f"[sandbox]\nmemory_mb = {self.memory_mb}\n"
        make_project(
            self.folder, "ab", limits, answers, live("m", self.server, samples=self.samples)
        )

    @initialize()
    def first_night(self):
        self.run(DAY.replace(day=4), None, None, None)

    @rule(
        change=st.sampled_from(["none", "answers", "rename", "samples", "limits"]),
        day=DAYS,
        only=st.sampled_from([None, None, "recorded", "m"]),
        reason=st.sampled_from([None, None, "Again."]),
        n_renames=st.none() | st.integers(1, 75),
    )
    def edit_and_run(self, change, day, only, reason, n_renames):
        if change == "answers":
            self.codes = [self.codes[1], GOOD if self.codes[0] == BAD else BAD]
        self.name = f"x{next(self.names)}" if change == "rename" else self.name
        self.samples = 3 - self.samples if change == "samples" else self.samples
        self.memory_mb += 64 * (change == "limits")
        self.write_project()
        self.run(day, only and [self.name if only == "recorded" else only], reason, n_renames)

    def run(self, day, only, reason, n_renames):
        """A kill falls just before a file is renamed in, which is how everything is written."""
        before, renames, rename = open_warehouse(self.folder), count(1), Path.replace
        current, is_closed = before.current(day), day < max(before.chain.latest, default=day)
        is_drafted = before.draft(day).reason

        def fragile(draft, path):
            if n_renames and next(renames) >= n_renames:
                raise Killed
            return rename(draft, path)

        self.undrawn.add(day)
        night = Night(Project.load(self.folder), day, revise=reason)
        with patch.object(Path, "replace", fragile), suppress(Killed):
            try:
                assert run_night(night, run_until("site"), only) == []
                self.undrawn.discard(day)
            except BenchError as error:
                refusals = ["its files have changed"]
                refusals += ["has no entry", "has not been run"] if only else []
                assert any(each in str(error) for each in refusals), error
        now = open_warehouse(self.folder).current(day)
        if current and is_closed and not reason and not is_drafted:
            assert now.plan == current.plan
        if current and only and not is_drafted:
            others = [part for part in current.parts if part.partition("/")[2] not in ("", *only)]
            assert all(now.parts[part] == current.parts[part] for part in others)

    @invariant()
    def every_revision_reads_back_the_same(self):
        warehouse = open_warehouse(self.folder)
        found = {
            (each.run_date, each.revision): [view.rows(table, each.run_date) for table in SEALED]
            for each in warehouse.chain.revisions()
            for view in [warehouse.at(each.run_date, each.revision)]
        }
        assert {key: found.get(key) for key in self.published} == self.published
        self.published = found
        assert verify(warehouse) == []

    @invariant()
    def nothing_is_bought_twice(self):
        assert len(self.server.requests) <= 2 * 2

    @invariant()
    def sql_the_terminal_and_the_site_agree(self):
        query = """
            SELECT run_date, entry, pass_at_1, (
                SELECT avg(passed::INT) FROM verdicts v WHERE (v.run_date, v.entry) = (l.run_date, l.entry)
            ) AS counted FROM leaderboard l"""
        rows, days = sql(self.folder, query), sorted({day for day, _ in self.published})
        assert all(row["pass_at_1"] == row["counted"] for row in rows)
        orphans = "FROM verdicts ANTI JOIN scoreboard USING (run_date, entry)"
        assert sql(self.folder, orphans) == []
        for day in days:
            in_sql = {row["entry"]: row["pass_at_1"] for row in rows if row["run_date"] == str(day)}
            shown = [
                cli(
                    "leaderboard", "--project", self.folder, "--date", day, "--format", "json"
                ).stdout
            ]
            if day not in self.undrawn:
                places = [str(day), ""] if day == days[-1] else [str(day)]
                shown += [
                    (self.folder / "site" / each / "leaderboard.json").read_text()
                    for each in places
                ]
            for board in map(json.loads, shown):
                assert in_sql == {row["entry"]: row["pass_at_1"] for row in board["rows"]}


def test_any_history_keeps_what_was_published():
    n_histories = int(os.environ.get("HISTORIES", "3"))
    run_state_machine_as_test(
        AnyHistory, settings=settings(max_examples=n_histories, stateful_step_count=10)
    )
