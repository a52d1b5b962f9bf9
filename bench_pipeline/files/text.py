"""Text files: UTF-8 or UTF-16, plain or gzip, and measured before they are read."""

import gzip
import io
import json
import os
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from bench_pipeline import limits
from bench_pipeline.errors import InputError
from bench_pipeline.files.opening import CHUNK, opened_bytes
from bench_pipeline.limits import FileLimits, Limit


@contextmanager
def opened_text(path: Path, limit: Limit) -> Iterator[TextIO]:
    with opened_bytes(path, limit) as file:
        expanded: Any = gzip.open(file) if path.suffix.lower() == ".gz" else file  # noqa: SIM115
        try:
            encoding = json.detect_encoding(expanded.peek(4)[:4])
            with io.TextIOWrapper(expanded, encoding=encoding) as text:
                yield text
        except UnicodeDecodeError:
            fix = "Save it as UTF-8; a compressed file must be gzip and be named *.gz."
            raise InputError.at(path, None, f"it is not UTF-8 text. {fix}") from None
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            fix = "Copy it again, or drop .gz from its name if it is plain text."
            fault = f"it is not a whole gzip file ({error})."
            raise InputError.at(path, None, f"{fault} {fix}") from None


def measure(path: Path, file: TextIO, kind: FileLimits) -> int:
    """Counting is far faster than parsing, and holds nothing, so it goes first."""
    if not (is_gzip := isinstance(file.buffer, gzip.GzipFile)):
        kind.size.check(os.fstat(file.fileno()).st_size, path)
    size = n_lines = length = 0
    while chunk := file.buffer.read(min(CHUNK, kind.line.most)):
        size += len(chunk)
        kind.size.check(size, path)
        if is_gzip:
            limits.GZIP.check(size, path)
        end = b"\n" if b"\n" in chunk else b"\r"
        first = chunk.find(end)
        length += len(chunk) if first < 0 else first
        kind.line.check(length, path, n_lines + 1, "the line")
        if first >= 0:
            n_lines, length = n_lines + chunk.count(end), len(chunk) - chunk.rfind(end) - 1
        kind.lines.check(n_lines + bool(length), path)
    file.seek(0)
    return size


def check_together(folder: Path, paths: Iterable[Path], kind: FileLimits) -> None:
    """Files that stand for one have its limit on size between them."""
    size = 0
    for path in paths:
        with opened_text(path, kind.size) as file:
            size += measure(path, file, kind)
        kind.size.check(size, folder)


def read_start(path: Path) -> str:
    with opened_text(path, limits.PROBLEMS.size) as file:
        return file.read(CHUNK)


def read_text(path: Path, limit: Limit = limits.TEXT, kind: FileLimits | None = None) -> str:
    """`kind` limits its lines too."""
    with opened_text(path, limit) as file:
        measure(path, file, kind._replace(size=limit) if kind else FileLimits.on_size(limit))
        return file.read()
