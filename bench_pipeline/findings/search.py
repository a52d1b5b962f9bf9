"""The search of a night for findings of every kind.

Changes, separations, cliffs and failure classes each have one error rate to spend. It is divided by
the number of tests on a night, and then over the nights that have new data, by `stats.looks`.
"""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from itertools import pairwise

from bench_pipeline.config.file import Config
from bench_pipeline.findings import grading, models, symptoms
from bench_pipeline.findings.answer_sets import History
from bench_pipeline.findings.suite_night import EntryRows, Regrader, SuiteNight
from bench_pipeline.tables.findings import FindingRow
from bench_pipeline.tables.scoring import ContaminationRow
from bench_pipeline.tables.verification import DiagnosticRow, FailureClassRow, VerdictRow


def in_answers(
    tonight: Mapping[str, SuiteNight],
    history: History,
    config: Config,
    contamination: Sequence[ContaminationRow],
    failure_classes: EntryRows[FailureClassRow],
    diagnostics: EntryRows[DiagnosticRow],
    regrader: Regrader | None = None,
) -> Iterator[FindingRow]:
    n_series, n_pairs = most_tests(history)
    bases = {entry.id: entry.base for entry in config.entries}
    for suite, bare in tonight.items():
        entries = history.get(suite, {}).items()
        answered = {entry: sets for entry, sets in entries if sets[-1].run_date == bare.day}
        night = replace(bare, history=answered, regrader=regrader)
        yield from models.about_models(
            night, n_series, n_pairs, bases, config.benchmark.min_coverage
        )
        yield from symptoms.contamination_cliffs(night, contamination)
        yield from symptoms.new_failure_classes(night, n_series, failure_classes, diagnostics)


def most_tests(history: History) -> tuple[int, int]:
    """The most entries on suites, and pairs, of any night: dropping an entry lowers no bar."""
    n_series, n_pairs = Counter[date](), Counter[date]()
    for entries in history.values():
        sizes = Counter(each.run_date for sets in entries.values() for each in sets)
        n_series.update(sizes)
        n_pairs.update({day: math.comb(size, 2) for day, size in sizes.items()})
    return max(n_series.values(), default=0), max(n_pairs.values(), default=0)


def in_controls(nights: Sequence[Mapping[str, SuiteNight]]) -> Iterator[FindingRow]:
    """Between each of these nights and the next."""
    for before, after in pairwise(nights):
        for suite in sorted(before.keys() & after.keys()):
            yield from grading.broken_controls(before[suite], after[suite])


def in_verdicts(
    before: Mapping[str, SuiteNight],
    tonight: Mapping[str, SuiteNight],
    verdicts: EntryRows[VerdictRow],
) -> Iterator[FindingRow]:
    for suite in sorted(before.keys() & tonight.keys()):
        yield from grading.build_disagreements(before[suite], tonight[suite], verdicts)
