"""The admission gate: a threshold on confidence, chosen on one partition and tried on another."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import groupby
from statistics import fmean
from typing import NamedTuple

from bench_pipeline.stats.calibration import brier_score, calibration_error, reliability
from bench_pipeline.stats.intervals import clopper_pearson, effective_size
from bench_pipeline.warehouse.store import Row

PARTITIONS = ("gate", "test")
# What is promised at the top level of `calibrate --json`.
HEADLINE = (
    *("cases", "correct", "accepted", "accepted_precision"),
    *("threshold", "best_sized_gate", "largest_error_free_gate"),
)


class Case(NamedTuple):
    # Cases of one problem are not independent, so they widen an interval.
    problem_id: str
    partition: str
    passed: bool
    confidence: float | None
    abstained: bool = False
    slice: str | None = None
    pair: str | None = None

    def is_admitted(self, threshold: float | None) -> bool:
        if threshold is None or self.confidence is None or self.abstained:
            return False
        return self.confidence >= threshold


class Policy(NamedTuple):
    precision: float
    min_accepted: int


class Gate(NamedTuple):
    threshold: float
    accepted: int
    correct: int

    @property
    def precision(self) -> Fraction:
        return Fraction(self.correct, self.accepted)


def gates(cases: Iterable[Case]) -> list[Gate]:
    """One for each distinct confidence, strictest first. No threshold can part a tie."""
    ranked = sorted(
        ((case.confidence or 0.0, case.passed) for case in cases if case.is_admitted(0)),
        reverse=True,
    )
    found, accepted, correct = [], 0, 0
    for threshold, tied in groupby(ranked, key=lambda case: case[0]):
        passes = [passed for _, passed in tied]
        accepted, correct = accepted + len(passes), correct + sum(passes)
        found.append(Gate(threshold, accepted, correct))
    return found


def diagnose(cases: Sequence[Case], policy: Policy) -> Row:
    """One entry's report. Nothing in the test partition can move a threshold."""
    gate, test = ([case for case in cases if case.partition == name] for name in PARTITIONS)
    candidates = gates(gate)
    sized = [each for each in candidates if each.accepted >= policy.min_accepted]
    wanted = Fraction(str(policy.precision))  # as it was typed, so that 49 of 50 is 0.98
    chosen = max((each for each in sized if each.precision >= wanted), key=_size, default=None)
    best = max(sized, key=lambda each: (each.precision, each.accepted), default=None)
    clean = max((each for each in candidates if each.precision == 1), key=_size, default=None)
    threshold = chosen.threshold if chosen else None
    slices = defaultdict(list)
    for case in test:
        slices[case.slice].append(case)
    return _outcomes(test, threshold) | {
        "threshold": threshold,
        "chosen_gate": _described(chosen, gate),
        "best_sized_gate": _described(best, gate),
        "largest_error_free_gate": _described(clean, gate),
        "gate_cases": len(gate),
        "gate_candidates": candidates[-1].accepted if candidates else 0,
        "slices": [
            {"slice": name} | _outcomes(slices[name], threshold)
            for name in sorted(slices, key=lambda name: (name is None, name))
            if any(slices)
        ],
        "pairs": _pairs(test, threshold),
        "calibration": _calibration(test or gate),
    }


def _size(gate: Gate) -> int:
    return gate.accepted


def _rate(trials: Iterable[tuple[str, bool]]) -> Row:
    """From each trial's problem and success. With one trial a problem, it is Clopper-Pearson's."""
    problems = defaultdict(list)
    for problem, success in trials:
        problems[problem].append(success)
    sizes = [*map(len, problems.values())]
    count, total = sum(map(sum, problems.values())), sum(sizes)
    if not total:
        return {"count": 0, "total": 0, "rate": None, "ci_low": None, "ci_high": None}
    worth = effective_size([*map(fmean, problems.values())], sizes)
    # A rate over cases leans on the problems that have the most (Kish).
    worth *= total**2 / sum(size**2 for size in sizes) / len(sizes)
    low, high = clopper_pearson(count / total * worth, worth)
    return {"count": count, "total": total, "rate": count / total, "ci_low": low, "ci_high": high}


def _precision(admitted: Iterable[Case]) -> Row:
    return _rate((case.problem_id, case.passed) for case in admitted)


def _described(gate: Gate | None, cases: Sequence[Case]) -> Row | None:
    if gate is None:
        return None
    admitted = (case for case in cases if case.is_admitted(gate.threshold))
    return gate._asdict() | {"precision": _precision(admitted)}


def _outcomes(cases: Sequence[Case], threshold: float | None) -> Row:
    return _together(
        _precision(cases),
        _precision(case for case in cases if case.is_admitted(threshold)),
        _rate((case.problem_id, case.is_admitted(threshold)) for case in cases),
    ) | {"abstained": sum(case.abstained for case in cases)}


def _together(accuracy: Row, precision: Row, coverage: Row) -> Row:
    return {
        "cases": accuracy["total"],
        "correct": accuracy["count"],
        "accepted": precision["total"],
        "accepted_precision": precision["rate"],
        "wrong_admissions": precision["total"] - precision["count"],
        "accuracy": accuracy,
        "precision": precision,
        "coverage": coverage,
    }


def _pairs(test: Sequence[Case], threshold: float | None) -> Row | None:
    """A pair is right if both halves are. It is admitted if either is: one often has to abstain."""
    members = defaultdict(list)
    for case in test:
        if case.pair:
            members[case.pair].append(case)
    if not members:
        return None
    right, admitted = {}, {}
    for name, halves in members.items():
        if len({case.problem_id for case in halves}) > 1:
            right[name] = all(case.passed for case in halves)
            admitted[name] = [case.passed for case in halves if case.is_admitted(threshold)]
    return _together(
        _rate(right.items()),
        _rate((name, all(passes)) for name, passes in admitted.items() if passes),
        _rate((name, bool(passes)) for name, passes in admitted.items()),
    ) | {
        "failed": sorted(name for name in right if not right[name]),
        "incomplete": sorted(members.keys() - right.keys()),
    }


def _calibration(cases: Sequence[Case]) -> Row | None:
    if not (stated := [case for case in cases if case.confidence is not None]):
        return None
    confidences = [case.confidence or 0.0 for case in stated]
    correct = [case.passed for case in stated]
    bins = reliability(confidences, correct)
    # The bins come in order of confidence, so each takes the next of the sorted cases.
    in_order = iter(sorted(stated, key=lambda case: case.confidence or 0.0))
    return {
        "partition": cases[0].partition,
        "cases": len(stated),
        "brier_score": brier_score(confidences, correct),
        "calibration_error": calibration_error(bins),
        "bins": [
            {"low": each.low, "high": each.high, "mean_confidence": each.mean_confidence}
            | {"accuracy": _precision(next(in_order) for _ in range(each.n))}
            for each in bins
        ],
    }
