"""The figures of one graded answers file."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from bench_pipeline.config.benchmark import Method
from bench_pipeline.environments.missing import missing_modules
from bench_pipeline.importers.graded_file import NOT_ANSWERED, GradedFile
from bench_pipeline.sandbox.contract import Platform
from bench_pipeline.scoring.rates import completeness, pass_rate
from bench_pipeline.scoring.results import EntryResults, groups_of
from bench_pipeline.tasks.verdicts import OUTCOMES
from bench_pipeline.verification.taxonomy import FailureClass


@dataclass(frozen=True)
class GradeSummary:
    """The fields, in order, are the keys of `grade --json`."""

    n_problems: int
    n_samples: int
    n_passed: int
    n_infra_errors: int
    # Lines that hold an error in place of an answer.
    n_not_answered: int
    n_flagged: int
    pass_at_1: float | None
    ci_low: float | None
    ci_high: float | None
    pass_at_k: dict[int, float | None]
    pass_at_k_intervals: dict[int, tuple[float | None, float | None] | None]
    coverage: float
    is_partial: bool
    possible_range: tuple[float, float]
    outcomes: dict[str, int]
    missing_modules: dict[str, int]
    missing: Sequence[str]
    unknown: Sequence[str]
    withheld: dict[str, str | None]
    is_controlled: bool
    # The weakest of any problem.
    assurance: str
    n_same_program: int
    failure_classes: list[FailureClass]
    problem_set_hash: str | None
    platform: Platform

    @classmethod
    def of(cls, file: GradedFile, ks: Sequence[int]) -> Self:
        controls, recording = file.controls, file.recording
        withheld = {name: each.reason for name, each in controls.items() if not each.is_scored}
        ids = [
            name for name in dict.fromkeys([*controls, *recording.missing]) if name not in withheld
        ]
        graded = [
            (answer.problem_id, verdict)
            for answer, verdict in zip(recording.lines, file.verdicts, strict=True)
            if answer.problem_id not in withheld
        ]
        outcomes = Counter(each.outcome for _, each in graded if each.cause != NOT_ANSWERED)
        planned = Counter(name for name, _ in graded)
        judged = Counter(name for name, verdict in graded if verdict.passed is not None)
        passed = Counter(name for name, verdict in graded if verdict.passed)
        # With no data frame, because pandas takes longer to import than a small file to grade.
        counts = np.array([[each[name] for name in ids] for each in (planned, judged, passed)], int)
        groups = groups_of(file.problems[name] for name in ids)
        results = EntryResults(
            "", None, counts[0].clip(1), counts[1], counts[2].astype(float), {}, groups=groups
        )
        rates = {k: pass_rate(results, Method(), k) for k in {1, *ks}}
        covered = completeness(results)
        n_beside = sum(e.is_scored and e.assurance == "same_program" for e in controls.values())
        return cls(
            n_problems=int((results.graded > 0).sum()),
            n_samples=int(results.graded.sum()),
            n_passed=outcomes["pass"],
            n_infra_errors=outcomes["infra_error"],
            n_not_answered=len(graded) - outcomes.total(),
            n_flagged=sum(bool(verdict.flags) for verdict in file.verdicts),
            pass_at_1=rates[1].value,
            ci_low=rates[1].ci_low,
            ci_high=rates[1].ci_high,
            pass_at_k={k: rates[k].value for k in ks},
            pass_at_k_intervals={k: None if rates[k].value is None else rates[k][1:] for k in ks},
            coverage=covered.coverage,
            is_partial=covered.coverage < 1,
            possible_range=(covered.possible_low, covered.possible_high),
            outcomes={name: outcomes[name] for name in OUTCOMES if outcomes[name]},
            missing_modules=missing_modules(verdict.detail for _, verdict in graded),
            missing=recording.missing,
            unknown=recording.unknown,
            withheld=withheld,
            is_controlled=all(each.status != "uncontrolled" for each in controls.values()),
            assurance="same_program" if n_beside else "separate",
            n_same_program=n_beside,
            failure_classes=file.failure_classes,
            problem_set_hash=file.problem_set_hash,
            platform=file.platform,
        )

    def payload(self) -> dict[str, Any]:
        own = {name: each for name, each in vars(self).items() if name != "platform"}
        classes = [each._asdict() for each in self.failure_classes]
        return {**own, "failure_classes": classes, **self.platform.columns()}
