"""The contamination check: each entry before and after its cutoff, beside the other entries."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from bench_pipeline.scoring.results import EntryResults, Mask, ProblemFacts, Results, Values
from bench_pipeline.stats.cliff import cliff
from bench_pipeline.stats.intervals import ALPHA
from bench_pipeline.stats.paired import holm
from bench_pipeline.warehouse.store import Row

FEWEST_A_SIDE = 5
# An entry that answered only some of the problems would move the peers' mean by its absence.
_PEER_COVERAGE = 0.9


def large_slices(problems: Iterable[ProblemFacts]) -> list[str]:
    """Smaller ones cannot be tested, and their names may be a single problem's own text."""
    sizes = Counter(name for problem in problems for name in problem.slices)
    return sorted(name for name, size in sizes.items() if size >= 2 * FEWEST_A_SIDE)


def contamination_checks(results: Results, slices: Sequence[str]) -> list[Row]:
    masks = {
        name: results.where(name in each.slices for each in results.problems) for name in slices
    }
    rows: list[Row] = [
        {"entry": entry.id, "training_cutoff": entry.training_cutoff} | row
        for entry in sorted(results.entries, key=lambda entry: entry.id)
        for row in _checks(results, entry, masks)
    ]
    tested = [row for row in rows if "p_value" in row]
    for row, p in zip(tested, holm([row["p_value"] for row in tested]), strict=True):
        # Peers that rise while the entry stands still are no sign that it saw anything.
        is_flagged = p < ALPHA and row["pass_at_1_before"] > row["pass_at_1_after"]
        row |= {"p_adjusted": p, "status": "flagged" if is_flagged else "not_flagged"}
    return rows


def _checks(results: Results, entry: EntryResults, slices: dict[str, Mask]) -> Iterator[Row]:
    if entry.training_cutoff is None:
        yield {"slice": "all", "status": "untestable", "reason": "its cutoff is unknown"}
        return
    before, after = (side & (entry.graded > 0) for side in results.sides_of(entry.training_cutoff))
    peers = _peer_scores(results, entry, before, after)
    if peers is not None:
        before, after = before & ~np.isnan(peers), after & ~np.isnan(peers)
    whole = _check(entry, peers, before, after)
    yield {"slice": "all"} | whole
    if "p_value" in whole:
        for name, chosen in slices.items():
            yield {"slice": name} | _check(entry, peers, before & chosen, after & chosen)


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


def _check(entry: EntryResults, peers: Values | None, before: Mask, after: Mask) -> Row:
    row: Row = {}
    for name, side in (("before", before), ("after", after)):
        row[f"n_{name}"] = int(side.sum())
        if side.any():
            row[f"pass_at_1_{name}"] = float(entry.scores[side].mean())
            row[f"peers_{name}"] = None if peers is None else float(peers[side].mean())
    reason = _too_few(row["n_before"], row["n_after"])
    if reason or peers is None:
        reason = reason or "no other entry answered the same problems"
        return row | {"status": "untestable", "reason": reason}
    both = before | after
    return row | cliff(entry.scores[both], peers[both], before[both])._asdict()


def _too_few(n_before: int, n_after: int) -> str | None:
    if not n_before and not n_after:
        return "it has no dated problem"
    for count, verb in sorted([(n_before, "precede"), (n_after, "follow")]):
        if count == 0:
            return f"no problem {verb}s its cutoff"
        if count < FEWEST_A_SIDE:
            return f"fewer than {FEWEST_A_SIDE} problems {verb} its cutoff"
    return None
