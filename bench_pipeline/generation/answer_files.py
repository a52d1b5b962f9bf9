"""Answers in the files and folders that other harnesses write, as lines of our own format."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from bench_pipeline import limits
from bench_pipeline.errors import InputError, counted
from bench_pipeline.files import (
    check_together,
    parse_json,
    read_jsonl,
    read_records,
    read_start,
    read_text,
)
from bench_pipeline.files.records import Records, read_whole_object
from bench_pipeline.files.tables import suffix_of

_IDS = ("task_id", "question_id", "instance_id", "name")
# Their keys for ours. Of the two that LiveCodeBench has, the reply counts and not its code.
_OTHER_KEYS = {
    "generation": "completion",
    "completions": "completion",
    "output_list": "response",
    "code_list": "solution",
    "model_patch": "solution",
}
_MODELS = ("model", "model_name_or_path", "model_name", "model_id", "entry")
_FORMS = ("completion", "solution", "response")


def answer_lines(path: Path, problem_ids: Sequence[str], extension: str) -> Records:
    """`problem_ids` are in the suite's own order."""
    records = _in_folder(path, {*problem_ids}, extension) if path.is_dir() else None
    for line, record in records or _in_file(path, problem_ids):
        named = next((key for key in _IDS if key in record), None)
        ours = record | ({"task_id": record[named]} if named else {})
        if model := next(filter(None, map(record.get, _MODELS)), None):
            ours["model"] = model
        theirs = next((key for key in _OTHER_KEYS if key in record), None)
        if theirs and record.keys().isdisjoint(_FORMS):
            ours[_OTHER_KEYS[theirs]] = record[theirs]
        if several := next((key for key in _FORMS if isinstance(ours.get(key), list)), None):
            yield from ((line, ours | {several: each}) for each in ours[several])
        else:
            yield line, ours


def is_evalplus(whole: Mapping[str, Any]) -> bool:
    found = whole.get("eval")
    return isinstance(found, dict) and all(isinstance(each, list) for each in found.values())


def evalplus_samples(whole: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    return (sample for samples in whole["eval"].values() for sample in samples)


def _in_file(path: Path, problem_ids: Sequence[str]) -> Records:
    is_json = suffix_of(path) == ".json"
    whole = read_whole_object(path) if is_json else None
    if whole and is_evalplus(whole):
        records = [*evalplus_samples(whole)]
    elif whole and all(isinstance(each, dict) for each in whole.values()):  # SWE-bench's, by id
        records = [{"instance_id": name} | each for name, each in whole.items()]
    elif is_json and re.match(r"\s*\[\s*\[", read_start(path)):
        records = _by_position(path, problem_ids)
    else:
        return read_records(path, limits.ANSWERS)
    if not all(isinstance(each, dict) for each in records):
        raise InputError.at(path, None, "it is not laid out as its tool writes it. Copy it again.")
    return ((0, each) for each in records)


def _by_position(path: Path, problem_ids: Sequence[str]) -> list[dict[str, Any]]:
    """bigcode's harness writes a list for each problem, in order, and each holds its prompt."""
    try:
        lists = parse_json(read_text(path), path)
    except ValueError as error:
        raise InputError.at(path, None, f"this is not valid JSON ({error}). Correct it.") from None
    if len(lists) > len(problem_ids):
        fault = f"it has answers to {counted(len(lists), 'problem')}, more than the suite has."
        raise InputError.at(path, None, f"{fault} Check that it belongs to this suite.")
    pairs = zip(problem_ids, lists, strict=False)
    return [{"task_id": name, "solution": own} for name, own in pairs]


def _in_folder(folder: Path, known: set[str], extension: str) -> Records:
    """As Vox's runner takes them, ID.EXT or ID-NAME.EXT, or as MultiPL-E writes them."""
    taken: dict[str, Path] = {}
    sources = sorted(folder.glob(f"[!.]*.{extension}"))
    packed = sorted({*folder.glob("*.json.gz")} - {*folder.glob("*.results.json.gz")})
    check_together(folder, [*sources, *packed], limits.ANSWERS)
    for path in sources:
        parts = path.stem.split("-")
        names = ("-".join(parts[:count]) for count in range(len(parts), 0, -1))
        name = next(filter(known.__contains__, names), path.stem)
        if taken.setdefault(name, path) != path:
            raise InputError.at(path, None, f"{taken[name].name} answers {name} too. Remove one.")
        text = read_text(path)
        form = "response" if re.search(r"^[ \t]*```", text, re.MULTILINE) else "solution"
        yield 0, {"task_id": name, form: text}
    for path in packed:
        yield from ((0, record) for _, record in read_jsonl(path, limits.ANSWERS))
