"""A threshold on confidence, chosen on the gate partition and tested on the other.

An answer is admitted if it did not abstain and its confidence reaches the threshold. The threshold
is the lowest that admits enough answers at the required precision. Two more are reported, to show
how near it came: the most precise that admits enough, and the largest that admits no wrong answer.
Their figures come from the rows that chose them, so only the test partition's are unbiased.

The Brier score and the calibration error use the test rows that have a confidence, abstentions
included, or the gate rows if there are no test rows.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby, islice
from statistics import fmean
from typing import NamedTuple

from bench_pipeline.stats.calibration import brier_score, calibration_error, reliability
from bench_pipeline.stats.intervals import clopper_pearson, effective_size

PARTITIONS = ("gate", "test")
# What is promised at the top level of `calibrate --json`.
HEADLINE = (
    *("cases", "correct", "accepted", "accepted_precision"),
    *("threshold", "best_sized_gate", "largest_error_free_gate"),
)


class Case(NamedTuple):
    # Cases of one problem, or of one group, are not independent, so they widen an interval.
    problem_id: str
    partition: str
    passed: bool
    confidence: float | None
    abstained: bool = False
    slice: str | None = None
    pair: str | None = None
    group: str | None = None

    @property
    def draw(self) -> str:
        return self.group or self.problem_id

    def is_admitted(self, threshold: float | None) -> bool:
        if threshold is None or self.confidence is None or self.abstained:
            return False
        return self.confidence >= threshold


class Requirement(NamedTuple):
    precision: float
    min_accepted: int


class OperatingPoint(NamedTuple):
    """A threshold, with what it admits."""

    threshold: float
    accepted: int
    correct: int

    @property
    def precision(self) -> Fraction:
        return Fraction(self.correct, self.accepted)


@dataclass(frozen=True)
class Proportion:
    count: int
    total: int
    rate: float | None = None
    ci_low: float | None = None
    ci_high: float | None = None


@dataclass(frozen=True)
class MeasuredPoint:
    threshold: float
    accepted: int
    correct: int
    precision: Proportion


# The fields of these, in order, are the keys of `calibrate --json`.
@dataclass(frozen=True)
class Outcomes:
    cases: int
    correct: int
    accepted: int
    accepted_precision: float | None
    wrong_admissions: int
    accuracy: Proportion
    precision: Proportion
    coverage: Proportion


@dataclass(frozen=True)
class PairOutcomes(Outcomes):
    failed: list[str]
    incomplete: list[str]


@dataclass(frozen=True)
class _OfSlice:
    slice: str | None


@dataclass(frozen=True)
class SliceOutcomes(Outcomes, _OfSlice):
    abstained: int


@dataclass(frozen=True)
class ConfidenceBin:
    low: float
    high: float
    mean_confidence: float
    accuracy: Proportion


@dataclass(frozen=True)
class Calibration:
    partition: str
    cases: int
    brier_score: float
    calibration_error: float
    bins: list[ConfidenceBin]


@dataclass(frozen=True)
class Diagnosis(Outcomes):
    """Its own outcomes are those of the test partition."""

    abstained: int
    threshold: float | None
    chosen_gate: MeasuredPoint | None
    best_sized_gate: MeasuredPoint | None
    largest_error_free_gate: MeasuredPoint | None
    gate_cases: int
    gate_candidates: int
    slices: list[SliceOutcomes]
    pairs: PairOutcomes | None
    calibration: Calibration | None
    entry: str | None


def operating_points(cases: Iterable[Case]) -> list[OperatingPoint]:
    """One for each distinct confidence, strictest first. No threshold can part a tie."""
    ranked = sorted(
        ((case.confidence or 0.0, case.passed) for case in cases if case.is_admitted(0)),
        reverse=True,
    )
    found, accepted, correct = [], 0, 0
    for threshold, tied in groupby(ranked, key=lambda case: case[0]):
        passes = [passed for _, passed in tied]
        accepted, correct = accepted + len(passes), correct + sum(passes)
        found.append(OperatingPoint(threshold, accepted, correct))
    return found


def diagnose(cases: Sequence[Case], required: Requirement, entry: str | None = None) -> Diagnosis:
    """Nothing in the test partition can move a threshold."""
    gate, test = ([case for case in cases if case.partition == name] for name in PARTITIONS)
    candidates = operating_points(gate)
    sized = [each for each in candidates if each.accepted >= required.min_accepted]
    wanted = Fraction(str(required.precision))  # as it was typed, so that 49 of 50 is 0.98
    chosen = max((each for each in sized if each.precision >= wanted), key=_size, default=None)
    best = max(sized, key=lambda each: (each.precision, each.accepted), default=None)
    clean = max((each for each in candidates if each.precision == 1), key=_size, default=None)
    threshold = chosen.threshold if chosen else None
    slices = defaultdict(list)
    for case in test:
        slices[case.slice].append(case)
    return Diagnosis(
        **vars(_outcomes(test, threshold)),
        abstained=sum(case.abstained for case in test),
        threshold=threshold,
        chosen_gate=chosen and _measured(chosen, gate),
        best_sized_gate=best and _measured(best, gate),
        largest_error_free_gate=clean and _measured(clean, gate),
        gate_cases=len(gate),
        gate_candidates=candidates[-1].accepted if candidates else 0,
        slices=[
            _of_slice(name, slices[name], threshold)
            for name in sorted(slices, key=lambda name: (name is None, name))
            if any(slices)
        ],
        pairs=_pairs(test, threshold),
        calibration=_calibration(test or gate),
        entry=entry,
    )


def _size(point: OperatingPoint) -> int:
    return point.accepted


def _rate(trials: Iterable[tuple[str, bool]]) -> Proportion:
    """From each trial's problem and success. With one trial a problem, it is Clopper-Pearson's."""
    problems = defaultdict(list)
    for problem, success in trials:
        problems[problem].append(success)
    sizes = [*map(len, problems.values())]
    count, total = sum(map(sum, problems.values())), sum(sizes)
    if not total:
        return Proportion(0, 0)
    worth = effective_size([*map(fmean, problems.values())], sizes)
    # A rate over cases leans on the problems that have the most (Kish).
    worth *= total**2 / sum(size**2 for size in sizes) / len(sizes)
    low, high = clopper_pearson(count / total * worth, worth)
    return Proportion(count, total, count / total, low, high)


def _precision(admitted: Iterable[Case]) -> Proportion:
    return _rate((case.draw, case.passed) for case in admitted)


def _measured(point: OperatingPoint, cases: Sequence[Case]) -> MeasuredPoint:
    return MeasuredPoint(*point, _precision(c for c in cases if c.is_admitted(point.threshold)))


def _of_slice(name: str | None, cases: Sequence[Case], threshold: float | None) -> SliceOutcomes:
    abstained = sum(case.abstained for case in cases)
    return SliceOutcomes(name, **vars(_outcomes(cases, threshold)), abstained=abstained)


def _outcomes(cases: Sequence[Case], threshold: float | None) -> Outcomes:
    return _together(
        _precision(cases),
        _precision(case for case in cases if case.is_admitted(threshold)),
        _rate((case.draw, case.is_admitted(threshold)) for case in cases),
    )


def _together(accuracy: Proportion, precision: Proportion, coverage: Proportion) -> Outcomes:
    return Outcomes(
        cases=accuracy.total,
        correct=accuracy.count,
        accepted=precision.total,
        accepted_precision=precision.rate,
        wrong_admissions=precision.total - precision.count,
        accuracy=accuracy,
        precision=precision,
        coverage=coverage,
    )


def _pairs(test: Sequence[Case], threshold: float | None) -> PairOutcomes | None:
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
    outcomes = _together(
        _rate(right.items()),
        _rate((name, all(passes)) for name, passes in admitted.items() if passes),
        _rate((name, bool(passes)) for name, passes in admitted.items()),
    )
    return PairOutcomes(
        **vars(outcomes),
        failed=sorted(name for name in right if not right[name]),
        incomplete=sorted(members.keys() - right.keys()),
    )


def _calibration(cases: Sequence[Case]) -> Calibration | None:
    if not (stated := [case for case in cases if case.confidence is not None]):
        return None
    confidences = [case.confidence or 0.0 for case in stated]
    correct = [case.passed for case in stated]
    bins = reliability(confidences, correct)
    # The bins come in order of confidence, so each takes the next of the sorted cases.
    in_order = iter(sorted(stated, key=lambda case: case.confidence or 0.0))
    accuracies = [_precision(islice(in_order, each.n)) for each in bins]
    return Calibration(
        partition=cases[0].partition,
        cases=len(stated),
        brier_score=brier_score(confidences, correct),
        calibration_error=calibration_error(bins),
        bins=[
            ConfidenceBin(each.low, each.high, each.mean_confidence, accuracy)
            for each, accuracy in zip(bins, accuracies, strict=True)
        ],
    )
