"""Logs of Inspect AI, as .eval archives or as JSON. An epoch is a sample."""

import struct
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any

import pyarrow as pa

from bench_pipeline import limits
from bench_pipeline.errors import InputError
from bench_pipeline.files import cells, opened_bytes, parse_json
from bench_pipeline.importers.rows import ResultRow, chosen_metric

_GRADES = {"C": 1.0, "P": 0.5, "I": 0.0, "N": 0.0}
_ZSTANDARD = 93
_LOCAL_HEADER = struct.Struct("<26xHH")
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, struct.error),
    *(EOFError, OSError, RuntimeError, TypeError, ValueError),
)
_USAGE = {
    "cost_usd": "total_cost",
    "input_tokens": "input_tokens",
    "output_tokens": "output_tokens",
}


def read_archive(path: Path) -> dict[str, Any]:
    """The log in the shape of a JSON one, with each sample's summary for the sample."""
    with opened_bytes(path, limits.RESULTS.size) as file:
        try:
            with zipfile.ZipFile(file) as archive:
                header, samples = (
                    parse_json(_member(path, file, archive, name).decode(), path)
                    for name in ("header.json", "summaries.json")
                )
            return {**header, "samples": samples}
        except KeyError:
            fault = "this Inspect run has not finished. Let it end."
        except _DAMAGE as error:
            fault = f"it is not a whole Inspect log ({error}). Copy it again."
    raise InputError.at(path, None, fault)


def _member(path: Path, file: IO[bytes], archive: zipfile.ZipFile, name: str) -> bytes:
    member = archive.getinfo(name)
    limits.INSPECT_SUMMARIES.check(max(member.file_size, member.compress_size), path, None, name)
    if member.compress_type != _ZSTANDARD:
        with archive.open(member) as opened:
            return opened.read(member.file_size + 1)  # and no more, if that size is false
    # Inspect compresses with Zstandard, which zipfile reads only from Python 3.14.
    file.seek(member.header_offset)
    file.seek(sum(_LOCAL_HEADER.unpack(file.read(_LOCAL_HEADER.size))), 1)
    packed = file.read(member.compress_size)
    return bytes(pa.decompress(packed, member.file_size, "zstd", asbytes=True))


class Logs:
    """`eval-retry` writes a new log of the same task, with all that the old one had finished."""

    def __init__(self, metric: str | None, warn: Callable[[str], None]) -> None:
        self.metric, self._warn = metric, warn
        self._latest: dict[object, tuple[str, list[ResultRow]]] = {}
        self._unscored: list[Path] = []

    def add(self, path: Path, log: dict[str, Any]) -> None:
        if not any(map(_scores, log.get("samples") or ())):
            self._unscored.append(path)
            return
        about = log["eval"]
        key = about["model"], about.get("task_id") or path
        found = str(about.get("created")), [*_rows(path, log, self.metric)]
        self._latest[key] = max(found, self._latest.get(key, found), key=lambda each: each[0])

    def rows(self) -> Iterator[ResultRow]:
        for path in self._unscored:
            if not self._latest:
                raise InputError.at(path, None, "it holds no scores. Run it again with scoring on.")
            self._warn(f"{path} holds no scores, and is left out.")
        return (row for _, rows in self._latest.values() for row in rows)


def _rows(path: Path, log: dict[str, Any], metric: str | None) -> Iterator[ResultRow]:
    model, task = log["eval"]["model"], log["eval"]["task"]
    # A sample that was queued again can be listed twice, and the later one counts.
    samples = {(each["id"], each["epoch"]): each for each in log.get("samples") or ()}
    names = dict.fromkeys(name for each in samples.values() for name in _scores(each))
    name = chosen_metric(path, [*names], metric)
    for (problem, _), sample in samples.items():
        metadata = {
            key: cells.text_of(each) for key, each in (sample.get("metadata") or {}).items()
        }
        value = cells.text_of(_scores(sample).get(name))
        try:
            credit = _GRADES[value] if value in _GRADES else cells.fraction(value)
            added_at = cells.day(metadata.pop("added_at", ""), None)
        except ValueError as error:
            raise InputError.at(path, None, f"sample {problem} cannot be read. {error}") from None
        usage = _usage(sample, model)
        slices = metadata | {"task": task}
        yield ResultRow(
            path, None, model, f"{task}/{problem}", credit, False, usage, slices, added_at
        )


def _scores(sample: dict[str, Any]) -> dict[str, Any]:
    """A scorer that gives a dictionary has a score SCORER.KEY for each key."""
    scores: dict[str, Any] = {}
    for scorer, score in (sample.get("scores") or {}).items():
        if isinstance(value := score["value"], dict):
            scores |= {f"{scorer}.{key}": each for key, each in value.items()}
        else:
            scores[scorer] = value
    return scores


def _usage(sample: dict[str, Any], model: str) -> dict[str, float | None]:
    """The evaluated model's own, and not that of a model that graded it."""
    used = (sample.get("model_usage") or {}).get(model, {})
    usage = {ours: used.get(theirs) for ours, theirs in _USAGE.items()}
    if usage["input_tokens"] is not None:  # Inspect counts cached tokens apart
        usage["input_tokens"] += sum(
            used.get(f"input_tokens_cache_{kind}") or 0 for kind in ("read", "write")
        )
    return usage
