"""One score across suites: the mean of their pass@1, in which every suite weighs the same.

Suites often pose the same problems, in several languages, so their errors do not average out.
Problems that share an id or a group, in any suite, therefore count as one draw. The interval is
then a suite's own, Clopper and Pearson's on an effective size, with each problem weighed by one
over the size of its suite. Unrelated suites that number their problems alike only widen it.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from statistics import fmean
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bench_pipeline.scoring.pairs import best_first
from bench_pipeline.scoring.results import ProblemFacts, Results
from bench_pipeline.scoring.windows import ALL
from bench_pipeline.stats.groups import Groups
from bench_pipeline.stats.intervals import clopper_pearson, effective_size
from bench_pipeline.stats.level import ALPHA
from bench_pipeline.stats.paired import holm, rank_intervals, weighted_p
from bench_pipeline.tables.schema import Row
from bench_pipeline.tables.scoring import LeaderboardRow, WindowRow


class OverallRow(Row):
    """An entry that is ranked in the window `all` of every suite."""

    entry: Annotated[str, "Its id."]
    pass_at_1: Annotated[float, "The mean over the suites of its pass@1 in that window."]
    ci_low: Annotated[float, "The low end of its 95% interval."]
    ci_high: Annotated[float, "The high end."]
    rank_low: Annotated[int, "The best rank that paired tests leave open to it."]
    rank_high: Annotated[int, "The worst."]
    n_problems: Annotated[int, "The problems of all the suites."]
    n_groups: Annotated[int, "The independent draws that they count as."]
    mean_cost_usd: Annotated[float | None, "The mean over the suites of an answer's cost."]


class Overall(NamedTuple):
    rows: list[OverallRow]
    # Ids that only the name of a group joins. The audit needs them, and may not know the name.
    links: list[list[str]]


def overall(
    suites: Sequence[Results], windows: Iterable[WindowRow], rows: Iterable[LeaderboardRow]
) -> Overall:
    """`windows` and `rows` are the suites' own rankings."""
    ranked = defaultdict(list)
    for row in rows:
        if row.window_id == ALL and row.rank_low:
            ranked[row.entry].append(row)
    if not (names := [name for name, own in ranked.items() if len(own) == len(suites) > 1]):
        return Overall([], [])
    ids = {each.suite: {*(each.problem_ids or ())} for each in windows if each.window_id == ALL}
    shared = [suite.where(p.id in ids[suite.suite] for p in suite.problems) for suite in suites]
    chosen, links = np.concatenate(shared), _links(suites)
    sizes = np.array([own.sum() for own in shared])
    groups = Groups(
        np.unique(_labels(suites, links)[chosen], return_inverse=True)[1],
        np.repeat(sizes.mean() / sizes, sizes),
    )
    by_id = [{entry.id: entry for entry in suite.entries} for suite in suites]
    scores = {n: np.concatenate([own[n].scores for own in by_id])[chosen] for n in names}
    rates = {name: fmean(row.pass_at_1 or 0 for row in ranked[name]) for name in names}
    names.sort(key=lambda name: best_first(rates[name], name))
    pairs = [*combinations(names, 2)]
    adjusted = holm([weighted_p(scores[a] - scores[b], groups) for a, b in pairs])
    wins = [pair for pair, p in zip(pairs, adjusted, strict=True) if p < ALPHA]
    ranks = rank_intervals(names, wins)

    def row_of(name: str) -> OverallRow:
        samples = np.concatenate([own[name].graded for own in by_id])[chosen]
        trials = effective_size(scores[name].tolist(), samples.tolist(), groups)
        low, high = clopper_pearson(rates[name] * trials, trials)
        costs = [cost for row in ranked[name] if (cost := row.mean_cost_usd) is not None]
        return OverallRow(
            entry=name,
            pass_at_1=rates[name],
            ci_low=low,
            ci_high=high,
            rank_low=ranks[name][0],
            rank_high=ranks[name][1],
            n_problems=len(samples),
            n_groups=len(groups),
            mean_cost_usd=fmean(costs) if len(costs) == len(suites) else None,
        )

    return Overall([*map(row_of, names)], links)


def _links(suites: Sequence[Results]) -> list[list[str]]:
    """One problem of a group from each suite that has it, where their ids differ."""
    named = {p.group.casefold() for suite in suites for p in suite.problems if p.group}
    members: dict[str, dict[str, str]] = defaultdict(dict)
    for suite in suites:
        for problem in suite.problems:
            if (family := _family(problem)) in named:
                members[family].setdefault(suite.suite, problem.id)
    return sorted(ids for own in members.values() if len(ids := sorted({*own.values()})) > 1)


def _family(problem: ProblemFacts) -> str:
    return (problem.group or problem.id).casefold()


def _labels(suites: Sequence[Results], links: Iterable[Sequence[str]]) -> NDArray[np.int32]:
    """For each problem of each suite in turn. Those that any chain of ids and groups joins have
    the same."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    ids = [problem.id for suite in suites for problem in suite.problems]
    node = {name: number for number, name in enumerate(dict.fromkeys(ids))}
    edges = [(node[link[0]], node[other]) for link in links for other in link]
    for suite in suites:
        firsts: dict[int, int] = {}
        numbers = suite.groups.numbers.tolist() if suite.groups else range(len(suite.problems))
        for number, problem in zip(numbers, suite.problems, strict=True):
            edges.append((firsts.setdefault(number, node[problem.id]), node[problem.id]))
    starts, ends = np.array(edges).T
    graph = coo_array((np.ones(len(edges)), (starts, ends)), shape=(len(node), len(node)))
    return connected_components(graph, directed=False)[1][[node[name] for name in ids]]
