"""What a manuscript is drawn from: one public bundle, and nothing else."""

import json
from collections import Counter
from collections.abc import Iterable
from datetime import date

from bench_pipeline.board import remarks
from bench_pipeline.board.board import ScoredRow, having
from bench_pipeline.bundles.bundle import Bundle
from bench_pipeline.bundles.rows import BundledProblem
from bench_pipeline.findings.worthiness import Claim, Proof
from bench_pipeline.scoring.windows import ALL
from bench_pipeline.tables.scoring import WindowRow


def scored_problems(bundle: Bundle) -> list[BundledProblem]:
    scored = {(row.suite, row.problem_id) for row in bundle.controls if row.is_scored}
    return [row for row in bundle.problems if (row.suite, row.problem_id) in scored]


def provenances(problems: Iterable[BundledProblem]) -> Counter[str]:
    """Where the public ones say that they came from."""
    stated = (json.loads(row.content).get("provenance") for row in problems if row.content)
    return Counter(filter(None, stated))


def is_grouped(window: WindowRow) -> bool:
    return window.n_groups not in (None, window.n_problems)


class Source:
    def __init__(self, bundle: Bundle) -> None:
        self.bundle, self.board, self.day = bundle, bundle.board, bundle.manifest.run_date
        self.suites = [each.suite for each in self.board.suites]
        self.registration = self.board.registration
        # The registration in force.
        self.signed = bundle.log.registrations[-1] if bundle.log.registrations else None
        self.problems = scored_problems(bundle)
        self.proof = Proof.of(bundle)

    def whole(self, suite: str) -> WindowRow:
        return having(self.board.windows, suite=suite, window_id=ALL)[0]

    def rows(self, suite: str) -> list[ScoredRow]:
        return having(self.board.scores, suite=suite)

    def claim(self, suite: str) -> Claim:
        window = self.whole(suite)
        ranked_on = set(window.problem_ids)
        problems = [
            row
            for row in having(self.problems, suite=suite, is_regression=False)
            if row.problem_id in ranked_on
        ]
        cutoffs = [row.training_cutoff for row in self.rows(suite) if row.rank_low]
        last = max(filter(None, cutoffs), default=None) if all(cutoffs) else None
        return Claim(
            suite,
            window.detectable_gap,
            len(having(problems, split="held_out")),
            sum((row.added_at or date.min) > last for row in problems) if last else None,
            [*remarks.flagged_slices(having(self.board.contamination, suite=suite))],
        )
