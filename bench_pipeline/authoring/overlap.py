"""Problems whose text is in files that a model trains on or retrieves from."""

import gzip
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from bench_pipeline.authoring.wording import Run, runs, solution_of, statement_of, tests_of, words
from bench_pipeline.corpus.problems import Problem
from bench_pipeline.errors import InputError
from bench_pipeline.files import resolved
from bench_pipeline.progress import Progress

RUN_WORDS = 8
_LEAST_SHARE = 0.5
_BLOCK_CHARACTERS = 1 << 20
_PARTS = {"statement": statement_of, "reference": solution_of, "tests": tests_of}

# A problem's position, and which part of it.
_Part = tuple[int, str]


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


def scan(problems: Sequence[Problem], files: Sequence[Path], progress: Progress) -> Scan:
    """For each part of a problem, the file that has the most of its runs, if that is enough."""
    owners: dict[Run, list[_Part]] = defaultdict(list)
    sizes: dict[_Part, int] = {}
    for position, problem in enumerate(problems):
        for part, text_of in _PARTS.items():
            own = set(runs(words(text_of(problem)), RUN_WORDS))
            sizes[position, part] = len(own)
            for run in own:
                owners[run].append((position, part))
    best: dict[_Part, Overlap] = {}
    unread, wanted = [], set(owners)
    for done, path in enumerate(files, start=1):
        lines: dict[_Part, Counter[int]] = defaultdict(Counter)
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
    before: list[str] = []
    for number, text in _rows(path) if path.suffix.lower() == ".parquet" else _lines(path):
        sequence = before + words(text)
        for run in wanted.intersection(runs(sequence, RUN_WORDS)):
            found.setdefault(run, number)
        before = sequence[1 - RUN_WORDS :]
    return found


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    """A long line comes in pieces, so that memory is bounded."""
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    number = 1
    with opener(path, "rt", encoding="utf-8", errors="replace") as file:
        while piece := file.readline(_BLOCK_CHARACTERS):
            if "\0" in piece:
                raise _NotText
            yield number, piece
            number += piece.endswith("\n")


def _rows(path: Path) -> Iterator[tuple[int, str]]:
    with pq.ParquetFile(path) as file:
        rows = (row for batch in file.iter_batches(batch_size=256) for row in batch.to_pylist())
        yield from ((number, str([*row.values()])) for number, row in enumerate(rows, start=1))
