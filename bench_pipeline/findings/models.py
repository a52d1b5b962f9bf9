"""Findings about models: an entry that changed, and one that stands apart from another."""

import math
from collections.abc import Iterator, Mapping
from datetime import date
from itertools import combinations

import numpy as np

from bench_pipeline.errors import counted
from bench_pipeline.findings.evidence import set_links
from bench_pipeline.findings.series import WINDOW, Series, earliest, latest
from bench_pipeline.findings.suite_night import Significance, SuiteNight, n_looks
from bench_pipeline.scoring.rates import is_covered
from bench_pipeline.stats.looks import change, from_start_threshold, watch_threshold
from bench_pipeline.stats.paired import Difference, compare
from bench_pipeline.tables.findings import FindingRow, Kind

# A server's good and bad nights move every problem at once, which a paired test takes for a change.
LEAST_DELTA = 0.025


def about_models(
    night: SuiteNight,
    n_series: int,
    n_pairs: int,
    bases: Mapping[str, str | None],
    min_coverage: float,
) -> Iterator[FindingRow]:
    """What an entry answered before it last changed says nothing of it now."""
    current = {}
    for entry in night.history:
        last, following = night.around(night.subject("change", [entry]))
        start = last.run_date if last else date.min
        series = _series(night, entry, start)
        # A backfill holds today's answers, so before a known change it would only find that again.
        if not following and (row := _change(night, entry, series, start, n_series)):
            yield row
            series = _series(night, entry, night.day)
        if is_covered(night.scoreboard[entry].coverage, min_coverage):
            current[entry] = series
    yield from _separations(night, current, n_pairs, bases)


def _series(night: SuiteNight, entry: str, start: date) -> Series:
    sets = [each for each in night.history[entry] if each.run_date >= start]
    if night.regrader:
        *earlier, tonight = sets
        own = {e.set_digest: e for e in earlier if e.config_digest == tonight.config_digest}
        # Only the first and the latest observations are ever compared.
        needed = [*own][:WINDOW] + [*own][-WINDOW:]
        again = {key: night.regrader(night.suite, entry, own[key]) for key in dict.fromkeys(needed)}
        sets = [again.get(e.set_digest, e)._replace(run_date=e.run_date) for e in earlier]
        sets.append(tonight)
    return Series.of(sets, night.scoreboard[entry].harness == "recorded")


def _change(
    night: SuiteNight, entry: str, series: Series, start: date, n_tests: int
) -> FindingRow | None:
    """Each problem's latest WINDOW observations against its first, or its later half against its
    earlier half. The latest may include some from before the change, which understates it."""
    observed = series.is_observed
    sizes = np.minimum(observed.sum(axis=0) // 2, WINDOW)
    problems = np.flatnonzero(sizes)
    if not observed[-1, problems].any():
        return None
    before, now = (series.pool(pick(observed, sizes), problems) for pick in (earliest, latest))
    # Fewer nights average out less of the wobble.
    if abs(now.rate - before.rate) < LEAST_DELTA * math.sqrt(WINDOW / sizes[problems].mean()):
        return None
    look = max(1, n_looks([night.history[entry]], start) - 1)
    groups = night.groups_of(series.problem_keys[problems].tolist())
    found, threshold = change(now[:2], before[:2], groups), watch_threshold(look, n_tests)
    if found.p_value >= threshold:
        return None
    subject, state = night.subject("change", [entry]), "rose" if now.rate > before.rate else "fell"
    summary = (
        f"{entry} {state} from {before.rate:.1%} to {now.rate:.1%} on {night.suite} since "
        f"{before.sets[0].run_date}: {_evidence(found, len(problems))}."
    )
    ids = night.ids_of(series.problem_keys[problems].tolist())
    sets = {each.run_date: each for each in (*before.sets, *now.sets)}
    links = set_links(entry, sets.values())
    test = Significance(found.p_value, threshold, look, n_tests)
    return night.finding("change", subject, state, summary, [entry], ids, links, test, found)


def _separations(
    night: SuiteNight, series: Mapping[str, Series], n_tests: int, bases: Mapping[str, str | None]
) -> Iterator[FindingRow]:
    """Each pair on the problems that they share, pooling the latest observations of each."""
    recent = {entry: latest(own.is_observed, WINDOW) for entry, own in series.items()}
    pools = {
        entry: series[entry].pool(chosen, np.arange(chosen.shape[1]))
        for entry, chosen in recent.items()
    }
    for pair in combinations(sorted(recent), 2):
        first, second = (series[entry].problem_keys for entry in pair)
        keys, *columns = np.intersect1d(first, second, assume_unique=True, return_indices=True)
        if not len(keys):
            continue
        shared = dict(zip(pair, columns, strict=True))
        samples = {entry: pools[entry].samples[shared[entry]] for entry in pair}
        scores = {entry: pools[entry].passed[shared[entry]] / samples[entry] for entry in pair}
        better, worse = sorted(pair, key=lambda entry: -scores[entry].mean())
        subject = night.subject("separation", pair)
        if (scores[better] - scores[worse]).mean() < LEAST_DELTA or night.is_known(subject, better):
            continue
        sizes, groups = np.union1d(*samples.values()).tolist(), night.groups_of(keys.tolist())
        found = compare(scores[better], scores[worse], sizes, groups)
        look = n_looks(night.history[entry] for entry in pair)
        if found.p_value >= (threshold := from_start_threshold(look, n_tests)):
            continue
        base = next((bases[entry] for entry in pair if bases.get(entry) in pair), None)
        kind: Kind = "base_separation" if base else "separation"
        claim = f"{better} is ahead of {'its base model ' * (base == worse)}{worse}"
        if base == better:
            claim = f"{better} is ahead of {worse}, which is built on it,"
        summary = f"{claim} on {night.suite}: {_evidence(found, len(keys))}."
        links = [
            each
            for entry in (better, worse)
            for each in set_links(entry, series[entry].pool(recent[entry], shared[entry]).sets)
        ]
        ids = night.ids_of(keys.tolist())
        entries, test = [better, worse], Significance(found.p_value, threshold, look, n_tests)
        yield night.finding(kind, subject, better, summary, entries, ids, links, test, found, base)


def _evidence(found: Difference, n_problems: int) -> str:
    delta, low, high = (f"{100 * figure:+.1f}" for figure in found[:3])
    return f"{delta} points on {counted(n_problems, 'problem')} (95% interval {low} to {high})"
