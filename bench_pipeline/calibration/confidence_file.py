"""A results file with confidences, as each entry's cases.

Besides the required columns, it may have `entry`, `problem_id`, `group`, `abstained`, `slice`, and
`pair`, which is the same on two cases that differ in one detail.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from bench_pipeline import limits
from bench_pipeline.calibration.admission import PARTITIONS, Case
from bench_pipeline.errors import InputError, abbreviated, counted
from bench_pipeline.files import cells, read_records
from bench_pipeline.files.tables import suffix_of
from bench_pipeline.importers import tables

_REQUIRED = ("passed", "confidence", "partition")
_NEEDED = "Name the columns passed, confidence and partition (gate or test)."


def read_cases(path: Path, warn: Callable[[str], None]) -> dict[str | None, list[Case]]:
    """By entry, which is None in a file that names none."""
    columns, rows = tables.as_texts(path, _records(path))
    if not rows:
        raise InputError.at(path, None, "it has no rows of results.")
    if lacking := [name for name in _REQUIRED if name not in columns]:
        fault = f"it has no column {lacking[0]}, only {abbreviated(columns)}."
        raise InputError.at(path, None, f"{fault} {_NEEDED}")
    entry = "entry" if "entry" in columns else "model"
    has_entries = any(row.get(entry) for _, row in rows)
    spellings: dict[tuple[str, str], str] = {}

    def name(row: Mapping[str, str], column: str) -> str | None:
        text = row.get(column, "")
        return None if _is_blank(text) else spellings.setdefault((column, text.casefold()), text)

    entries, n_ungraded = defaultdict(list), 0
    for index, (line, row) in enumerate(rows):
        if has_entries and not row.get(entry):
            raise InputError.at(path, line, f"{entry} is empty. Fill it in, or remove the row.")
        if (passed := tables.cell(path, line, row, "passed", _flag)) is None:
            n_ungraded += 1
            continue
        entries[name(row, entry) or row.get(entry) or None].append(
            Case(
                # Not by its line, which every item of a JSON array may share.
                row.get("problem_id") or row.get("task_id") or f"row {index}",
                tables.cell(path, line, row, "partition", _partition),
                passed,
                tables.cell(path, line, row, "confidence", _confidence),
                bool(tables.cell(path, line, row, "abstained", _flag)),
                name(row, "slice"),
                name(row, "pair"),
                name(row, "group"),
            )
        )
    if all(case.confidence is None for cases in entries.values() for case in cases):
        raise InputError.at(path, None, "no row has both passed and a confidence. Fill them in.")
    if n_ungraded:
        warn(f"left out {counted(n_ungraded, 'row')} in which passed is empty.")
    for each, cases in entries.items():
        for caveat in _caveats(cases):
            warn(f"{each}: {caveat}" if len(entries) > 1 else caveat)
    return dict(entries)


def _records(path: Path) -> tables.Records:
    if suffix_of(path) in (".json", ".jsonl", ".ndjson"):
        return read_records(path, limits.RESULTS)
    return tables.table_records(path, _REQUIRED, _NEEDED)


def _is_blank(text: str) -> bool:
    """As R and spreadsheets write an empty cell. A slice may well be named none or unknown."""
    return text.lower() in ("", "na", "n/a", "#n/a", "nan", "null", "-")


def _flag(text: str) -> bool | None:
    try:
        value = cells.truth(text)
    except ValueError:
        raise ValueError("Write true or false.") from None
    return None if value is None else bool(value)


def _confidence(text: str) -> float | None:
    with suppress(ValueError):
        if (value := cells.fraction(text)) is None or not text.isalpha():
            return value
    raise ValueError("Write a number from 0 to 1, or a percentage with its % sign.")


def _partition(text: str) -> str:
    if text.lower() not in PARTITIONS:
        raise ValueError("Write gate or test, or remove the row.")
    return text.lower()


def _caveats(cases: Sequence[Case]) -> Iterator[str]:
    gate, test = ([case for case in cases if case.partition == name] for name in PARTITIONS)
    if not gate:
        yield "no row is in the gate partition, so no threshold can be chosen."
    if not test:
        yield "no row is in the test partition, so no threshold can be tried."
    if n_unstated := sum(case.confidence is None for case in cases):
        yield (
            f"no confidence is given in {counted(n_unstated, 'row')}. Such a row counts for "
            "accuracy and is never accepted."
        )
    for noun, column in (("problem", "problem_id"), ("pair", "pair"), ("group", "group")):
        first, second = ({getattr(case, column) for case in side} for side in (gate, test))
        if both := sorted(first & second - {None}):
            yield (
                f"both partitions hold {counted(len(both), noun)}: {abbreviated(both, 5)}. That "
                f"makes the test too optimistic. Keep each {noun} on one side."
            )
