"""The two sides of a comparison, each an entry on a published night."""

from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

from bench_pipeline.config.sweeps import not_one_entry
from bench_pipeline.corpus.snapshots import restored
from bench_pipeline.errors import InputError, suggestion
from bench_pipeline.night.boards import published_night
from bench_pipeline.night.results import scored_suites, stored_results
from bench_pipeline.night.suites import stored_suites
from bench_pipeline.project import parse_date
from bench_pipeline.scoring.gate import Matchup, entry_on
from bench_pipeline.scoring.head_to_head import CLAIMS, require_known
from bench_pipeline.scoring.results import Results
from bench_pipeline.scoring.windows import Window, stored_settings
from bench_pipeline.tables.corpus import PROBLEM_VERSIONS, PROBLEMS, ProblemRow
from bench_pipeline.tables.scoring import SCOREBOARD, WINDOWS, ScoreboardRow, WindowRow
from bench_pipeline.warehouse.store import Warehouse


@dataclass(frozen=True)
class Side:
    warehouse: Warehouse
    entry: str
    day: date
    # As the user wrote it.
    label: str

    @cached_property
    def scoreboard(self) -> list[ScoreboardRow]:
        return self.warehouse.rows(SCOREBOARD, self.day)

    @cached_property
    def scores(self) -> dict[str, ScoreboardRow]:
        """The entry's own, by suite."""
        return {row.suite: row for row in self.scoreboard if row.entry == self.entry}

    @cached_property
    def results(self) -> dict[str, Results]:
        """Of every suite of the night."""
        return stored_results(self.warehouse, self.day, self.scoreboard)

    @cached_property
    def problems(self) -> dict[tuple[str, str], ProblemRow]:
        return {(row.suite, row.problem_id): row for row in self.warehouse.rows(PROBLEMS, self.day)}

    def pooled(self, suite: str, n_nights: int) -> Results:
        if n_nights == 1 or suite not in self.scores:
            return self.results[suite]
        warehouse, day = self.warehouse, self.day
        settings = stored_settings(warehouse.rows(WINDOWS, day))
        if n_nights not in {window.nights for window in settings.windows}:
            raise InputError(f"{day} has no window that pools {n_nights} nights. Choose another.")
        suites = stored_suites(warehouse, day, [suite])
        (scored,) = scored_suites(warehouse, day, [self.scores[suite]], suites, settings)
        return scored.pools[n_nights].results


def sides_named(
    warehouse: Warehouse, first: str, second: str, night: str | None = None
) -> tuple[Side, Side]:
    """Each is ENTRY@DATE, or ENTRY for its results on `night`, or else on the latest."""
    a, b = _side(warehouse, first, night), _side(warehouse, second, night)
    if (a.entry, a.day) == (b.entry, b.day):
        fix = "Name two entries, or two nights, as in ENTRY@DATE."
        raise InputError(f"both sides are {a.entry} on {a.day}. {fix}")
    return a, b


def _side(warehouse: Warehouse, text: str, night: str | None) -> Side:
    name, at, written = text.partition("@")
    day = parse_date(written) if at else parse_date(night) if night else None
    side = Side(warehouse, name, published_night(warehouse, day), text)
    if checkpoints := sorted({row.entry for row in side.scoreboard if row.sweep == name}):
        raise not_one_entry(name, checkpoints)
    if not side.scores:
        known = {row.entry for row in side.scoreboard}
        raise InputError(f"there is no entry {name!r} on {side.day}. {suggestion(name, known)}")
    return side


def changed_problems(a: Side, b: Side) -> set[tuple[str, str]]:
    """By suite and id, those that had another statement or other tests on the two nights."""
    pairs = [
        (row, b.problems[key])
        for key, row in a.problems.items()
        if key in b.problems and row.problem_digest != b.problems[key].problem_digest
    ]
    digests = {row.problem_digest for pair in pairs for row in pair}
    versions = a.warehouse.find_all(PROBLEM_VERSIONS, digests)

    def is_changed(old: ProblemRow, new: ProblemRow) -> bool:
        """A new title or tag makes a new version too."""
        first, second = restored([old, new], versions)[old.suite]
        return (first.fingerprint, first.starter_code) != (second.fingerprint, second.starter_code)

    return {(old.suite, old.problem_id) for old, new in pairs if is_changed(old, new)}


def matchups(a: Side, b: Side, suite: str | None, window: str | None) -> dict[str, Matchup]:
    """For each of B's suites that A's night has too, whether or not A answered it. The window is
    as A's night had it."""
    require_known("suite", suite, a.results)
    windows = a.warehouse.rows(WINDOWS, a.day)
    require_known("window", window, {row.window_id for row in windows})
    chosen = (
        {row.suite: _window(row) for row in windows if row.window_id == window}
        if window
        else dict.fromkeys(a.results, CLAIMS)
    )
    names = [name for name in b.scores if name in chosen and suite in (None, name)]
    if not a.scores.keys() & names:
        raise InputError(f"{a.label} and {b.label} were not scored on the same problems.")
    changed = changed_problems(a, b)
    return {name: _matchup(a, b, name, chosen[name], changed) for name in names}


def _window(row: WindowRow) -> Window:
    dates = row.from_date, row.to_date
    return Window(row.window_id, *dates, row.split, row.frozen_split, nights=row.n_nights or 1)


def _matchup(
    a: Side, b: Side, suite: str, window: Window, changed: set[tuple[str, str]]
) -> Matchup:
    ours, theirs = a.pooled(suite, window.nights), b.pooled(suite, window.nights)
    others = {problem.id: problem for problem in theirs.problems}
    shared = [
        replace(each, is_regression=each.is_regression or others[each.id].is_regression)
        for each in ours.problems
        if each.id in others and (suite, each.id) not in changed
    ]
    ids = [problem.id for problem in shared]
    entries = [entry_on(ours, a.entry, a.label, ids), entry_on(theirs, b.entry, b.label, ids)]
    results = replace(ours, problems=shared, entries=entries)
    results = replace(results, entries=[replace(each, groups=results.groups) for each in entries])
    wanted = {each.id for each in (*ours.problems, *theirs.problems) if not window.exclusion(each)}
    return Matchup(results, window, len(wanted.difference(ids)))
