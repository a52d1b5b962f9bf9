"""What a manuscript is drawn from: one public bundle, and nothing else."""

import json
from collections import Counter
from functools import cached_property

from bench_pipeline.board import remarks
from bench_pipeline.board.board import having, within
from bench_pipeline.board.exports import board_of
from bench_pipeline.bundles.bundle import Bundle
from bench_pipeline.findings.worthiness import Claim
from bench_pipeline.scoring.windows import ALL
from bench_pipeline.warehouse.store import Row


class Source:
    def __init__(self, bundle: Bundle) -> None:
        self.bundle = bundle
        self.board = board_of(bundle.files["leaderboard.json"].decode())
        self.day: str = str(bundle.manifest.run_date)
        self.suites: list[str] = [each["suite"] for each in self.board.suites]
        self.registration: Row = self.board.registration or {}

    @cached_property
    def problems(self) -> list[Row]:
        """Those that were scored."""
        controls = having(self.bundle.json("controls.jsonl"), is_scored=True)
        scored = {(row["suite"], row["problem_id"]) for row in controls}
        rows = self.bundle.json("problems.jsonl")
        return [row for row in rows if (row["suite"], row["problem_id"]) in scored]

    @cached_property
    def signed(self) -> Row | None:
        """The registration in force."""
        records = having(self.bundle.json("registry.jsonl"), kind="registration")
        return records[-1] if records else None

    @cached_property
    def samples(self) -> dict[tuple[str, str], set[int]]:
        """By suite and entry, the numbers of answers to a problem. Recorded ones declare none."""
        rows = self.bundle.json("observations.jsonl")
        counts = Counter((row["suite"], row["entry"], row["problem_id"]) for row in rows)
        found: dict[tuple[str, str], set[int]] = {}
        for (suite, entry, _), count in counts.items():
            found.setdefault((suite, entry), set()).add(count)
        return found

    def whole(self, suite: str) -> Row:
        return having(self.board.windows, suite=suite, window_id=ALL)[0]

    def rows(self, suite: str) -> list[Row]:
        return within(self.board.rows, self.whole(suite))

    def provenances(self, suite: str) -> Counter[str]:
        shown = (row["content"] for row in having(self.problems, suite=suite) if row["content"])
        return Counter(filter(None, (json.loads(each).get("provenance") for each in shown)))

    def claim(self, suite: str) -> Claim:
        window = self.whole(suite)
        ranked_on = set(window["problem_ids"] or ())
        problems = [
            row
            for row in having(self.problems, suite=suite, is_regression=False)
            if row["problem_id"] in ranked_on
        ]
        cutoffs = [row["training_cutoff"] for row in self.rows(suite) if row["rank_low"]]
        last = max(cutoffs) if cutoffs and all(cutoffs) else None
        return Claim(
            suite,
            window["detectable_gap"],
            len(having(problems, split="held_out")),
            sum((row["added_at"] or "") > last for row in problems) if last else None,
            [*remarks.flagged_slices(having(self.board.contamination, suite=suite))],
        )
