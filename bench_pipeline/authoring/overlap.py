"""Problems whose text is in files that a model trains on or retrieves from.

An overlap is half or more of the eight-word runs of a statement, a reference or the tests, in one
file. Case, spacing, punctuation and JSON escapes do not count, but a paraphrase is missed.
"""

import gzip
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import BinaryIO, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from bench_pipeline.authoring.wording import Run, runs, solution_of, statement_of, tests_of, words
from bench_pipeline.corpus.problems import Problem
from bench_pipeline.errors import InputError
from bench_pipeline.files import resolved
from bench_pipeline.progress import Progress

RUN_WORDS = 8
_LEAST_SHARE = 0.5
BLOCK_CHARACTERS = 1 << 20
_PARTS = {"statement": statement_of, "reference": solution_of, "tests": tests_of}

# A problem's position, and which part of it.
Part = tuple[int, str]


class Overlap(NamedTuple):
    position: int
    part: str
    share: float
    path: Path
    # The line, or a Parquet file's row, that has most of it.
    line: int


class Scan(NamedTuple):
    overlaps: list[Overlap]
    n_read: int
    unread: list[Path]
    # Positions of problems whose statement is shorter than a run.
    too_short: list[int]


class Hit(NamedTuple):
    run: Run
    line: int
    # How many words come before it.
    word: int


class _NotText(Exception):
    pass


def files_under(places: Sequence[Path]) -> list[Path]:
    files = []
    for place in places:
        if not place.exists():
            raise InputError.at(place, None, "there is no such file or folder. Check the path.")
        if not (found := [*_files(place, set())]):
            raise InputError.at(place, None, "it holds no files. Check the path.")
        files += found
    return files


def _files(place: Path, visited: set[Path]) -> Iterator[Path]:
    """Links are followed, since data sets are often kept as links, but each only once."""
    if resolved(place) in visited:
        return
    visited.add(resolved(place))
    if place.is_file():
        yield place
    elif place.is_dir():
        for child in sorted(place.iterdir()):
            if child.name != ".git":
                yield from _files(child, visited)


def runs_by_part(problems: Sequence[Problem]) -> dict[Part, set[Run]]:
    return {
        (position, part): set(runs(words(text_of(problem)), RUN_WORDS))
        for position, problem in enumerate(problems)
        for part, text_of in _PARTS.items()
    }


def owners_of(parts: dict[Part, set[Run]]) -> dict[Run, list[Part]]:
    owners = defaultdict(list)
    for part, own in parts.items():
        for run in own:
            owners[run].append(part)
    return dict(owners)


def scan(problems: Sequence[Problem], files: Sequence[Path], progress: Progress) -> Scan:
    """For each part of a problem, the file that has the most of its runs, if that is enough."""
    parts = runs_by_part(problems)
    owners, sizes = owners_of(parts), {part: len(own) for part, own in parts.items()}
    best: dict[Part, Overlap] = {}
    unread, wanted = [], set(owners)
    for done, path in enumerate(files, start=1):
        lines: dict[Part, Counter[int]] = defaultdict(Counter)
        try:
            for run, line in _found_in(path, wanted).items():
                for owner in owners[run]:
                    lines[owner][line] += 1
        except (_NotText, OSError, EOFError, zlib.error, pa.ArrowException):
            unread.append(path)
        for owner, counts in lines.items():
            share = counts.total() / sizes[owner]
            if share >= _LEAST_SHARE and (owner not in best or share > best[owner].share):
                line = min(counts, key=lambda number: (-counts[number], number))
                best[owner] = Overlap(*owner, share, path, line)
        progress(done, len(files))
    too_short = [position for position in range(len(problems)) if not sizes[position, "statement"]]
    return Scan(sorted(best.values()), len(files) - len(unread), unread, too_short)


def _found_in(path: Path, wanted: set[Run]) -> dict[Run, int]:
    """The line on which each run first ends."""
    found: dict[Run, int] = {}
    pieces = parquet_rows(path) if path.suffix.lower() == ".parquet" else _lines(path)
    for hit in hits(pieces, wanted):
        found.setdefault(hit.run, hit.line)
    return found


def hits(pieces: Iterable[tuple[int, str]], wanted: set[Run]) -> Iterator[Hit]:
    """In order, in a text that comes as numbered pieces."""
    before: list[str] = []
    start = 0
    for number, text in pieces:
        sequence = before + words(text)
        if not wanted.isdisjoint(runs(sequence, RUN_WORDS)):
            for word, run in enumerate(runs(sequence, RUN_WORDS), start):
                if run in wanted:
                    yield Hit(run, number, word)
        before = sequence[1 - RUN_WORDS :]
        start += len(sequence) - len(before)


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    """A long line comes in pieces, so that memory is bounded."""
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    number = 1
    with opener(path, "rt", encoding="utf-8", errors="replace") as file:
        while piece := file.readline(BLOCK_CHARACTERS):
            if "\0" in piece:
                raise _NotText
            yield number, piece
            number += piece.endswith("\n")


def parquet_rows(source: Path | BinaryIO) -> Iterator[tuple[int, str]]:
    with pq.ParquetFile(source) as file:
        rows = (row for batch in file.iter_batches(batch_size=256) for row in batch.to_pylist())
        yield from ((number, str([*row.values()])) for number, row in enumerate(rows, start=1))
