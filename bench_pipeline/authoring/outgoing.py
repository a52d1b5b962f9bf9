"""The one search for held-out text, which everything passes on its way off this machine.

That is the site, public bundles, reports, releases, exports, the registration log, the webhook and
a repository that is to be archived, including what is inside archives and Parquet. It finds about
two sentences of a statement, or half of a short statement, a reference or the tests, whatever their
case, spacing or escapes. It misses a paraphrase.
"""

import gzip
import html
import io
import lzma
import math
import tarfile
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import TypeVar

import pyarrow as pa

from bench_pipeline.authoring import overlap
from bench_pipeline.authoring.overlap import BLOCK_CHARACTERS, RUN_WORDS, Hit, Part
from bench_pipeline.authoring.wording import Run, runs, tests_of, words
from bench_pipeline.corpus.problems import Problem
from bench_pipeline.errors import BenchError
from bench_pipeline.files.writing import as_json

WITHHELD = "[withheld: it has the text of a held-out problem]"
# Runs of a statement that are enough however long it is: about two sentences.
_PASSAGE_RUNS = 24
# Fewer runs of code or of tests than this can be alike by chance.
_LEAST_CODE_RUNS = 8
_LEAST_STATEMENT_RUNS = 4
_BOILERPLATE_GROUPS = 3
_POSED = {"prompt", "statement", "signature", "examples", "starter_code", "reference", "prelude"}
_DIGITS = frozenset("0123456789")
_DEEPEST_ARCHIVE = 4
_DAMAGED = (
    *(OSError, EOFError, RuntimeError, zlib.error, lzma.LZMAError),
    *(zipfile.BadZipFile, tarfile.TarError, pa.ArrowException),
)

_Content = TypeVar("_Content", str, bytes)


class HeldOutSearch:
    def __init__(self, held_out: Sequence[Problem] = (), public: Iterable[Problem] = ()) -> None:
        self._problems = held_out
        parts = overlap.runs_by_part(held_out)
        self._reach = {part: 2 * (len(own) + RUN_WORDS) for part, own in parts.items()}
        telling = _telling(parts, held_out, public)
        self._needed = {part: _needed(part[1], len(own)) for part, own in telling.items()}
        self._owners = overlap.owners_of(telling)
        self._wanted = set(self._owners)
        self._excused: set[Run] = set()

    @property
    def is_empty(self) -> bool:
        return not self._wanted

    def screened(self, text: str) -> str:
        """For text that is not the operator's, such as an answer, which must stop nothing.

        So it is withheld, or else the little that it shares no longer counts against a file."""
        found = [*overlap.hits([(1, text)], self._wanted)] if self._wanted else []
        if self._first_find(found):
            return WITHHELD
        self._excused.update(hit.run for hit in found)
        return text

    def passed(self, files: Iterable[tuple[str, _Content]]) -> Iterator[tuple[str, _Content]]:
        """Each name and content, once it has been searched. Raises at one that may not leave."""
        for name, content in files:
            if self._wanted:
                self._search(name, content)
            yield name, content

    def _search(self, name: str, content: str | bytes) -> None:
        for place, pieces in _texts(name, content):
            found = [*overlap.hits(pieces, self._wanted)]
            unexcused = [hit for hit in found if hit.run not in self._excused]
            # Scraps in many answers must not excuse the whole, where it stands in one piece.
            finds = map(self._first_find, (unexcused, *_passages(found)))
            if part := next(filter(None, finds), None):
                raise BenchError(
                    f"{place} has the {part[1]} of {self._problems[part[0]].id}, which is held "
                    "out, so it was not written or sent. Remove the text, or retire the problem. "
                    "If the problem was held out after this night ran, run a new night."
                )

    def require_clean(self, files: Iterable[tuple[str, _Content]]) -> None:
        for _ in self.passed(files):
            pass

    def _first_find(self, found: Iterable[Hit]) -> Part | None:
        """Runs count only near one another, or a long file of code would gather them by chance."""
        near: dict[Part, dict[Run, int]] = defaultdict(dict)
        for hit in found:
            for part in self._owners[hit.run]:
                own = near[part]
                own.pop(hit.run, None)
                own[hit.run] = hit.word
                while own[oldest := next(iter(own))] < hit.word - self._reach[part]:
                    del own[oldest]
                if len(own) >= self._needed[part]:
                    return part
        return None


def _passages(found: Sequence[Hit]) -> Iterator[Sequence[Hit]]:
    """Stretches of runs that overlap one another."""
    gaps = (n for n in range(1, len(found)) if found[n].word - found[n - 1].word >= RUN_WORDS)
    return (found[start:end] for start, end in pairwise([0, *gaps, len(found)]))


def _telling(
    parts: dict[Part, set[Run]], held_out: Sequence[Problem], public: Iterable[Problem]
) -> dict[Part, set[Run]]:
    """Without what a public problem has too, and what many held-out ones share."""
    owners = overlap.owners_of(parts)
    private = {run for run in owners if not _DIGITS.issuperset(run)}
    for problem in public if private else ():
        text = f"{as_json(problem.model_dump(include=_POSED), None)} {tests_of(problem)}"
        private.difference_update(runs(words(text), RUN_WORDS))
    particular = {
        run
        for run in private
        if len({held_out[position].family for position, _ in owners[run]}) < _BOILERPLATE_GROUPS
    }
    return {
        part: own & particular or (own & private if part[1] == "statement" else set())
        for part, own in parts.items()
    }


def _needed(part: str, n_runs: int) -> int:
    half = math.ceil(n_runs / 2)
    if part == "statement":
        return min(max(half, _LEAST_STATEMENT_RUNS), n_runs, _PASSAGE_RUNS)
    return max(half, _LEAST_CODE_RUNS)


def _texts(
    name: str, content: str | bytes, depth: int = 0
) -> Iterator[tuple[str, Iterable[tuple[int, str]]]]:
    """Each text that a reader can get out of a file, and where it is."""
    if isinstance(content, bytes):
        is_opened = False
        if depth < _DEEPEST_ARCHIVE:
            try:
                for inner, data in _members(name, content):
                    yield from _texts(inner, data, depth + 1)
                    is_opened = True
            except _DAMAGED:
                is_opened = False  # it only looked like an archive, or is cut short
        if is_opened:
            return
        content = content.decode(errors="replace")
    text = html.unescape(content) if name.endswith((".html", ".svg")) else content
    starts = range(0, len(text), BLOCK_CHARACTERS)
    yield name, ((1, text[start : start + BLOCK_CHARACTERS]) for start in starts)


def _members(name: str, data: bytes) -> Iterator[tuple[str, str | bytes]]:
    """Told by content, since a file in a repository may have any name."""
    if data.startswith(b"PAR1"):
        yield name, "\n".join(text for _, text in overlap.parquet_rows(io.BytesIO(data)))
    elif data.startswith(b"\x1f\x8b"):
        yield name, gzip.decompress(data)
    elif data.startswith(b"\xfd7zXZ"):
        yield name, lzma.decompress(data)
    elif data.startswith(b"PK\x03\x04"):
        with zipfile.ZipFile(io.BytesIO(data)) as zipped:
            yield from ((f"{name}/{each}", zipped.read(each)) for each in zipped.namelist())
    elif data[257:262] == b"ustar":
        with tarfile.open(fileobj=io.BytesIO(data)) as packed:
            for member in packed:
                if member.isfile() and (file := packed.extractfile(member)):
                    yield f"{name}/{member.name}", file.read()
