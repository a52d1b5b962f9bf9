"""One entry against itself in two languages, on the problems that are posed in both."""

from collections.abc import Mapping
from itertools import combinations
from statistics import fmean

from bench_pipeline.scoring.results import EntryResults, Results
from bench_pipeline.stats.paired import compare, holm
from bench_pipeline.verification.nightly import ControlledSuite
from bench_pipeline.warehouse.store import Row


def language_comparisons(
    results: Mapping[str, Results], suites: Mapping[str, ControlledSuite]
) -> list[Row]:
    rows: list[Row] = []
    for a, b in combinations(results, 2):
        if suites[a].language == suites[b].language:
            continue
        twins = twin_ids(suites[a], suites[b])
        in_b = {entry.id: entry for entry in results[b].entries}
        for entry in (each for each in results[a].entries if each.id in in_b):
            sides = (results[a], entry), (results[b], in_b[entry.id])
            if figures := _compared(twins, *sides):
                languages = {"language_a": suites[a].language, "language_b": suites[b].language}
                rows.append({"entry": entry.id, "suite_a": a, "suite_b": b} | languages | figures)
    adjusted = holm([row["p_value"] for row in rows])
    return [row | {"p_adjusted": p} for row, p in zip(rows, adjusted, strict=True)]


def twin_ids(first: ControlledSuite, second: ControlledSuite) -> set[str]:
    """An id is not enough: unrelated suites may number their problems alike."""
    others = second.scored
    return {
        name
        for name, problem in first.scored.items()
        if (other := others.get(name))
        and (problem.statement, problem.tests) == (other.statement, other.tests)
    }


def _compared(twins: set[str], *sides: tuple[Results, EntryResults]) -> Row | None:
    shared = twins.intersection(*(results.ids(entry.graded > 0) for results, entry in sides))
    if not shared:
        return None
    scores, samples = [], set()
    for results, entry in sides:  # each has its problems in order of id
        chosen = results.where(problem.id in shared for problem in results.problems)
        scores.append(entry.scores[chosen])
        samples |= entry.denominators(chosen)
    rates = {"pass_at_1_a": fmean(scores[0]), "pass_at_1_b": fmean(scores[1])}
    return {"n_problems": len(shared)} | rates | compare(scores[0], scores[1], samples)._asdict()
