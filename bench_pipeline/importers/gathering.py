"""Rows of results, checked against each other and gathered by entry and problem."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from statistics import fmean
from typing import NamedTuple

import numpy as np

from bench_pipeline import limits
from bench_pipeline.errors import InputError, abbreviated, counted, suggestion
from bench_pipeline.files.tables import column_name
from bench_pipeline.importers.rows import ResultRow
from bench_pipeline.scoring.results import EntryResults, ProblemFacts, Results, groups_of
from bench_pipeline.tables.scoring import USAGE

MOST_SLICE_VALUES = 50
_LONGEST_SLICE_NAME = 60
_HELD_OUT = ("held_out", "held-out", "held out", "heldout", "holdout")
_GROUP_COLUMNS = ("group", "problem_group")
# If one of these changes within an entry, its rows are probably not of one entry.
_PARTS_OF_AN_ENTRY = {"harness", "config", "config_digest", "temperature", "prompt_style"}
# If one of these changes within a problem, its rows are not of one problem.
_PARTS_OF_AN_ID = {"suite", "language", "lang", "task", "dataset", "benchmark"}


class Gathered(NamedTuple):
    results: Results
    # Each is a column and its value, such as platform=leetcode.
    slices: list[str]
    # The problems that any row marks as held out.
    held_out: frozenset[str] = frozenset()


def gather(given: Iterable[ResultRow], by: str | None, warn: Callable[[str], None]) -> Gathered:
    """The slices are those of the column `by`, or else of every column that describes problems."""
    rows = _kept_apart(_with_one_spelling([*_within_limits(given)], warn), warn)
    by_entry, by_both = defaultdict(list), defaultdict(list)
    for row in rows:
        by_entry[row.entry].append(row)
        by_both[row.entry, row.problem_id].append(row)
    for column in sorted(_PARTS_OF_AN_ENTRY & {name for row in rows[:1] for name in row.slices}):
        mixed = [
            name
            for name, own in by_entry.items()
            if len({row.slices.get(column) for row in own}) > 1
        ]
        if mixed:
            warn(f"{column} varies within {abbreviated(mixed)}, and is pooled. Use distinct names.")
    slices = _slices(rows, by, warn)
    group_of = _groups(rows, warn)
    problems = [
        ProblemFacts(name, day, slices=slices[name], group=group_of.get(name))
        for name, day in _earliest_days(rows, warn).items()
    ]
    cutoffs = {name: _cutoff(own) for name, own in by_entry.items()}
    if n_ungraded := sum(row.credit is None for row in rows):
        warn(f"{counted(n_ungraded, 'row')} with no result will lower coverage, and not a score.")
    for own in by_both.values():
        _require_one_score(own)
    is_counted = all(not row.is_whole_problem and row.credit in (None, 0, 1) for row in rows)
    problems.sort(key=lambda problem: problem.id)
    places = {problem.id: place for place, problem in enumerate(problems)}
    groups = groups_of(problems)
    entries = [
        replace(_results(own, cutoffs[name], places, is_counted), groups=groups)
        for name, own in by_entry.items()
    ]
    results = Results(problems, entries)
    held_out = frozenset(row.problem_id for row in rows if _is_held_out(row.slices))
    return Gathered(results, sorted({name for own in slices.values() for name in own}), held_out)


def _is_held_out(cells: Mapping[str, str]) -> bool:
    marks = (cells.get(name, "").casefold() for name in ("held_out", "is_held_out"))
    is_marked = any(mark in ("1", "1.0", "true", "yes") for mark in marks)
    return is_marked or cells.get("split", "").casefold() in _HELD_OUT


def _within_limits(rows: Iterable[ResultRow]) -> Iterator[ResultRow]:
    """Every entry gets a place for every problem, however few of them it has rows for."""
    entries, problems = set(), set()
    for row in rows:
        entries.add(row.entry.casefold())
        problems.add(row.problem_id)
        limits.ENTRIES.check(len(entries), row.path, row.line, "the ranking")
        limits.ENTRY_PROBLEMS.check(len(entries) * len(problems), row.path, row.line, "the ranking")
        yield row


def _with_one_spelling(rows: list[ResultRow], warn: Callable[[str], None]) -> list[ResultRow]:
    """Names that differ only in letter case are one, unless the file uses them side by side."""
    for column, other in (("entry", "problem_id"), ("problem_id", "entry")):
        spellings: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        for row in rows:
            name = getattr(row, column)
            spellings[name.casefold()][name].add(getattr(row, other))
        merged = {
            name: next(iter(uses))
            for uses in spellings.values()
            if len(uses) > 1 and not set.intersection(*uses.values())
            for name in [*uses][1:]
        }
        if merged:
            warn(f"read {abbreviated([f'{old} as {new}' for old, new in merged.items()], 3)}.")
            rows = [
                row._replace(**{column: merged[name]})  # type: ignore[arg-type]
                if (name := getattr(row, column)) in merged
                else row
                for row in rows
            ]
    return rows


def _kept_apart(rows: list[ResultRow], warn: Callable[[str], None]) -> list[ResultRow]:
    """The same problem in several languages is several problems, which stand or fall together."""
    for column in sorted(_PARTS_OF_AN_ID & {name for row in rows for name in row.slices}):
        pairs = {(r.problem_id, value.casefold()) for r in rows if (value := r.slices.get(column))}
        if len(pairs) > len({problem for problem, _ in pairs}):
            warn(f"ids repeat across {column}, so each is read as {column.upper()}/ID.")
            is_translated = column.startswith("lang")
            rows = [
                row._replace(
                    problem_id=f"{row.slices.get(column, '').casefold()}/{row.problem_id}",
                    slices={**({"group": row.problem_id} if is_translated else {}), **row.slices},
                )
                for row in rows
            ]
    return rows


def _earliest_days(
    rows: Sequence[ResultRow], warn: Callable[[str], None]
) -> dict[str, date | None]:
    """A problem could have been seen from the first day that anyone gives it."""
    days: dict[str, set[date]] = {row.problem_id: set() for row in rows}
    for row in rows:
        if row.added_at:
            days[row.problem_id].add(row.added_at)
    if several := sorted(name for name, found in days.items() if len(found) > 1):
        count = counted(len(several), "problem")
        names = abbreviated(several)
        warn(f"rows disagree on added_at for {count}, so the earliest is taken: {names}.")
    return {name: min(found, default=None) for name, found in days.items()}


def _cutoff(rows: Sequence[ResultRow]) -> date | None:
    if not (dated := [row for row in rows if row.training_cutoff]):
        return None
    first = dated[0]
    if row := next((row for row in dated if row.training_cutoff != first.training_cutoff), None):
        both = f"{row.training_cutoff}, but {first.training_cutoff} {_where(first, row)}"
        fault = f"training_cutoff of {row.entry} is {both}. Give each entry one."
        raise InputError.at(row.path, row.line, fault)
    return first.training_cutoff


def _where(earlier: ResultRow, row: ResultRow) -> str:
    return f"on line {earlier.line}" if earlier.path == row.path else f"in {earlier.path}"


def _slices(
    rows: Sequence[ResultRow], by: str | None, warn: Callable[[str], None]
) -> dict[str, list[str]]:
    """Each problem's slices."""
    columns = [*dict.fromkeys(name for row in rows for name in row.slices)]
    if by and not (chosen := [name for name in columns if column_name(name) == column_name(by)]):
        fix = suggestion(by, columns) if columns else "Add a column that describes the problems."
        raise InputError(f"there is no column {by!r} to slice by. {fix}")
    slices = defaultdict(list)
    for column in chosen if by else columns:
        try:
            values = _problem_values(rows, column)
        except InputError as error:
            if by:
                raise
            if _is_nearly_a_slice(rows, column):
                warn(f"{error} Until then, {column} is not used.")
            continue
        if len(set(values.values())) <= MOST_SLICE_VALUES and (by or len(set(values.values())) > 1):
            for problem, value in values.items():
                if by or len(value) <= _LONGEST_SLICE_NAME:
                    slices[problem].append(f"{column}={value}")
        elif by:
            raise InputError(
                f"{by} has over {MOST_SLICE_VALUES} values. Slice by a coarser column."
            )
    return slices


def _groups(rows: Sequence[ResultRow], warn: Callable[[str], None]) -> dict[str, str]:
    """Each problem's group. Leaving one out would make every interval too narrow."""
    for column in (each for each in _GROUP_COLUMNS if any(each in row.slices for row in rows)):
        groups = _problem_values(rows, column)
        if (n_groups := len(set(groups.values()))) < len(groups):
            warn(
                f"{column} puts {len(groups):,} problems in {counted(n_groups, 'group')}, and a "
                "group counts as one observation. If it is only a label, rename the column."
            )
        return groups
    return {}


def _is_nearly_a_slice(rows: Sequence[ResultRow], column: str) -> bool:
    """A slip in a cell or two, and not a column about answers, which differs all the time."""
    values = {(row.problem_id, row.slices.get(column)) for row in rows}
    return len(values) <= 1.5 * len({row.problem_id for row in rows})


def _problem_values(rows: Sequence[ResultRow], column: str) -> dict[str, str]:
    values: dict[str, str] = {}
    spellings: dict[str, str] = {}
    for row in rows:
        if text := row.slices.get(column):
            value = spellings.setdefault(text.casefold(), text)
            if values.setdefault(row.problem_id, value) != value:
                both = f"{values[row.problem_id]!r} and {value!r}"
                fault = f"{column} of {row.problem_id} is both {both}."
                fix = "The column describes a problem, so give different problems different ids."
                raise InputError.at(row.path, row.line, f"{fault} {fix}")
    return values


def _require_one_score(rows: Sequence[ResultRow]) -> None:
    if len(rows) > 1 and any(row.is_whole_problem for row in rows):
        first, second, *_ = rows
        fault = f"{first.entry} already has a score for {first.problem_id} {_where(first, second)}."
        fix = "Give `score` once for each problem, or `passed` once for each sample."
        raise InputError.at(second.path, second.line, f"{fault} {fix}")


def _results(
    rows: Sequence[ResultRow], cutoff: date | None, places: Mapping[str, int], is_counted: bool
) -> EntryResults:
    """Not by `EntryResults.of_answers`, whose means can differ from these in the last digit."""
    by_place, n = defaultdict(list), len(places)
    for row in rows:
        by_place[places[row.problem_id]].append(row)
    planned, graded, passed = np.ones(n, np.int64), np.zeros(n, np.int64), np.zeros(n)
    usage = {name: np.full(n, np.nan) for name in USAGE}
    for place, own in by_place.items():
        scored = [row for row in own if row.credit is not None]
        planned[place], graded[place] = len(own), len(scored)
        passed[place] = sum(row.credit or 0 for row in scored)
        for name in own[0].usage:
            known = [amount for row in scored if (amount := row.usage.get(name)) is not None]
            if known and len(known) == len(scored):
                usage[name][place] = fmean(known)
    return EntryResults(rows[0].entry, cutoff, planned, graded, passed, usage, is_counted)
