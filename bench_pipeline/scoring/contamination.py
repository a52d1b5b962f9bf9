"""The contamination check: each entry before and after its cutoff, beside the other entries."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from bench_pipeline.scoring.results import EntryResults, Mask, ProblemFacts, Results, Values
from bench_pipeline.stats.cliff import cliff
from bench_pipeline.stats.groups import among
from bench_pipeline.stats.level import ALPHA
from bench_pipeline.stats.paired import holm
from bench_pipeline.tables.scoring import ContaminationRow

FEWEST_A_SIDE = 5
# An entry that answered only some of the problems would move the peers' mean by its absence.
_PEER_COVERAGE = 0.9


def large_slices(problems: Iterable[ProblemFacts]) -> list[str]:
    """Smaller ones cannot be tested, and their names may be a single problem's own text."""
    sizes = Counter(name for problem in problems for name in problem.slices)
    return sorted(name for name, size in sizes.items() if size >= 2 * FEWEST_A_SIDE)


def contamination_checks(results: Results, slices: Sequence[str]) -> list[ContaminationRow]:
    masks = {
        name: results.where(name in each.slices for each in results.problems) for name in slices
    }
    rows = [
        row
        for entry in sorted(results.entries, key=lambda entry: entry.id)
        for row in _checks(results, entry, masks)
    ]
    adjusted = iter(holm([row.p_value for row in rows if row.p_value is not None]))
    return [row if row.p_value is None else _judged(row, next(adjusted)) for row in rows]


def _judged(row: ContaminationRow, p: float) -> ContaminationRow:
    # Peers that rise while the entry stands still are no sign that it saw anything.
    is_flagged = p < ALPHA and (row.pass_at_1_before or 0) > (row.pass_at_1_after or 0)
    return replace(row, p_adjusted=p, status="flagged" if is_flagged else "not_flagged")


def _checks(
    results: Results, entry: EntryResults, slices: dict[str, Mask]
) -> Iterator[ContaminationRow]:
    if entry.training_cutoff is None:
        nothing = results.where(False for _ in results.problems)
        row = _check(results, entry, "all", None, nothing, nothing)
        yield replace(row, reason="its cutoff is unknown", n_before=None, n_after=None)
        return
    before, after = (side & (entry.graded > 0) for side in results.sides_of(entry.training_cutoff))
    peers = _peer_scores(results, entry, before, after)
    if peers is not None:
        before, after = before & ~np.isnan(peers), after & ~np.isnan(peers)
    yield (whole := _check(results, entry, "all", peers, before, after))
    if whole.p_value is not None:
        for name, chosen in slices.items():
            yield _check(results, entry, name, peers, before & chosen, after & chosen)


def _peer_scores(results: Results, entry: EntryResults, *sides: Mask) -> Values | None:
    peers = [
        other.scores
        for other in results.entries
        if other is not entry
        and all((other.graded[side] > 0).sum() >= _PEER_COVERAGE * side.sum() for side in sides)
    ]
    if not peers:
        return None
    counts = (~np.isnan(peers)).sum(axis=0)
    return np.asarray(np.nansum(peers, axis=0) / np.where(counts > 0, counts, np.nan))


def _check(
    results: Results,
    entry: EntryResults,
    name: str,
    peers: Values | None,
    before: Mask,
    after: Mask,
) -> ContaminationRow:
    """It is untestable until its p has been corrected."""

    def mean(scores: Values | None, side: Mask) -> float | None:
        return float(scores[side].mean()) if scores is not None and side.any() else None

    n_before, n_after, both = int(before.sum()), int(after.sum()), before | after
    reason, found = _too_few(results, before, after), None
    if peers is None:
        reason = reason or "no other entry answered the same problems"
    elif not reason:
        found = cliff(entry.scores[both], peers[both], before[both], among(results.groups, both))
    return ContaminationRow(
        run_date=results.run_date,
        suite=results.suite,
        entry=entry.id,
        slice=name,
        training_cutoff=entry.training_cutoff,
        status="untestable",
        reason=reason,
        n_before=n_before,
        n_after=n_after,
        pass_at_1_before=mean(entry.scores, before),
        pass_at_1_after=mean(entry.scores, after),
        peers_before=mean(peers, before),
        peers_after=mean(peers, after),
        excess_drop=found.excess_drop if found else None,
        ci_low=found.ci_low if found else None,
        ci_high=found.ci_high if found else None,
        p_value=found.p_value if found else None,
        p_adjusted=None,
    )


def _too_few(results: Results, before: Mask, after: Mask) -> str | None:
    if not (before | after).any():
        return "it has no dated problem"
    counts = [len(among(results.groups, side) or side[side]) for side in (before, after)]
    for count, verb in sorted(zip(counts, ("precede", "follow"), strict=True)):
        if count == 0:
            return f"no problem {verb}s its cutoff"
        if count < FEWEST_A_SIDE:
            unit = "groups" if results.groups else "problems"
            return f"fewer than {FEWEST_A_SIDE} {unit} {verb} its cutoff"
    return None
