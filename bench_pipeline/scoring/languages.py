"""One entry against itself in two languages, on the problems that are posed in both."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from itertools import combinations
from statistics import fmean

from bench_pipeline.scoring.results import Results
from bench_pipeline.stats.groups import among
from bench_pipeline.stats.paired import compare, holm
from bench_pipeline.tables.scoring import LanguageComparisonRow
from bench_pipeline.verification.controlled_suites import ControlledSuite

_Side = tuple[ControlledSuite, Results]


def language_comparisons(day: date, suites: Sequence[_Side]) -> list[LanguageComparisonRow]:
    rows = [
        row
        for first, second in combinations(suites, 2)
        if first[0].language != second[0].language
        for row in _compared(day, first, second)
    ]
    adjusted = holm([row.p_value for row in rows])
    return [replace(row, p_adjusted=p) for row, p in zip(rows, adjusted, strict=True)]


def twin_ids(first: ControlledSuite, second: ControlledSuite) -> set[str]:
    """An id is not enough: unrelated suites may number their problems alike."""
    return {
        name
        for name, problem in first.scored.items()
        if (other := second.scored.get(name))
        and (problem.statement, problem.tests) == (other.statement, other.tests)
    }


def _compared(day: date, first: _Side, second: _Side) -> Iterator[LanguageComparisonRow]:
    (suite_a, in_a), (suite_b, in_b) = first, second
    twins, others = twin_ids(suite_a, suite_b), {entry.id: entry for entry in in_b.entries}
    for a, b in ((each, others[each.id]) for each in in_a.entries if each.id in others):
        if not (shared := twins.intersection(in_a.ids(a.graded > 0), in_b.ids(b.graded > 0))):
            continue
        # Each has its problems in order of id.
        on_a, on_b = (each.where(p.id in shared for p in each.problems) for each in (in_a, in_b))
        samples = a.denominators(on_a) | b.denominators(on_b)
        found = compare(a.scores[on_a], b.scores[on_b], samples, among(in_a.groups, on_a))
        yield LanguageComparisonRow(
            run_date=day,
            entry=a.id,
            suite_a=suite_a.id,
            suite_b=suite_b.id,
            language_a=suite_a.language,
            language_b=suite_b.language,
            n_problems=len(shared),
            pass_at_1_a=fmean(a.scores[on_a]),
            pass_at_1_b=fmean(b.scores[on_b]),
            delta=found.delta,
            ci_low=found.ci_low,
            ci_high=found.ci_high,
            p_value=found.p_value,
            p_adjusted=found.p_value,
        )
